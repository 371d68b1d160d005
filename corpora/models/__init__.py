from corpora.models.catalogue import Author, Corpus, Text, Work
from corpora.models.content import Annotation, Version
from corpora.models.uploads import Batch, Upload

__all__ = ["Annotation", "Author", "Batch", "Corpus", "Text", "Upload", "Version", "Work"]
