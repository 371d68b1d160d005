import random

import pytest

from benchmarks.parsing import agreement, read_reference
from stylolib import syntax
from stylolib.errors import Refusal
from stylolib.syntax import Parse, grammar_for, languages, parse, parse_of
from stylolib.text.tagging.tagger import tag
from tests.parsed import PLAIN, document, tagged
from tests.shared import SHARED, needs_shared

FIGURE_2 = """
    Let/VB it/PRP be/VB theirs/PRP to/TO conceive/VB the/DT delight/NN of/IN joy/NN born/VBN again/RB fresh/JJ
    out/IN of/IN great/JJ terror/NN ,/, the/DT rapture/NN of/IN rescue/NN from/IN peril/NN ,/, the/DT wondrous/JJ
    reprieve/NN from/IN dread/NN ,/, the/DT fruition/NN of/IN return/NN ./."""
FIGURE_3 = """
    [vp [vx [vb Let]]] [c [c0 [nx [prp it]] [vx [be be]]] [nx [prp theirs]]]
    [infp [inf [to to] [vb conceive]] [ng [nx [dt the] [nn delight]] [of of] [nx [nn joy]]]]
    [vnp [vnx [vbn born]] [ax [rb again] [jj fresh]] [in out] [pp [of of] [nx [jj great] [nn terror]]]] [cma ,]
    [ng [nx [dt the] [nn rapture]] [of of] [nx [nn rescue]]] [pp [in from] [nx [nn peril]]] [cma ,]
    [nx [dt the] [jj wondrous] [nn reprieve]] [pp [in from] [nx [nn dread]]] [cma ,]
    [ng [nx [dt the] [nn fruition]] [of of] [nx [nn return]]] [per .]"""
FIGURE_4 = """
    vx 0 vb; nx 1 prp; vx 2 be; nx 3 prp; inf 4 to vb; nx 6 dt nn; nx 9 nn; vnx 10 vbn; ax 11 rb jj; nx 15 jj nn;
    nx 18 dt nn; nx 21 nn; nx 23 nn; nx 25 dt jj nn; nx 29 nn; nx 31 dt nn; nx 34 nn; ng 6 nx: of nx:;
    ng 18 nx: of nx:; ng 31 nx: of nx:; pp 14 of nx:; pp 22 in nx:; pp 28 in nx:; infp 4 inf: ng:;
    vnp 10 vnx: ax: in pp:; c0 1 nx: vx:; vp 0 vx:; c 1 c0: nx:"""
FIGURE_5 = """
    vp vx vb c c0 nx prp vx be nx prp infp inf to vb ng nx dt nn of nx nn vnp vnx vbn ax rb jj in pp of nx jj nn
    cma ng nx dt nn of nx nn pp in nx nn cma nx dt jj nn pp in nx nn cma ng nx dt nn of nx nn per"""


def english(*sentences):
    return parse(tagged(*sentences)[1], grammar_for("en"))


def bracketed(tokens, language="en", *, leaves=True):
    def shown(node):
        word = tokens["form"].values(node.start, node.end)[0]
        inside = " ".join(map(shown, node.children)) or word
        return f"[{node.label} {inside}]" if node.children or leaves else word

    return " ".join(map(shown, parse(tokens, grammar_for(language)).trees(slice(0, len(tokens)))))


def test_the_papers_tree():
    assert bracketed(tagged(FIGURE_2)[1]).split() == FIGURE_3.split()


def test_the_papers_rules():
    result = english(FIGURE_2)
    rules = zip(result.rules.values(), result.starts[result.phrases], strict=True)
    assert sorted(rule.replace("->", str(start)) for rule, start in rules) == sorted(
        rule.strip() for rule in FIGURE_4.split(";")
    )


def test_the_papers_stream():
    assert english(FIGURE_2).labels.values() == FIGURE_5.split()


@needs_shared
def test_label_bigrams_agree_with_cass():
    assert agreement(*read_reference(SHARED / "reference" / "cass" / "check.jsonl"))[0] >= 0.97


def test_no_phrase_crosses_a_sentence_boundary():
    result = english("the/DT dog/NN", "barked/VBD")
    assert result.labels.values() == ["nx", "dt", "nn", "vp", "vx", "vbd"]
    assert result.rules.values()[result.rules_in(slice(2, 3))] == ["vp -> vx:", "vx -> vbd"]
    assert [tree.label for tree in result.trees(slice(2, 3))] == ["vp"]


def test_case_curly_apostrophes_and_unknown_tags():
    assert english("I/PRP ’M/VBP", "§/ODD").labels.values() == ["c", "c0", "nx", "prp", "vx", "bem", "odd"]


def test_an_empty_text():
    assert Parse.from_bytes(english().to_bytes()).trees(slice(0, 0)) == []


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        (
            "fr",
            "Il ne la regardait pas dans le jardin de son père.",
            "[c [c0 [nx Il] [vx ne la regardait pas]] [pp dans [ng [nx le jardin] de [nx son père]]]] .",
        ),
        (
            "de",
            "Gestern hat er den Brief gelesen, weil sie ihn darum bat.",
            "[c-inv [c0-inv Gestern [vx hat] [px er]] [nx den Brief] [vc gelesen]] , "
            "[subc weil [px sie] [px ihn] darum [vx bat]] .",
        ),
    ],
)
def test_other_grammars_on_the_taggers_own_output(language, sentence, expected):
    assert bracketed(tag(sentence, language), language, leaves=False) == expected


@pytest.mark.parametrize("language", languages())
def test_any_tags_give_trees_that_cover_each_token_once(language):
    grammar, chance = grammar_for(language), random.Random(0)
    tags = [label.upper() for label in grammar.symbols if label not in grammar.phrases]
    _, tokens = tagged(*(" ".join(f"w/{own}" for own in chance.choices(tags, k=12)) for _ in range(300)))
    result = Parse.from_bytes(parse(tokens, grammar).to_bytes())

    def leaves(node):
        covered = [token for child in node.children for token in leaves(child)] or [node.start]
        assert covered == list(range(node.start, node.end))
        assert node.start // 12 == (node.end - 1) // 12
        assert bool(node.children) == (node.label in grammar.phrases)
        return covered

    assert [token for tree in result.trees(slice(0, 3600)) for token in leaves(tree)] == list(range(3600))
    assert len(result.rules) == len(result.labels) - 3600 > 500


def test_a_parse_is_made_once_and_stored(monkeypatch):
    text = document(PLAIN)
    first = parse_of(text)
    monkeypatch.setattr(syntax, "parse", None)
    assert parse_of(text).labels.values() == first.labels.values()


def test_a_language_without_a_grammar_is_refused():
    with pytest.raises(Refusal, match="“pl”, only for German, English and French"):
        parse_of(document(PLAIN, language="pl"))
