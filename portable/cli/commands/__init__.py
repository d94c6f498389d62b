"""The commands of `portable`. Each module has `add_arguments(parser)` and `run(options)`."""
