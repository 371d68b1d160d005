import numpy as np

from stylolib.text.tokens import Column


def test_a_compacted_column_keeps_its_items_and_only_their_strings():
    column = Column(["a", "b", "c", "d"], np.array([2, 0, 2], np.int32)).compacted()
    assert (column.strings, column.values()) == (["a", "c"], ["c", "a", "c"])
