"""Background work: PostgreSQL holds its state, and the broker only wakes the workers."""
