"""A verification as a report that an expert can sign."""
