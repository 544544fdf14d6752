"""Cutting a Doc into the stretches that a transformer reads at once.

Windows are measured in UTF-8 bytes. A word piece is at least one byte long, so a window
of 500 bytes fits an encoder that takes 512 pieces, whatever the text and the tokenizer.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span

from .annotations import TARGETS_KEY
from .errors import check_range

WINDOW_BYTES, MAX_WINDOW_BYTES, MAX_PIECES = 480, 500, 512
_SENTENCE_ENDS = np.array([get_string_id(s) for s in [*".!?。", "\n\n", "\r\n\r\n"]], np.uint64)

Spans = NDArray[np.int64]


class Window(NamedTuple):
    tokens: slice
    text: str
    spans: Spans  # Where each token starts and ends in `text`.


def piece_limit(tokenizer: Any) -> int:
    """Where a Hugging Face tokenizer cuts a window that one huge token has made too long."""
    return min(MAX_PIECES, int(tokenizer.model_max_length))


def token_spans(doc: Doc) -> Spans:
    """Where each token starts and ends, in characters."""
    return doc.to_array([IDX, LENGTH]).astype(np.int64).cumsum(1)


def windows(doc: Doc, size: int) -> list[Window]:
    """One window around a lone given target, or else enough to cover the Doc."""
    text, spans = doc.text, token_spans(doc)
    given = doc.spans.get(TARGETS_KEY, ())
    if len(given) == 1 and len(given[0]):
        ranges = [_around(given[0], _in_bytes(spans, text), size)]
    else:
        ranges = _tile(doc, _in_bytes(spans, text), size)
    return [
        Window(slice(a, b), text[spans[a, 0] : spans[b - 1, 1]], spans[a:b] - spans[a, 0])
        for a, b in ranges
    ]


def tile(doc: Doc, size: int) -> list[tuple[int, int]]:
    """Adjacent token ranges of at most `size` bytes, which end with a sentence if they can."""
    return _tile(doc, _in_bytes(token_spans(doc), doc.text), size)


def _around(target: Span, spans: Spans, size: int) -> tuple[int, int]:
    starts, ends = spans.T
    middle = (starts[target.start] + ends[target.end - 1]) // 2
    low = max(0, min(middle - size // 2, ends[-1] - size))
    start, end = starts.searchsorted(low), ends.searchsorted(low + size, side="right")
    return min(int(start), target.start), max(int(end), target.end)


def _tile(doc: Doc, spans: Spans, size: int) -> list[tuple[int, int]]:
    if not len(doc):
        return []
    if spans[-1, 1] <= size:
        return [(0, len(doc))]
    starts, ends = spans.T.copy()  # Searching needs contiguous arrays.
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


def _in_bytes(spans: Spans, text: str) -> Spans:
    if text.isascii():
        return spans
    data = np.frombuffer(f"{text} ".encode(), np.uint8)
    return np.asarray(np.flatnonzero(data >> 6 != 0b10)[spans])  # Each character's first byte.


def create_span_getter(max_bytes: int) -> Callable[[Iterable[Doc]], list[list[Span]]]:
    check_range(16, MAX_WINDOW_BYTES, max_bytes=max_bytes)
    return SpanGetter(max_bytes)


class SpanGetter:
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes

    def __call__(self, docs: Iterable[Doc]) -> list[list[Span]]:
        return [[doc[window.tokens] for window in windows(doc, self.max_bytes)] for doc in docs]
