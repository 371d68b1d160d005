"""A run and its parts as files."""
