"""Did this one author write it? Two verifiers, their trials on known works, and likelihood ratios."""
