import stylosite
from stylolib.reports.schema import Table
from tests.building import prose


def test_a_headline_names_whole_words():
    chatty = [f"{prose(0, n)} " + "We don't know, and they're zany. " * 30 for n in range(3)]
    result = stylosite.vocabulary([*chatty, *(prose(0, n) for n in range(3, 6))], list("AAABBB"), min_texts=1)
    assert {"t", "re", "don"} <= result.data["specific"]["A"]["over"].keys()
    assert "“zany”" in result.report.answer[0]
    assert not any(f"“{fragment}”" in result.report.answer[0] for fragment in ("t", "re", "don"))


def test_label_bigrams_that_decide_are_described_and_linked():
    plain, ornate = (
        "The dog saw a cat. She ran home. ",
        "In the old house of the king, men who sang were waiting. ",
    )
    texts = [plain * 40, plain * 44, ornate * 30, ornate * 33, ornate * 20]
    result = stylosite.attribute(
        texts, [*"AABB", None], method="svm", features="label-bigrams", block=100, language="en"
    )
    features, sentences = (
        own for own in result.report.blocks(Table) if own.columns[0] in ("Feature", "Bigram")
    )
    assert all(" followed by " in row[0] or " starting with " in row[0] for row in features.rows)
    assert [row[0] for row in sentences.rows] == [row[0] for row in features.rows]
    for _, _, link in sentences.rows:
        assert link.text.replace("⟦", "").replace("⟧", "") == texts[link.document][link.start : link.end]
