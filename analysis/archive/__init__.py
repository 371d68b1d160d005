"""A project as one ZIP file, which another server can open. docs/publishing.md describes the format."""
