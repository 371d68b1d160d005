"""Our splitter, for scikit-learn's cross-validation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import BaseCrossValidator

from stylolib.public.classifiers import authors_given
from stylolib.public.inputs import BadInput, as_documents, column, gathered, labelled
from stylolib.text.counts import Indices
from stylolib.text.works import Works, numbered
from stylolib.validation.splitting import Fold, deal


class WorkSplitter(BaseCrossValidator):
    """Holds out whole works, as the site's own tests do.

    Texts are one work if they share a group, or were read as one, or copy each other. Every fold leaves each author
    something to learn from, so an author's only work is never tested. Of vectors, in the place of texts,
    only the groups can be kept together.

    Parameters
    ----------
    n_splits : int, default=10
        The most folds to make. There are fewer if fewer works can be tested.
    seed : int, default=0
        The same seed gives the same folds.
    """

    __metadata_request__split = {"groups": True}

    def __init__(self, n_splits: int = 10, *, seed: int = 0) -> None:
        if not isinstance(n_splits, int | np.integer) or n_splits < 2:
            raise BadInput(f"n_splits should be a whole number of at least 2, not {n_splits!r}.")
        self.n_splits, self.seed = n_splits, seed

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Indices, Indices]]:
        """The places of the training texts and of the held-out texts, for each fold."""
        return ((fold.training, fold.test) for fold in self._folds(X, y, groups))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits if X is None else len(self._folds(X, y, groups))

    def _folds(self, X: Any, y: Any, groups: Any) -> list[Fold]:
        labels, works = _of_vectors(X, y, groups) if _holds_numbers(X) else _of_texts(X, y, groups)
        if dealt := deal(labels, works, most=self.n_splits, seed=self.seed):
            return dealt
        raise BadInput(
            "No work can be held out: that takes an author with two works that do not copy each other."
        )


def _holds_numbers(X: Any) -> bool:
    return len(getattr(X, "shape", ())) == 2 and (X.shape[1] > 1 or np.asarray(X).dtype.kind in "biuf")


def _of_texts(X: Any, y: Any, groups: Any) -> tuple[NDArray, Indices]:
    documents = as_documents(X)
    authors = list(map(str, authors_given(documents, y)))
    return np.array(authors), Works(gathered(labelled(documents, authors, groups))).numbers


def _of_vectors(X: Any, y: Any, groups: Any) -> tuple[NDArray, Indices]:
    rows = X.shape[0]
    works = range(rows) if groups is None else column(groups, "groups", rows)
    return np.array(column(y, "authors", rows), str), numbered(works)
