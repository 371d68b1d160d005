from corpora.models import Corpus
from projects.access import require
from projects.activity import record
from projects.models import Project, User


def create_corpus(*, project: Project, user: User, name: str, description: str = "") -> Corpus:
    require(project.can_edit(user))
    corpus = Corpus.objects.create(project=project, name=name, description=description)
    record(project=project, user=user, did="made the corpus", what=corpus)
    return corpus
