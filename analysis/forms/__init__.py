"""The forms for asking a question and for managing runs."""
