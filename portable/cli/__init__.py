"""The commands: arguments, streams and exit codes."""
