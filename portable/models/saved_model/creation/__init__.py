"""Creates a SavedModel around a program of any other kind of model."""
