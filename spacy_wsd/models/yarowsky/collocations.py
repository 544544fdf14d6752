"""The evidence around a target, by position. Training and tagging both read it from here."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, compress

from spacy.attrs import IS_SPACE, LOWER
from spacy.tokens import Doc

# A collocation is the hash of a word, or a pair of hashes.
Key = int | tuple[int, int]

# Position -> what its collocation holds: a "w"ord, lower-cased, or an exact "t"ag or form.
WORD_POSITIONS = {
    "form": "t",
    "left": "w",
    "right": "w",
    "left-pair": "ww",
    "around": "ww",
    "right-pair": "ww",
    "window": "w",
}
SYNTAX_POSITIONS = {
    "left-lemma": "w",
    "right-lemma": "w",
    "window-lemma": "w",
    "tag": "t",
    "left-tag": "tt",
    "right-tag": "tt",
    "head": "tw",
    "child": "tw",
}
POSITIONS = WORD_POSITIONS | SYNTAX_POSITIONS
_COLUMNS = [LOWER, IS_SPACE]


class Collocations:
    """Reads one Doc. Lemmas, tags and dependencies count where the Doc has them."""

    def __init__(self, doc: Doc, window: int, *, syntax: bool = True) -> None:
        self.doc, self.window = doc, window
        self._words, spaces = doc.to_array(_COLUMNS).T.tolist()
        # Where each token stands once line breaks are passed over.
        self._places: Sequence[int] = range(len(doc) + 1)
        self._tokens: Sequence[int] = range(len(doc))
        if any(spaces):
            kept = [not space for space in spaces]
            self._words = list(compress(self._words, kept))
            self._tokens = list(compress(self._tokens, kept))
            self._places = list(accumulate(kept, initial=0))
        self._annotations = [a for a in ("LEMMA", "POS", "DEP") if syntax and doc.has_annotation(a)]

    def around(self, start: int, end: int) -> list[tuple[str, Sequence[Key]]]:
        words, first, last = self._words, self._places[start], self._places[end]
        left, right = words[max(first - 2, 0) : first], words[last : last + 2]
        found: list[tuple[str, Sequence[Key]]] = [
            ("form", [self.doc[start].orth] if end - start == 1 else ()),
            ("left", left[-1:]),
            ("right", right[:1]),
            ("left-pair", [(left[0], left[1])] if len(left) == 2 else ()),
            ("around", [(left[-1], right[0])] if left and right else ()),
            ("right-pair", [(right[0], right[1])] if len(right) == 2 else ()),
            (
                "window",
                words[max(first - self.window, 0) : first] + words[last : last + self.window],
            ),
        ]
        if self._annotations:
            found += self._syntax(start, end)
        return found

    def _syntax(self, start: int, end: int) -> Iterator[tuple[str, Sequence[Key]]]:
        doc, first, last = self.doc, self._places[start], self._places[end]
        before = self._tokens[max(first - self.window, 0) : first]
        after = self._tokens[last : last + self.window]
        root = doc[start:end].root
        if "LEMMA" in self._annotations:
            lemmas = [self._lemma(i) for i in [*before, *after]]
            yield "left-lemma", lemmas[: len(before)][-1:]
            yield "right-lemma", lemmas[len(before) :][:1]
            yield "window-lemma", lemmas
        if "POS" in self._annotations:
            tag = self._hash(root.pos_)
            yield "tag", [tag]
            yield "left-tag", [(self._hash(doc[i].pos_), tag) for i in before[-1:]]
            yield "right-tag", [(tag, self._hash(doc[i].pos_)) for i in after[:1]]
        if "DEP" in self._annotations:
            heads = [] if root.head == root else [root.head]
            yield "head", [(self._hash(root.dep_), self._lemma(head.i)) for head in heads]
            yield "child", [(self._hash(c.dep_), self._lemma(c.i)) for c in root.children]

    def _lemma(self, i: int) -> int:
        return self._hash((self.doc[i].lemma_ or self.doc[i].text).lower())

    def _hash(self, text: str) -> int:
        return self.doc.vocab.strings.add(text)


def is_informative(position: str, key: Key, is_content: Callable[[int], bool]) -> bool:
    """A stop word or a numeral makes no rule, unless it is paired with a content word."""
    parts = zip(POSITIONS[position], key if isinstance(key, tuple) else [key], strict=True)
    words = [part for kind, part in parts if kind == "w"]
    return not words or any(map(is_content, words))
