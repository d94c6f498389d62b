"""What makes dynamic shapes static."""
