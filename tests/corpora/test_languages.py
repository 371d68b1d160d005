import pytest
from django.core.exceptions import PermissionDenied

from corpora.languages import add_language, remove_language
from corpora.models import Annotation, Tagger
from corpora.tagging import taggers
from stylolib.errors import Refusal
from stylolib.text.tagging import models
from tests.building import corpus_of, prose, work_off

PAGE = "/admin/corpora/tagger/"


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    """The English model stands in for the small Dutch one, and no other can be had."""
    english = models.model_folder(models.BUILT_IN["en"])

    def cached(model):
        if model != "nl_core_news_sm":
            raise Refusal("No connection.")
        return english

    monkeypatch.setattr(models, "_cached", cached)
    monkeypatch.setattr(models, "_added", {})


@pytest.fixture
def dutch(project):
    return corpus_of(project, {"A_One.txt": prose(0, 0, 60)}, language="nl")


def test_the_corpus_page_says_that_there_is_a_model(client, owner, dutch):
    client.force_login(owner)
    page = client.get(dutch.get_absolute_url()).text
    assert "spaCy has a model for Dutch, which the site's administrator can add" in page


def test_a_language_is_used_only_once_its_model_has_worked(admin_client, dutch):
    admin_client.post(PAGE, {"add": "nl_core_news_md"})
    assert "Fetching nl_core_news_md" in admin_client.get(PAGE).text
    work_off()
    assert "No connection." in admin_client.get(PAGE).text
    assert "nl" not in taggers()

    admin_client.post(PAGE, {"add": "nl_core_news_sm"})
    work_off()
    assert "nl_core_news_sm is in use" in admin_client.get(PAGE).text
    assert Annotation.objects.get(layer="tagged", language="nl").tokens()["pos"].strings


def test_one_model_tags_all_of_a_language(admin_user, dutch):
    add_language(user=admin_user, model="nl_core_news_sm")
    work_off()
    with pytest.raises(Refusal, match="tagged by nl_core_news_sm already"):
        add_language(user=admin_user, model="nl_core_news_lg")
    Annotation.objects.filter(layer="tagged").update(tool="nl_core_news_sm 3.8.0")
    remove_language(user=admin_user, language="nl")
    assert "nl" not in taggers()
    with pytest.raises(Refusal, match="could pass for style"):
        add_language(user=admin_user, model="nl_core_news_lg")


def test_the_environment_has_the_last_word(admin_client, admin_user, monkeypatch):
    Tagger.objects.create(language="nl", model="nl_core_news_sm", is_ready=True)
    monkeypatch.setenv("STYLOSITE_MODELS", "nl=/srv/dutch")
    assert taggers()["nl"] == "/srv/dutch"
    assert "/srv/dutch, from STYLOSITE_MODELS" in admin_client.get(PAGE).text


def test_only_a_superuser_adds_and_only_spacy_s_models(admin_user, owner):
    with pytest.raises(PermissionDenied):
        add_language(user=owner, model="nl_core_news_sm")
    for model in ("os", "/etc", "en_core_web_lg"):
        with pytest.raises(Refusal):
            add_language(user=admin_user, model=model)
    assert not Tagger.objects.exists()
