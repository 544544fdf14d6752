"""Cutting a Doc into the stretches that a transformer reads at once.

Windows are measured in UTF-8 bytes. A word piece is at least one byte long, so a window
of 500 bytes fits an encoder that takes 512 pieces, whatever the text and the tokenizer.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span

from .annotations import TARGETS_KEY
from .errors import check_range

WINDOW_BYTES, MAX_WINDOW_BYTES = 480, 500
_SENTENCE_ENDS = np.array([get_string_id(s) for s in [*".!?。", "\n\n", "\r\n\r\n"]], np.uint64)


def windows(doc: Doc, size: int) -> list[tuple[int, int]]:
    """Token ranges: one around a lone given target, or else enough to cover the Doc."""
    given = doc.spans.get(TARGETS_KEY, ())
    if len(given) != 1 or not len(given[0]):
        return tile(doc, size)
    starts, ends = _byte_offsets(doc)
    span = given[0]
    middle = (starts[span.start] + ends[span.end - 1]) // 2
    low = max(0, min(middle - size // 2, ends[-1] - size))
    start, end = starts.searchsorted(low), ends.searchsorted(low + size, side="right")
    return [(min(int(start), span.start), max(int(end), span.end))]


def tile(doc: Doc, size: int) -> list[tuple[int, int]]:
    """Adjacent token ranges of at most `size` bytes, which end with a sentence if they can."""
    if not len(doc):
        return []
    last = doc[-1]
    if 4 * (last.idx + len(last)) <= size:
        return [(0, len(doc))]
    starts, ends = _byte_offsets(doc)
    breaks = np.flatnonzero((doc.to_array(ORTH)[:, None] == _SENTENCE_ENDS).any(1)) + 1
    ranges, start = [], 0
    while start < len(doc):
        # Two even windows give more context than a full one and a stub.
        left = ends[-1] - starts[start]
        reach = min(size, left * 2 // 3) if left > size else size
        end = max(int(ends.searchsorted(starts[start] + reach, side="right")), start + 1)
        i = breaks.searchsorted(end, side="right") - 1
        if end < len(doc) and i >= 0 and breaks[i] - start > (end - start) // 3:
            end = int(breaks[i])
        ranges.append((start, end))
        start = end
    return ranges


def create_span_getter(max_bytes: int) -> Callable[[Iterable[Doc]], list[list[Span]]]:
    check_range(16, MAX_WINDOW_BYTES, max_bytes=max_bytes)
    return SpanGetter(max_bytes)


class SpanGetter:
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes

    def __call__(self, docs: Iterable[Doc]) -> list[list[Span]]:
        return [[doc[start:end] for start, end in windows(doc, self.max_bytes)] for doc in docs]


def _byte_offsets(doc: Doc) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).T
    strings = doc.vocab.strings
    hashes, inverse = np.unique(doc.to_array(ORTH), return_inverse=True)
    sizes = np.array([len(strings[h].encode()) for h in hashes.tolist()])[inverse]
    extra = sizes - lengths
    starts = starts + extra.cumsum() - extra
    return starts, starts + sizes
