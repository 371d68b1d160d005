"""Pictures of a corpus, as numbers: trees, networks and markers."""
