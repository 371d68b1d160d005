"""A project as one ZIP file, which another server can open. docs/guides/publishing.md describes the format."""
