"""The first of an advisory lock's two keys, so that no two kinds of lock meet. A unit's lock has a single key."""

MIGRATION_LOCKS, FORM_LOCKS, INDEX_LOCKS, PIECE_LOCKS = range(4)
