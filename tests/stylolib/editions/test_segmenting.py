import random

import numpy as np

from stylolib.cautions import collecting
from stylolib.editions.segmenting import segmented_alike
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.text.documents import Content, MemoryStore
from stylolib.text.tokens import Column, Tokens

WORDS = "我们 他们 明天 今天 学习 工作 朋友 但是 因为 所以 已经 非常 中国 时间".split()  # noqa: SIM905


def chinese(style, seed, gap=""):
    weights = [random.Random(style * 99 + n).random() for n in range(len(WORDS))]
    luck = random.Random(style * 10 + seed)
    return "。".join(gap.join(luck.choices(WORDS, weights, k=8)) for _ in range(80))


def stored(*, by_character=""):
    """Those by the authors named are stored as release 0.2.0 stored them."""
    store, texts = MemoryStore(), []
    for author, style, seed in (("A", 1, 0), ("A", 1, 1), ("B", 2, 0), ("B", 2, 1), ("Q", 1, 2)):
        text = chinese(style, seed)
        places = np.arange(len(text), dtype=np.int32)
        characters = Tokens(places, places + 1, {"form": Column.of(list(text))})
        content = Content(text, {"words": characters} if author in by_character else {})
        texts.append(
            store.add(content, name=f"{author}{seed}", author=author.strip("Q") or None, language="zh")
        )
    return texts


def scores(texts):
    return specs.parse("attribute", {"method": "delta"}).run(Study(texts)).data["results"][0]["scores"]


def test_texts_stored_by_character_get_words_beside_new_ones():
    assert scores(stored(by_character="A")) == scores(stored()) == scores(stored(by_character="BQ"))


def test_a_run_on_old_texts_alone_is_as_it_was():
    texts = stored(by_character="ABQ")
    assert segmented_alike(texts) is texts


def test_a_mixture_of_segmented_and_unsegmented_texts_is_said():
    texts = stored()
    texts.append(texts[0].store.add(chinese(1, 5, " "), name="spaced", language="zh"))
    with collecting() as cautions:
        assert segmented_alike(texts) is texts
    assert "parted by spaces (spaced)" in cautions[0]
