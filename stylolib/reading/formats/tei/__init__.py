"""TEI, as running text or with an element for each token."""
