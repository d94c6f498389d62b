"""What `inspect`, `check`, `diff` and `verify` find, and the forms that it is shown in."""
