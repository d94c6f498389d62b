"""The ops of other dialects that can run, and the custom calls that stand for them."""
