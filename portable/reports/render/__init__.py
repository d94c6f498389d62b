"""The forms that a report on many files is shown in."""
