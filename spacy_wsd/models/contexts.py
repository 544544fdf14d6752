"""The words around each target, and their static vectors."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IS_ALPHA, IS_PUNCT, IS_SPACE, IS_STOP, LIKE_NUM, LOWER
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_lang_class
from spacy.vocab import Vocab
from thinc.api import to_numpy

from ..inventory import Inventory
from ..inventory.words import word_key
from .candidates import Candidates, Floats, Ints

Hashes = NDArray[np.uint64]


class Contexts(NamedTuple):
    """Distinct words, and a row of places among them for each target, itself in the middle."""

    hashes: Hashes  # Of the lower-cased words. The first is 0, for padding.
    is_content: NDArray[np.bool_]
    places: Ints


def read_contexts(batch: Candidates, size: int, *, plain_words: bool = False) -> Contexts:
    """`size` tokens on each side. `plain_words` passes over numbers and punctuation."""
    attributes = [LOWER, IS_ALPHA, IS_STOP, IS_SPACE, *([LIKE_NUM, IS_PUNCT] * plain_words)]
    tokens = np.concatenate([doc.to_array(attributes) for doc in batch.docs])
    skipped = tokens[:, 3:].any(1) & (tokens[:, 1] == 0)
    kept = np.flatnonzero(~skipped)
    limits = kept.searchsorted(np.cumsum([0, *map(len, batch.docs)]))
    starts, ends = batch.spans.T
    steps = np.arange(size)
    left = kept.searchsorted(starts)[:, None] - size + steps
    right = kept.searchsorted(ends)[:, None] + steps
    left[left < limits[batch.doc_indices, None]] = -1
    right[right >= limits[batch.doc_indices + 1, None]] = -1
    kept = np.append(kept, len(tokens))
    positions = np.hstack([kept[left], starts[:, None], kept[right]])
    tokens = np.vstack([tokens, np.zeros_like(tokens[:1])])
    used = np.zeros(len(tokens), dtype=bool)
    used[positions] = used[-1] = True
    hashes, inverse = np.unique(tokens[used, 0], return_inverse=True)
    is_content = np.zeros(len(hashes), dtype=bool)
    is_content[inverse] = tokens[used, 1] > tokens[used, 2]
    return Contexts(hashes, is_content, inverse[(used.cumsum() - 1)[positions]])


def look_up(vocabulary: Hashes, hashes: Hashes) -> Ints:
    """Each hash's place in a sorted vocabulary, or -1."""
    if not len(vocabulary):
        return np.full(len(hashes), -1)
    places = vocabulary.searchsorted(hashes).clip(max=len(vocabulary) - 1)
    return np.where(vocabulary[places] == hashes, places, -1)


def static_vectors(vocab: Vocab, hashes: Hashes) -> Floats:
    """The vocab's vectors, with zeros for words that have none."""
    vectors = vocab.vectors
    found = np.zeros((len(hashes), vectors.shape[1]), dtype=np.float32)
    if vectors.mode == "floret":
        found[hashes > 0] = to_numpy(vectors.get_batch(hashes[hashes > 0].tolist()))
    elif vectors.size:
        rows = np.array([vectors.key2row.get(key, -1) for key in hashes.tolist()], dtype=np.int64)
        found[rows >= 0] = to_numpy(vectors.data[rows[rows >= 0]])
    return found


def content_words(docs: Iterable[Doc], ignored: str) -> Hashes:
    words = (t for doc in docs for t in doc if t.is_alpha and not t.is_stop)
    return np.array([t.lower for t in words if word_key(t.text) != ignored], dtype=np.uint64)


def gloss_words(inventory: Inventory, vocab: Vocab) -> list[Hashes]:
    """For each sense, the informative words of its synonyms, definition, examples and seeds."""
    nlp: Language = get_lang_class(vocab.lang or "xx")(vocab)
    words = []
    for concept in range(inventory.n_concepts):
        rows = inventory.members(concept)
        gloss = inventory.gloss(rows[0])
        names = [*(inventory.lemmas[row] for row in rows), *gloss.synonyms, *gloss.seeds]
        doc = nlp.make_doc(" ".join([*names, gloss.definition, *gloss.examples]))
        words += [content_words([doc], word_key(inventory.lemmas[row])) for row in rows]
    return words


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9))
