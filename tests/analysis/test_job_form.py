import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html

from analysis.forms.presets import PRESETS
from analysis.models import Run
from corpora.models import Selection
from projects.models import Job
from projects.services import create_project
from stylolib.questions import specs
from stylolib.questions.registry import EXPERIMENTS, METHODS
from tests.building import corpus_of, finished_run, prose


@pytest.fixture
def ask(client, owner, project):
    """Sends a job form back as a browser would, with some values changed."""
    client.force_login(owner)

    def submitted(kind, query="", **changes):
        url = f"{reverse('new-run', args=[project.pk, kind])}?{query}"
        values = {}
        for name, value in html.fromstring(client.get(url).content).xpath("//main//form")[0].form_values():
            values.setdefault(name, []).append(value)
        return client.post(url, values | changes)

    return submitted


@pytest.mark.parametrize("method", METHODS)
def test_an_untouched_form_gives_the_specs_defaults(ask, corpus, method):
    ask("attribute", f"method={method}")
    assert Run.objects.get().spec == specs.flatten(specs.parse("attribute", {"method": method}))


@pytest.mark.parametrize("kind", EXPERIMENTS)
def test_each_question_is_queued_or_refused_with_a_reason(ask, corpus, kind):
    response = ask(kind)
    assert Run.objects.filter(kind=kind).exists() or response.context["form"].non_field_errors()


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_reach_the_run(ask, corpus, preset):
    ask("evaluate", f"preset={preset}")
    assert Run.objects.get().spec.items() >= PRESETS[preset].options.items()


def test_running_again_starts_from_the_runs_options_and_corpora(ask, corpus, project, owner):
    corpus_of(project, {"C_Six.txt": prose(2, 0)}, name="Other")
    first = finished_run(corpus, owner, mfw=17, punctuation=True)
    ask("attribute", f"from={first.pk}", compare="text")
    again = Run.objects.first()
    assert again.spec == first.spec | {"compare": "text"}
    assert again.texts.count() == 5


def test_a_selection_narrows_the_texts(ask, corpus, project):
    selection = Selection.objects.create(project=project, name="A", criteria={"authors": ["A"]})
    selection.corpora.add(corpus)
    ask("describe", corpora=[], selections=[selection.pk])
    assert [text.name for text in Run.objects.get().texts.all()] == ["A_One.txt", "A_Two.txt"]


def test_a_word_list_can_come_from_a_file(ask, corpus):
    ask(
        "attribute",
        "method=delta",
        word_list_file=SimpleUploadedFile("list.txt", "the\nof\n".encode("utf-16")),
    )
    assert Run.objects.get().spec["word_list"].split() == ["the", "of"]


def test_a_bad_value_comes_back_with_the_reason(ask, corpus):
    form = ask("attribute", "method=delta", mfw=0).context["form"]
    assert form.non_field_errors() == [
        f"{form['mfw'].label} cannot be “0”: it should be greater than or equal to 1."
    ]
    assert "mfw" in form.errors
    assert not Run.objects.exists()


def test_another_projects_corpus_cannot_be_chosen(ask, corpus, outsider):
    foreign = corpus_of(create_project(owner=outsider, name="Theirs"), {"C_Six.txt": prose(2, 0)})
    assert "corpora" in ask("describe", corpora=[foreign.pk]).context["form"].errors


def test_without_a_tagger_lemmas_and_syntax_are_disabled_with_the_reason(client, owner, project):
    corpus_of(project, {"A_One.txt": prose(0, 0)}, language="la")
    client.force_login(owner)
    page = client.get(reverse("new-run", args=[project.pk, "attribute"]), {"method": "delta"}).text
    disabled = set(html.fromstring(page).xpath("//*[@disabled]/@value"))
    assert {"lemma", "label-bigrams"} <= disabled
    assert not {"form", "words"} & disabled
    assert "there is none for la" in page


def test_options_of_one_method_are_never_run_under_anothers_name(ask, corpus):
    response = ask("attribute", "method=delta", method="zscore", seed=5)
    assert not Run.objects.exists()
    assert "Nothing has been run yet" in response.text
    form = response.context["form"]
    assert (form["seed"].value(), form["level"].value()) == ("5", METHODS["zscore"]().level)


@pytest.mark.parametrize("set_aside", ["[1]", "{", '{"mfw": 3}', '{"run_name": [], "nothing": ["x"]}'])
def test_damaged_hidden_choices_are_passed_over(ask, corpus, set_aside):
    assert ask("attribute", method="delta", set_aside=set_aside).status_code == 200


def test_filtering_keeps_the_run_that_is_being_compared(client, corpus, owner, project):
    first, _ = (finished_run(corpus, owner) for _ in range(2))
    client.force_login(owner)
    url = reverse("runs", args=[project.pk])
    filters = html.fromstring(client.get(url, {"with": first.pk}).content).xpath("//form[@role='search']")[0]
    assert client.get(url, dict(filters.form_values())).context["against"] == first


def test_the_badge_follows_the_run(ask, client, corpus):
    url = ask("attribute", "method=delta").url
    assert html.fromstring(client.get(url).content).xpath("//*[contains(@class, 'badge')]/text()") == [
        "queued"
    ]
    Job.objects.filter(run__isnull=False).update(state="running")
    polled = html.fromstring(client.get(url, headers={"HX-Request": "true"}).content)
    assert polled.xpath("//*[@hx-swap-oob]/text()") == ["running"]
