"""`check`: whether models run on a target, and where else they do."""
