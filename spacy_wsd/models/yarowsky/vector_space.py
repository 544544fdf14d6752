"""What word vectors add in training: more seeds, and a first opinion on each word."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax
from spacy.vocab import Vocab

from ..candidates import Floats, Ints
from ..contexts import static_vectors, unit
from .collocations import Key
from .discourse import UNLABELLED

# The share of its nearest contexts that a sense takes as seeds.
SHARE = 0.45
SHARPNESS = 8


class VectorSpace:
    """One word's collocations and contexts as centred vectors."""

    def __init__(
        self, matrix: csr_array, collocations: Sequence[tuple[str, Key]], vectors: Vocab
    ) -> None:
        self._vectors, self._n_columns = vectors, len(collocations)
        words = {
            i: key for i, (at, key) in enumerate(collocations) if at in ("left", "right", "window")
        }
        table = unit(static_vectors(vectors, np.array(list(words.values()), dtype=np.uint64)))
        known = table.any(1)
        # Each word counts once, so that the centre is not the commonest sense's.
        self._centre = table[known].sum(0) / max(int(known.sum()), 1)
        self._columns = np.array(list(words), dtype=np.int64)[known]
        self._table = table[known] - self._centre
        self._contexts = unit(matrix[:, self._columns] @ self._table)

    def grow(self, seeds: Ints, clues: Sequence[Sequence[int]]) -> Ints:
        """Give each sense those of its nearest contexts that are furthest from any other.

        clues: for each sense, the hashes of its clue words, which need not be in the text.
        """
        centres = unit(self._centres(seeds, len(clues))) + np.stack(list(map(self._embed, clues)))
        if (alive := centres.any(1)).sum() < 2:
            return seeds
        similarities = np.where(alive, self._contexts @ unit(centres).T, -np.inf)
        nearest = similarities.argmax(1)
        second, best = np.sort(similarities, axis=1)[:, -2:].T
        labels = np.full(len(seeds), UNLABELLED)
        for sense in range(len(clues)):
            own = np.flatnonzero((nearest == sense) & (best > second))
            widest = own[np.argsort(second[own] - best[own], kind="stable")]
            labels[widest[: int(np.ceil(SHARE * len(own)))]] = sense
        return np.where(seeds == UNLABELLED, labels, seeds)

    def leanings(self, labels: Ints, n_senses: int) -> Floats:
        """Which sense each collocation points to by its meaning alone: (collocations, senses)

        Smoothing towards this orders the many rules that were each seen once.
        """
        leanings = np.full((self._n_columns, n_senses), 0.5, dtype=np.float32)
        centres = self._centres(labels, n_senses)
        if (alive := centres.any(1)).sum() >= 2:
            logits = SHARPNESS * self._table @ unit(centres - centres[alive].mean(0)).T
            shares = softmax(np.where(alive, logits, -np.inf), axis=1)
            leanings[self._columns] = shares.clip(0.001, 0.999)
        return leanings

    def _centres(self, labels: Ints, n_senses: int) -> Floats:
        members = (labels == np.arange(n_senses)[:, None]).astype(np.float32)
        return np.asarray(members @ self._contexts / members.sum(1, keepdims=True).clip(min=1))

    def _embed(self, hashes: Sequence[int]) -> Floats:
        found = unit(static_vectors(self._vectors, np.array(hashes, dtype=np.uint64)))
        return unit((found - self._centre)[found.any(1)].sum(0))
