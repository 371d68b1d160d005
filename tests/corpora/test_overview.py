from django.utils import timezone

from corpora.browsing import overview
from corpora.browsing.criteria import Criteria
from corpora.models import Annotation, Text
from projects.models import Job
from tests.building import corpus_of


def test_fields_and_tagging_are_counted_for_each_text(project):
    rows = [f"{'AB'[n < 3]},{n},{'pc' if n else 'phone'},we came down late again" for n in range(70)]
    texts = corpus_of(
        project, {"m.csv": "\n".join(["author,serial,device,text", *rows])}, language="la"
    ).texts
    facets = {own.label: own.choices for own in overview.facets(texts.all(), Criteria())}
    assert facets == {
        "Author": [("A", "A", 67), ("B", "B", 3)],
        "Program": [("pc", "pc", 69), ("phone", "phone", 1)],
        "Serial": [],
    }

    stopped = Job.objects.create(
        priority=0, kind="tag_text", state=Job.State.FAILED, error="No memory.", finished=timezone.now()
    )
    layers = [("la", b"x", stopped), ("la", None, stopped), ("en", b"x", None)]
    for text, (language, data, job) in zip(Text.objects.all(), layers, strict=False):
        Annotation.objects.create(version=text.version, layer="tagged", language=language, data=data, job=job)
    [latin] = overview.tagging(texts.all())
    assert latin.states == {"tagged": 1, "failed": 1, "untagged": 68}
    assert [text.tag_error for text in overview.tagging_failures(texts.all())] == ["No memory."]
