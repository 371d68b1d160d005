"""The REST API. Its operations are thin: they call the services that the pages call."""
