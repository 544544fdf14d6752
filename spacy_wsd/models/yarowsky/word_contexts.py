"""Steps 1 and 2: a word's contexts, kept without their text, and the seeds among them."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array
from spacy.vocab import Vocab

from ..candidates import Ints
from .collocations import Key, is_informative
from .discourse import UNLABELLED


class ContentWords(dict[int, bool]):
    """Whether a hash is that of a word that may make a rule on its own."""

    def __init__(self, vocab: Vocab, stop_words: bool) -> None:
        self._vocab, self._stop_words = vocab, stop_words

    def __missing__(self, key: int) -> bool:
        word = self._vocab[key]
        meaningful = any(map(str.isalpha, word.text)) and not word.text[0].isdigit()
        self[key] = self._stop_words or (meaningful and not (word.is_stop or word.like_num))
        return self[key]


class WordContexts:
    """A growing sparse matrix: a row for each context, a column for each collocation."""

    def __init__(self, content: ContentWords) -> None:
        self.collocations: list[tuple[str, Key]] = []
        self._content = content
        self._columns: dict[str, dict[Key, int]] = {}
        self._indices, self._ends = array("i"), array("i", [0])
        self._labels, self._documents = array("q"), array("q")

    def add(self, found: Iterable[tuple[str, Sequence[Key]]], label: int, document: int) -> None:
        row = set()
        for position, keys in found:
            columns = self._columns.setdefault(position, {})
            for key in keys:
                if key not in columns:
                    columns[key] = self._new_column(position, key)
                row.add(columns[key])
        row.discard(-1)
        self._indices.extend(row)
        self._ends.append(len(self._indices))
        self._labels.append(label)
        self._documents.append(document)

    def _new_column(self, position: str, key: Key) -> int:
        if not is_informative(position, key, self._content.__getitem__):
            return -1
        self.collocations.append((position, key))
        return len(self.collocations) - 1

    @property
    def labels(self) -> Ints:
        return np.array(self._labels)

    @property
    def documents(self) -> Ints:
        return np.array(self._documents)

    def matrix(self) -> csr_array:
        parts = np.ones(len(self._indices), np.float32), np.asarray(self._indices), self._ends
        return csr_array(parts, shape=(len(self._labels), len(self.collocations)))

    def window_words(self) -> dict[int, int]:
        """The hash and column of each word that stood in a window."""
        columns = self._columns.get("window", {}).items()
        return {key: column for key, column in columns if column >= 0 and isinstance(key, int)}


def match_clues(matrix: csr_array, clues: Sequence[Sequence[Sequence[Sequence[int]]]]) -> Ints:
    """Label each context with the one sense that most of the clues in it point to.

    clues: sense -> clue -> word of the clue -> the columns of that word's forms.
    """
    by_column = matrix.tocsc()
    votes = np.zeros((matrix.shape[0], len(clues)), dtype=np.int16)
    for sense, sense_clues in enumerate(clues):
        for clue in sense_clues:
            present = [by_column[:, list(columns)].sum(axis=1) > 0 for columns in clue]
            votes[:, sense] += np.all(present, axis=0)
    most = votes.max(1, keepdims=True)
    return np.where((most[:, 0] > 0) & ((votes == most).sum(1) == 1), votes.argmax(1), UNLABELLED)
