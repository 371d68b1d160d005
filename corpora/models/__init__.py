from corpora.models.catalogue import Author, Corpus, Text, Work
from corpora.models.content import Annotation, Version
from corpora.models.index import Comparison, EditionSurvey, Postings, Segment, Shelving, Vocabulary
from corpora.models.selections import Selection
from corpora.models.taggers import Tagger
from corpora.models.uploads import Batch, Upload

__all__ = [
    "Annotation",
    "Author",
    "Batch",
    "Comparison",
    "Corpus",
    "EditionSurvey",
    "Postings",
    "Segment",
    "Selection",
    "Shelving",
    "Tagger",
    "Text",
    "Upload",
    "Version",
    "Vocabulary",
    "Work",
]
