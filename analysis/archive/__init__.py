"""A project as one ZIP file, which another server can open. docs/archives.md describes the format."""
