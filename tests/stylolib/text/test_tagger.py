import json
import random
import subprocess
import sys
import textwrap
from itertools import pairwise

import conllu
import numpy as np
import pytest

from stylolib.text.tagging import tagger
from stylolib.text.tagging.chunks import tokenise
from stylolib.text.tagging.shortcut import annotate, has_shortcut
from stylolib.text.tagging.tagger import pieces, pipeline, tag, tagger_name
from tests.shared import CORPORA, SHARED, needs_shared

LABELS = ["TAG", "POS", "LEMMA", "MORPH"]
PROSE = (
    "Mr. Grey's well-known children didn't like the mice. \"Let's go, then,\" said I. "
    "They were running home—and we ain't gonna wait for 1,000 years!"
)


def rows(tokens, *columns):
    return list(zip(*(tokens[name].values() for name in columns), strict=True))


def sentences(text, language):
    tokens = tag(text, language)
    edges = [*tokens.sentences.tolist(), len(tokens)]
    return [text[tokens.starts[first] : tokens.ends[stop - 1]] for first, stop in pairwise(edges)]


def agreement(text, language):
    nlp = pipeline(language)
    assert has_shortcut(nlp)
    tokenised = tokenise(nlp, text)
    examples, chosen = annotate(nlp, tokenised)
    plain = nlp(tokenised.doc(tokenised.types))
    return (examples.to_array(LABELS)[chosen] == plain.to_array(LABELS)).all(axis=1).mean()


def novels(language):
    files = sorted((CORPORA / f"novels-{language}").glob("*.txt"))[::9]
    return "\n\n".join(file.read_text()[:12_000] for file in files)


def test_english_forms_lemmas_and_tags():
    assert {
        ("Mr.", "Mr.", "NNP", "PROPN"),
        ("'s", "'s", "POS", "PART"),
        ("well-known", "well-known", "JJ", "ADJ"),
        ("children", "child", "NNS", "NOUN"),
        ("n't", "not", "RB", "PART"),
        ("mice", "mouse", "NNS", "NOUN"),
        ("'s", "us", "PRP", "PRON"),
        ("I", "I", "PRP", "PRON"),
        ("running", "run", "VBG", "VERB"),
        ("—", "—", ":", "PUNCT"),
        ("1,000", "1,000", "CD", "NUM"),
    } <= set(rows(tag(PROSE, "en"), "form", "lemma", "tag", "pos"))
    assert tagger_name("en") == "en_core_web_sm 3.8.0"


def test_line_breaks_change_nothing():
    wrapped = textwrap.fill(PROSE, 20, break_on_hyphens=False).replace("\n", " \r\n  ")
    assert rows(tag(wrapped, "en"), "form", "lemma", "tag") == rows(tag(PROSE, "en"), "form", "lemma", "tag")


def test_a_rule_of_two_words_sees_true_neighbours_only():
    assert (
        agreement("He let John's dog in. So let's go. Let it be; it's gonna rain. I got ta go. " * 3, "en")
        == 1
    )


def test_a_pipeline_without_the_shortcut_gives_the_same_layer(monkeypatch):
    quick = tag(PROSE, "en")
    monkeypatch.setattr("stylolib.text.tagging.shortcut.has_shortcut", lambda nlp: False)
    assert rows(tag(PROSE, "en"), "lemma", "tag", "pos") == rows(quick, "lemma", "tag", "pos")


def test_tokens_cover_exactly_the_visible_characters():
    generator = random.Random(0)
    parts = [*"ab Ж字é\n\t\xa0.,-'\"—…(😀9", "--", "don't", "Mr.", "\n\n", "x" * 150]
    for size in [0, 1, 1, 2, 2, *range(3, 200, 9)]:
        text = "".join(generator.choices(parts, k=size))
        tokens = tag(text, "en")
        forms = tokens["form"].values()
        assert forms == [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
        assert "".join(forms) == "".join(text.split())
        assert tokens.sentences[:1].tolist() == ([0] if forms else [])


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. J. Smith paid Dr. Lee 3.50 in St. Ives.", "So did I.", "Why?"],
        ['"Go away!" he said.', '"No."', '"Will you?!"', "She went (at last.)", "Then — nothing."],
        ["'It is the boys' own.'", "'Oh! is it?' said Anne."],
        ["it was late .", "we left !", "they stayed ."],
    ],
)
def test_english_sentences(expected):
    assert sentences(" ".join(expected), "en") == expected


def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not():
    assert sentences("CHAPTER ONE\r\n \r\nIt was a dark\nNovember day", "en") == [
        "CHAPTER ONE",
        "It was a dark\nNovember day",
    ]


@needs_shared
def test_english_agrees_with_plain_spacy():
    assert agreement(novels("en"), "en") >= 0.999


@needs_shared
def test_tags_match_the_parser_reference_even_at_one_token_a_line():
    lines = (SHARED / "reference/cass/develop.jsonl").read_text().splitlines()[:200]
    pairs = [
        pair for line in map(json.loads, lines) for pair in zip(line["words"], line["tags"], strict=True)
    ]
    tokens = tag("\n".join(word for word, _ in pairs), "en")
    found = dict(zip(tokens.starts.tolist(), rows(tokens, "form", "tag"), strict=True))
    starts = np.cumsum([0] + [len(word) + 1 for word, _ in pairs[:-1]]).tolist()
    same = [found[start] == pair for start, pair in zip(starts, pairs, strict=True) if pair[0].isalpha()]
    assert np.mean(same) > 0.97


@pytest.mark.parametrize(
    "unit", ["Some words stand here. Others follow.\n\n", "One more. And so ", "word ", "字"]
)
def test_pieces_cover_the_text_and_are_cut_at_the_best_boundary(unit):
    text = unit * (500_000 // len(unit))
    ranges = pieces(text)
    assert "".join(text[start:end] for start, end in ranges) == text
    assert all(pieces(text[start:end]) == [(0, end - start)] for start, end in ranges)
    assert max(end - start for start, end in ranges) <= 135_000
    assert all(text[:end].endswith("more. " if "more" in unit else unit) for _, end in ranges[:-1])


def test_a_long_text_is_tagged_in_pieces(monkeypatch):
    text = f"{PROSE}\n\n" * 20
    whole = tag(text, "en")
    monkeypatch.setattr(tagger, "PIECE_CHARACTERS", 1000)
    joined = tag(text, "en")
    assert len(pieces(text)) > 2
    assert rows(joined, "form", "lemma") == rows(whole, "form", "lemma")
    assert (joined.starts.tolist(), joined.sentences.tolist()) == (
        whole.starts.tolist(),
        whole.sentences.tolist(),
    )


def test_cutting_pieces_does_not_import_spacy():
    script = "import sys, stylolib.text.tagging.tagger as t; t.pieces('a'); sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_pipeline_that_has_met_too_many_words_is_replaced(monkeypatch):
    used = pipeline("en")
    assert pipeline("en") is used
    monkeypatch.setattr(tagger, "MOST_WORD_TYPES", 0)
    assert pipeline("en") is not used


def test_french_tags_carry_features():
    tokens = tag("Sa sœur, qui ne dormait pas, voulait partir. Viens-tu là-bas ?", "fr")
    assert {
        ("Sa", "son", "DET_Poss"),
        ("qui", "qui", "PRON_Rel"),
        ("ne", "ne", "ADV_Neg"),
        ("dormait", "dormir", "VERB_Fin"),
        ("partir", "partir", "VERB_Inf"),
    } <= set(rows(tokens, "form", "lemma", "tag"))
    assert tokens["form"].values()[-4:] == ["Viens", "-tu", "là-bas", "?"]


@pytest.mark.parametrize("quotes", ['""', "«»"])
def test_french_sentences_with_spaced_quotation_marks(quotes):
    lines = [
        "M. Roux entra.",
        "« Ah ! çà, tu ris ?",
        "Réponds ! »",
        "« Non ! » dit-elle.",
        "— Bien…",
        "Il sort.",
    ]
    expected = [line.translate(str.maketrans("«»", quotes)) for line in lines]
    assert sentences(" ".join(expected), "fr") == expected


def test_french_at_one_token_a_line():
    running = tag("L'homme qu'elle aimait, lorsqu'il vint, n'était pas riche.", "fr")
    listed = tag("\n".join(running["form"].values()), "fr")
    assert rows(listed, "form", "lemma", "tag") == rows(running, "form", "lemma", "tag")


@needs_shared
def test_french_agrees_with_plain_spacy():
    assert agreement(novels("fr"), "fr") >= 0.999


@needs_shared
@pytest.mark.parametrize("language", ["fr", "en"])
def test_sentences_match_a_treebank(language):
    treebank = conllu.parse((CORPORA / f"formats/{language}_pud.conllu").read_text())
    expected = [sentence.metadata["text"] for sentence in treebank]
    assert len(set(expected) & set(sentences(" ".join(expected), language))) >= 0.95 * len(expected)


def test_german_and_no_more_than_two_pipelines_in_memory():
    expected = ["»Kommst du am 3. Mai?« fragte Dr. Weber.", "Die Kinder gingen z.B. in die Häuser."]
    assert sentences(" ".join(expected), "de") == expected
    assert {("gingen", "gehen", "VVFIN", "VERB"), ("Häuser", "Haus", "NN", "NOUN")} <= set(
        rows(tag(expected[1], "de"), "form", "lemma", "tag", "pos")
    )
    assert len(tagger._loaded) <= 2


@needs_shared
def test_german_agrees_with_plain_spacy():
    assert agreement(novels("de"), "de") >= 0.999
