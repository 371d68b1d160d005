"""The curators' desk. Being staff is all it takes; what one sees is the corpora that one curates."""

from corpora.admin import catalogue, corpus, files, languages, texts

__all__ = ["catalogue", "corpus", "files", "languages", "texts"]
