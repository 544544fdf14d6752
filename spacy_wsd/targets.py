"""Finding the words to disambiguate in a Doc, and their candidate senses."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, filterfalse
from typing import NamedTuple

from spacy.attrs import LEMMA, ORTH
from spacy.tokens import Doc, Span

from .annotations import TARGETS_KEY
from .inflection import Inflections
from .inventory import Inventory
from .inventory.words import HYPHENS, part_of_speech, word_key

MAX_CACHED_FORMS = 100_000

# A word's key, and the part of speech that its ending implies, if any.
Reading = tuple[str, str]


class Target(NamedTuple):
    """Tokens `start` to `end`, and the inventory rows that they might mean."""

    start: int
    end: int
    rows: tuple[int, ...]
    given: bool = False


class _Form(NamedTuple):
    readings: tuple[Reading, ...]
    rows: tuple[int, ...]
    openings: tuple[Reading, ...]  # The readings that begin a longer entry.


class TargetFinder:
    """Matches an inventory's words, in any case or inflection, over one or more tokens."""

    def __init__(self, inventory: Inventory, lang: str, *, use_tagger: bool = True) -> None:
        self.inventory = inventory
        self.use_tagger = use_tagger
        self._inflections = Inflections(lang)
        self._prefixes = _proper_prefixes([*inventory.words, *inventory.forms])
        # Keyed by the hash of a token's text, which outlives the string in a memory zone.
        self._forms: dict[int, _Form | None] = {}
        self._readings: dict[str, tuple[Reading, ...]] = {}

    def __call__(self, doc: Doc) -> list[Target]:
        """The caller's targets if it gave any, else every match, overlapping ones included."""
        if TARGETS_KEY in doc.spans:
            given = (self.given(span) for span in doc.spans[TARGETS_KEY] if len(span))
            return [target for target in given if target.rows]
        return self.find(doc)

    def given(self, span: Span) -> Target:
        lemma, pos = span.kb_id_, part_of_speech(span.label_)
        rows: Sequence[int] = self.inventory.rows(word_key(lemma), pos) if lemma else ()
        if not rows:
            rows = self.lookup(lemma or span.text, pos)
        if not rows and not lemma and span.lemma_:
            rows = self.lookup(span.lemma_, pos)
        return Target(span.start, span.end, tuple(rows), given=True)

    def lookup(self, text: str, pos: str = "") -> tuple[int, ...]:
        """The senses of a word or expression as it is written in text."""
        key = word_key(text)
        first, space, rest = key.partition(" ")
        readings = list(self._read(key))
        if space:  # "gave up", "attorneys general"
            readings += [(f"{base} {rest}", p) for base, p in self._read(first)]
            start, _, last = key.rpartition(" ")
            readings += [(f"{start} {base}", p) for base, p in self._read(last)]
        return tuple(
            r for r in self._rows(readings) if not pos or self.inventory.pos[r] in (pos, "")
        )

    def find(self, doc: Doc) -> list[Target]:
        hashes = doc.to_array(ORTH).tolist()
        forms = self._analyse(doc, hashes)
        if self.use_tagger and doc.has_annotation(LEMMA):
            forms = [
                form if form and form.rows else self._form(t.text, t.lemma_)
                for form, t in zip(forms, doc, strict=True)
            ]
        targets = []
        for i in compress(count(), forms):
            _, rows, openings = forms[i]  # type: ignore[misc]
            if rows and self.use_tagger and (tag := doc[i].pos_):
                rows = tuple(r for r in rows if self.inventory.pos[r] in (part_of_speech(tag), ""))
            if rows:
                targets.append(Target(i, i + 1, rows))
            if openings:
                targets += self._extend(doc, hashes, i, openings)
        return targets

    def _analyse(self, doc: Doc, hashes: list[int]) -> list[_Form | None]:
        if len(self._forms) > MAX_CACHED_FORMS:
            self._forms = {}
        cache = self._forms
        for new in filterfalse(cache.__contains__, hashes):
            cache[new] = self._form(doc.vocab.strings[new])
        return list(map(cache.__getitem__, hashes))

    def _form(self, text: str, lemma: str = "") -> _Form | None:
        readings = self._read(word_key(text)) + (((word_key(lemma), ""),) if lemma else ())
        if not any(key in self.inventory.words or key in self._prefixes for key, _ in readings):
            return None
        rows = self._rows(readings)
        openings = tuple(reading for reading in readings if reading[0] in self._prefixes)
        return _Form(readings, rows, openings) if rows or openings else None

    def _extend(
        self, doc: Doc, hashes: list[int], start: int, openings: Sequence[Reading]
    ) -> Iterator[Target]:
        """The multiword entries that begin at `start`."""
        words, forms, strings = self.inventory.words, self.inventory.forms, doc.vocab.strings
        for i in range(start + 1, len(hashes)):
            text = strings[hashes[i]]
            readings = self.readings(text)
            if not readings:
                if _joins(doc, i, text) and i - start < 20:
                    continue
                return
            # Only one word of an expression is inflected.
            longer = [
                (f"{opening} {base}", pos or next_pos)
                for opening, pos in openings
                for base, next_pos in readings
                if not (pos and next_pos)
            ]
            if whole := [r for r in longer if r[0] in words or r[0] in forms]:
                listed = [(base, pos) for key, _ in whole for base, pos in forms.get(key, ())]
                if rows := self._rows(whole + listed):
                    yield Target(start, i + 1, rows)
            openings = [reading for reading in longer if reading[0] in self._prefixes]
            if not openings:
                return

    def readings(self, text: str) -> tuple[Reading, ...]:
        """The words that a token might be a form of, whether or not the inventory has them."""
        readings = self._readings.get(text)
        if readings is None:
            if len(self._readings) > MAX_CACHED_FORMS:
                self._readings = {}
            readings = self._readings[text] = self._read(word_key(text))
        return readings

    def _read(self, key: str) -> tuple[Reading, ...]:
        if not key:
            return ()
        listed = ((base, pos) for base, pos in self.inventory.forms.get(key, ()))
        return tuple(dict.fromkeys([(key, ""), *listed, *self._inflections.bases(key)]))

    def _rows(self, readings: Iterable[Reading]) -> tuple[int, ...]:
        inventory = self.inventory
        rows = (
            row
            for key, pos in readings
            for row in inventory.rows(key, pos)
            # "Planter" is no form of a "plant" whose part of speech is left open.
            if inventory.pos[row] or pos != "a"
        )
        return tuple(dict.fromkeys(rows))


def longest_first(targets: Sequence[Target]) -> list[int]:
    """Which targets to keep so that none overlap, preferring long ones and then early ones."""
    taken: set[int] = set()
    kept = []
    for i in sorted(range(len(targets)), key=lambda i: targets[i].start - targets[i].end):
        tokens = range(targets[i].start, targets[i].end)
        if taken.isdisjoint(tokens):
            taken.update(tokens)
            kept.append(i)
    return sorted(kept)


def _joins(doc: Doc, i: int, text: str) -> bool:
    """A line break or a hyphen may stand inside an expression; a blank line or a dash may not."""
    if text.isspace():
        return text.count("\n") < 2
    return text in HYPHENS and not doc[i - 1].whitespace_


def _proper_prefixes(keys: Iterable[str]) -> set[str]:
    prefixes: set[str] = set()
    longer = {key for key in keys if " " in key}
    while longer:
        shorter = {key.rpartition(" ")[0] for key in longer}
        prefixes |= shorter
        longer = {key for key in shorter if " " in key}
    return prefixes
