import random
import re

import pytest

from stylolib.editions.levelling import HIDDEN, Levelling
from stylolib.editions.options import EditionOptions, SpellingOptions
from stylolib.editions.substitutions import END, Edit
from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.text.documents import MemoryStore
from stylolib.text.words import tokenise
from tests.editions import composed, corpus, old_spelling, vocabulary


def levelling(known, **options):
    return Levelling(known, EditionOptions(**options))


def levelled(own, text):
    return " ".join(own.tokens(tokenise(text))["form"].values())


def test_a_convention_is_found_with_its_authors_and_examples():
    own = levelling(corpus(old_spelling))
    conventions = {rule.edit: rule for rule in own.survey.spelling.examples()}
    assert {Edit("ie", "y", END), Edit("u", "v", "")} <= conventions.keys()
    assert all(old == old_spelling(new) for rule in conventions.values() for old, new in rule.pairs)
    assert {tuple(convention.authors) for convention in own.survey.conventions()} == {("A",)}
    assert own.pervasive
    assert not own.too_little_left


@pytest.mark.parametrize("seed", range(4))
def test_a_text_reads_the_same_in_either_edition(seed):
    old, new = random.Random(seed).sample("bdfgklmnprst", 2)
    for edit in (
        old_spelling,
        lambda text: text.replace(new, "z"),
        lambda text: text.replace(old, f"{old}h"),
    ):
        own, text = levelling(corpus(edit, edited="AB"[: 1 + seed % 2])), composed(seed, 50, 1000)
        pairs = list(zip(levelled(own, text).split(), levelled(own, edit(text)).split(), strict=True))
        assert sum(one == other for one, other in pairs) > 0.97 * len(pairs)
        assert sum(one != HIDDEN for one, _ in pairs) > 0.8 * len(pairs)


@pytest.mark.parametrize("known", [{}, {"subjects": True}, {"edit": old_spelling, "edited": "ABCD"}])
def test_styles_subjects_and_one_edition_for_all_are_no_convention(known):
    own = levelling(corpus(**known))
    assert own.changes_nothing
    assert (own.survey.summary(), own.survey.conventions()) == ("", [])


def test_a_mark_that_one_edition_lacks_is_read_as_its_stand_in():
    own = levelling(corpus(lambda text: text.replace(";", ":")))
    assert levelled(own, "so; it: is, said.") == "so : it : is , said ."
    assert "next to no “;”" in [c.description for c in own.survey.conventions() if c.authors == ["A"]]


def test_an_edition_without_capitals_takes_them_from_all():
    known = corpus(lambda text: re.sub(r"(?<=[.,;] )\w", lambda found: found[0].upper(), text), edited="BCD")
    assert levelled(levelling(known), "Then Holmes came") == "then holmes came"


def test_another_script_leaves_too_little():
    greek = str.maketrans("abdefgiklmnoprstuvy", "αβδεφγικλμνοπρστυωη")
    assert levelling(corpus(lambda text: text.translate(greek))).too_little_left


def test_other_languages_are_not_taken_for_editions():
    known, store = corpus(authors=2), MemoryStore()
    foreign = [store.add(text.text[::-1], name=text.name, author="C", language="xx") for text in known[:3]]
    assert not levelling(known + foreign).pervasive


def test_the_users_own_lists():
    own = levelling(corpus(), stop_list="thou", names="Rose")
    assert levelled(own, "Rose's rose, thou") == f"{HIDDEN} rose , {HIDDEN}"
    assert levelled(levelling(corpus(), use_punctuation=False), "No, 12 - it's not.") == "No 12 it's not"


@pytest.mark.parametrize(
    "table", ["a,b", "a;b\r\n", "\ufeffA\tB", '"a","b"', "a = b", "a → b", "# old, new\n\na b\n"]
)
def test_a_replacement_table_as_people_save_it(table):
    assert SpellingOptions(replacements=table).replacement_table() == {"a": "b"}


@pytest.mark.parametrize("line", ["alone", "two words, one", "a, b, c"])
def test_a_line_that_is_no_replacement_is_named(line):
    with pytest.raises(Refusal, match="line 2 of the replacement table"):
        specs.parse("attribute", {"replacements": f"a, b\n{line}"})


def test_many_authors_divide_no_pairs_by_chance():
    store = MemoryStore()
    known = [store.add(composed(n, 0, 1200, subject=n % 9), name=str(n), author=str(n)) for n in range(120)]
    assert levelling(known).survey.conventions() == []


def test_missing_accents_are_levelled_and_cost_nothing_else():
    own = levelling(corpus(lambda text: text.replace("e", "é"), edited="BCD"))
    assert not own.pervasive
    common = vocabulary()[:30]
    assert levelled(own, " ".join(common)) == levelled(own, " ".join(common).replace("e", "é"))
