"""From uploaded files to texts."""
