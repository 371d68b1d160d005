import pytest

import stylosite
from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.registry import EXPERIMENTS
from stylolib.reports.schema import Link, Table
from tests.building import prose
from tests.plays import PROSE_SPEECH, SCENES, as_tei, as_text, scene, spoken, verse


def novel(narrator, speaker, seed):
    return "\n\n".join(
        f"{prose(narrator, 100 * seed + n, 60)} “{prose(speaker, 100 * seed + n + 50, 48)}”"
        for n in range(15)
    )


KNOWN, AUTHORS = [novel(style, style, seed) for style in range(3) for seed in range(3)], list("AAABBBCCC")


@pytest.fixture
def play(tmp_path):
    (tmp_path / "Unknown_Play.xml").write_text(as_tei())
    return stylosite.read(tmp_path)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"form": "prose"}, PROSE_SPEECH.split()),
        ({"speaker": "widow"}, spoken(SCENES, "Old Widow")),
        (
            {"speaker": "MILLER", "form": "verse"},
            " ".join(spoken(SCENES, "Miller")).replace(PROSE_SPEECH, "").split(),
        ),
    ],
)
def test_only_those_words_are_left_and_they_keep_their_places(play, options, expected, monkeypatch):
    monkeypatch.setattr("stylolib.questions.limits.FEWEST_WORDS_LEFT", 10)
    (limited,) = specs.parse("describe", options).limited(play)
    assert (limited.text.split(), limited.word_count) == (expected, len(expected))
    tokens = limited.words
    assert [play[0].text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == tokens[
        "form"
    ].values()


@pytest.mark.parametrize("method", ["auto", "delta"])
def test_speech_and_narration_can_have_different_authors(method):
    options = {"method": method, **({"use_tags": False} if method == "auto" else {})}
    for voice, author in (("speech", "C"), ("narration", "A"), ("speech", "C")):
        result = stylosite.attribute(KNOWN, AUTHORS, questioned=[novel(0, 2, 9)], voice=voice, **options)
        assert result.data["results"][0]["author"] == author
        assert f"limited to {voice}, which leaves" in result.answer


@pytest.mark.parametrize("kind", ["rolling", "cluster", "contrast", "evaluate", "vocabulary", "describe"])
def test_every_question_gives_what_it_would_on_those_words_alone(kind):
    def figures(texts, **limit):
        takes_method = "method" in EXPERIMENTS[kind].model_fields
        options = {"method": "delta"} if takes_method else {}
        result = stylosite.run(kind, texts, [*AUTHORS, None], **options, **limit)
        tables = result.report.blocks(Table)
        return [
            [cell for cell in row if not isinstance(cell, Link)] for table in tables for row in table.rows
        ]

    texts = [*KNOWN, novel(0, 2, 9)]
    narration = ["\n\n".join(line.partition(" “")[0] for line in text.split("\n\n")) for text in texts]
    assert figures(texts, voice="narration") == figures(narration)


def test_a_speaker_limits_the_known_texts_only_where_they_speak():
    styles = [(0, 1), (0, 2), (1, 3), (1, 4)]
    known = [verse(style, seed, 100) for style, seed in styles]
    mixed = [
        [
            own if n % 2 else other
            for n, (own, other) in enumerate(zip(scene(1, 5, 30), scene(0, 6, 30), strict=True))
        ]
    ]
    for speaker, author in (("Old Widow", "B"), ("Miller", "A")):
        result = stylosite.attribute(
            known, list("AABB"), questioned=[as_text(mixed)], method="delta", speaker=speaker
        )
        assert result.data["results"][0]["author"] == author
        assert any("does not speak there" in caution for caution in result.data["cautions"])


def test_a_limit_that_leaves_nothing_says_so(play):
    with pytest.raises(Refusal, match="The speakers are Miller and Old Widow"):
        stylosite.describe(play, speaker="Hamlet")
    with pytest.raises(Refusal, match=r"Too few of the texts have enough of verse\. This needs known texts"):
        stylosite.attribute(KNOWN, AUTHORS, questioned=play, form="verse", method="delta")
