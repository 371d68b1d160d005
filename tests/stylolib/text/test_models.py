import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from zipfile import ZipFile

import pytest
import spacy

from stylolib.errors import Refusal
from stylolib.text.tagging import models, tagger
from stylolib.text.tagging.catalogue import OFFERS
from stylolib.text.tagging.chunks import tokenise
from stylolib.text.tagging.models import can_tag


def model_folder(language):
    return models.model_folder(models.model_for(language))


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


def test_a_model_that_conda_forge_lacks_comes_from_its_wheel(cache, tmp_path, monkeypatch):
    release = tmp_path / "ru_core_news_sm-3.8.0"
    release.mkdir()
    with ZipFile(release / "ru_core_news_sm-3.8.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("ru_core_news_sm/ru_core_news_sm-3.8.0/config.cfg", "[nlp]")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(models, "RELEASES", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert (models.model_folder("ru_core_news_sm") / "config.cfg").read_text() == "[nlp]"
        with pytest.raises(Refusal, match=r"could not be fetched from spaCy's releases .*404"):
            models.model_folder("ru_core_news_md")
        server.shutdown()


@pytest.mark.parametrize("language", models.BUILT_IN)
def test_the_catalogue_has_the_licence_that_a_model_states(language):
    stated = json.loads((model_folder(language) / "meta.json").read_text())
    assert OFFERS[language].licence == stated["license"]
    assert models.BUILT_IN[language] in OFFERS[language].models


@pytest.mark.parametrize(
    ("language", "module", "command"),
    [
        ("zh", "spacy_pkuseg", "pip install 'spacy-pkuseg>=1'"),
        ("ja", "sudachipy", "sudachipy sudachidict-core"),
    ],
)
def test_a_missing_package_is_named(tmp_path, monkeypatch, language, module, command):
    spacy.blank("zh").to_disk(tmp_path)
    (tmp_path / "tokenizer/cfg").write_text('{"segmenter": "pkuseg"}')
    spacy.util.get_lang_class(language).default_config.merge({"nlp": {"lang": language}}).to_disk(
        tmp_path / "config.cfg"
    )
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(Refusal, match=command):
        tagger.try_model(str(tmp_path))


def test_the_tokeniser_never_gets_more_than_sudachi_takes():
    nlp, sizes = spacy.blank("xx"), []
    plain = nlp.tokenizer
    nlp.tokenizer = lambda text: sizes.append(len(text.encode())) or plain(text)
    text = "".join(chr(0x20000 + number) for number in range(30_000)) + "-" * 60_000
    tokens = tokenise(nlp, text)
    assert max(sizes) <= 49_149
    assert "".join(tokens.forms[number] for number in tokens.types) == text
