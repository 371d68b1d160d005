"""For whoever runs the server: its health, its workers and its backups."""
