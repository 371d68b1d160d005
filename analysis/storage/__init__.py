"""A run's texts and counts in PostgreSQL."""
