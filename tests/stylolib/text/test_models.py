from concurrent.futures import ThreadPoolExecutor

import pytest

from stylolib.errors import Refusal
from stylolib.text.tagging import models, tagger
from stylolib.text.tagging.models import can_tag, model_folder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STYLOSITE_CACHE", str(tmp_path))
    monkeypatch.setattr(models, "_installed", lambda model: None)
    return tmp_path / "models"


def test_one_setting_adds_a_language_from_a_folder(monkeypatch):
    assert [can_tag(language) for language in ("en", "fr", "de", "sco")] == [True, True, True, False]
    with pytest.raises(Refusal, match="no tagger for the language “sco”"):
        model_folder("sco")
    monkeypatch.setenv("STYLOSITE_MODELS", f" SCO = {model_folder('en')}, ")
    assert can_tag("sco")
    assert tagger.tag("The mice ran.", "sco")["lemma"].values() == ["the", "mouse", "run", "."]


def test_an_installed_model_needs_no_download(tmp_path, monkeypatch):
    folder = tmp_path / "xx_model" / "xx_model-1.0"
    folder.mkdir(parents=True)
    (folder / "config.cfg").touch()
    (folder.parent / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("STYLOSITE_MODELS", "xx=xx_model")
    assert model_folder("xx") == folder
    with pytest.raises(Refusal, match="could not be loaded"):
        tagger.tag("Text.", "xx")


@pytest.mark.parametrize(
    ("setting", "reason"), [("xx", "language=model"), ("xx=/no/where", "holds no spaCy model")]
)
def test_a_wrong_setting_is_explained(monkeypatch, setting, reason):
    monkeypatch.setenv("STYLOSITE_MODELS", setting)
    with pytest.raises(Refusal, match=reason):
        model_folder("xx")


def test_two_downloads_at_once_after_an_interrupted_one(cache):
    (cache / "en_core_web_sm.partial/package/site-packages/en_core_web_sm/broken").mkdir(parents=True)
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(model_folder, ["en", "en"])
    assert first == second
    assert (first / "tagger/model").is_file()
    assert not list(cache.rglob("broken"))


def test_a_model_with_another_hash_is_refused(cache, monkeypatch):
    monkeypatch.setitem(models.SHA256, "en_core_web_sm", "0" * 64)
    with pytest.raises(Refusal, match=r"could not be fetched from conda-forge .*STYLOSITE_MODELS"):
        model_folder("en")
    assert not list(cache.rglob("config.cfg"))


def test_a_cache_that_cannot_be_written_is_explained(cache):
    cache.touch()
    with pytest.raises(Refusal, match="set STYLOSITE_CACHE"):
        model_folder("en")
