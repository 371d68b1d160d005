"""A result as plain data, and its charts and files."""
