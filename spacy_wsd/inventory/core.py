"""The senses that a component chooses among, in columns so that WordNet loads quickly."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..files import pack, reading_saved, unpack
from .words import same_sense_key, word_key


@dataclass
class Gloss:
    """What a person wrote about a meaning."""

    definition: str = ""
    examples: list[str] = field(default_factory=list)
    seeds: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)


@dataclass
class Entry:
    """One sense of one word, as a senses file or a dictionary lists it."""

    lemma: str
    pos: str
    id: str
    gloss: Gloss = field(default_factory=Gloss)


@dataclass
class Synsets:
    """A wordnet's synsets. Links are arrays of (from, to) pairs, sorted."""

    lexicon: str
    ids: list[str]
    names: list[str]
    supersenses: list[str]
    hypernyms: NDArray[np.int32]
    related: NDArray[np.int32]


@dataclass(repr=False, eq=False)
class Inventory:
    """Senses are numbered rows. Rows with one meaning are adjacent and share a concept."""

    ids: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    pos: list[str] = field(default_factory=list)
    concepts: NDArray[np.int32] = field(default_factory=lambda: np.zeros(0, np.int32))
    # A word's key -> its rows, commonest first.
    words: dict[str, Sequence[int]] = field(default_factory=dict)
    # The key of a form that no rule explains -> [word key, part of speech] pairs.
    forms: dict[str, list[list[str]]] = field(default_factory=dict)
    glosses: dict[int, Gloss] = field(default_factory=dict)
    # Concept i is synset i. Concepts past the last synset were added by a user.
    synsets: Synsets | None = None
    # The fingerprints of the inventories that this one extends.
    ancestors: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def n_concepts(self) -> int:
        return int(self.concepts[-1]) + 1 if len(self) else 0

    @cached_property
    def fingerprint(self) -> str:
        """Names this inventory in the Docs that it tagged, in any process."""
        digest = hashlib.sha1("\n".join(self.ids).encode())
        digest.update(repr(self._own_glosses()).encode())
        digest.update((self.synsets.lexicon if self.synsets else repr(self.lemmas)).encode())
        return digest.hexdigest()[:8]

    def extended(self, entries: Iterable[Entry], replace_words: bool = False) -> "Inventory":
        """A copy with more senses. Existing rows keep their numbers."""
        entries = list(entries)
        first = self.n_concepts
        added = np.arange(first, first + len(entries), dtype=np.int32)
        words = dict(self.words)
        if replace_words:
            for entry in entries:
                key = word_key(entry.lemma)
                kept = [row for row in words.get(key, []) if entry.pos not in ("", self.pos[row])]
                words[key] = kept
        for row, entry in enumerate(entries, len(self)):
            key = word_key(entry.lemma)
            same = (entry.id, entry.pos)  # Adding a sense again replaces it.
            others = [
                r
                for r in words.get(key, [])
                if r >= len(self) or (self.ids[r], self.pos[r]) != same
            ]
            words[key] = [*others, row]
        return replace(
            self,
            ids=self.ids + [entry.id for entry in entries],
            lemmas=self.lemmas + [entry.lemma for entry in entries],
            pos=self.pos + [entry.pos for entry in entries],
            concepts=np.concatenate([self.concepts, added]),
            words=words,
            ancestors=(*self.ancestors, self.fingerprint),
            forms=dict(self.forms),
            glosses=self.glosses | {i: entry.gloss for i, entry in enumerate(entries, first)},
        )

    def rows(self, key: str, pos: str = "") -> Sequence[int]:
        """A word's senses. A sense without a part of speech fits any."""
        rows = self.words.get(key, [])
        return [row for row in rows if self.pos[row] in (pos, "")] if pos else rows

    def find(self, label: str, rows: Sequence[int]) -> int | None:
        """Which of `rows` a label names: by its id, or by its synset's id or name."""
        wanted = same_sense_key(label)
        for row in rows:
            if same_sense_key(self.ids[row]) == wanted:
                return row
        if "%3:" in wanted and wanted.endswith("::"):  # A satellite's key without its head word.
            fits = [row for row in rows if same_sense_key(self.ids[row]).startswith(wanted[:-1])]
            return fits[0] if len(fits) == 1 else None
        return next((row for row in rows if label in self.synset_names(row)), None)

    def synset_names(self, row: int) -> tuple[str, ...]:
        """The short id ("08420278-n"), full id and name ("bank.n.01") of a row's synset."""
        concept = self.concepts[row]
        if not self.in_wordnet(concept) or not self.synsets:
            return ()
        full_id = self.synsets.ids[concept]
        short_id = full_id.removeprefix(self.synsets.lexicon.partition(":")[0] + "-")
        return short_id, full_id, self.synsets.names[concept]

    def in_wordnet(self, concept: int) -> bool:
        return self.synsets is not None and concept < len(self.synsets.ids)

    def members(self, concept: int) -> range:
        bounds = np.array([concept, concept + 1], dtype=self.concepts.dtype)
        return range(*self.concepts.searchsorted(bounds).tolist())

    def gloss(self, row: int) -> Gloss:
        return self.glosses.get(int(self.concepts[row])) or Gloss()

    def add_form(self, form: str, key: str, pos: str) -> None:
        if [key, pos] not in self.forms.get(form, []):
            self.forms[form] = [*self.forms.get(form, []), [key, pos]]

    def rank(self, counts: Mapping[int, float]) -> None:
        """Put each word's commonest senses first."""
        for key, rows in self.words.items():
            self.words[key] = sorted(rows, key=lambda row: -counts.get(row, 0))

    def ranks(self) -> NDArray[np.int64]:
        """Each row's place, from 1, among its word's senses of one part of speech."""
        ranks = np.ones(len(self), dtype=np.int64)
        for rows in self.words.values():
            pos = [self.pos[row] for row in rows]
            for i in range(1, len(rows)):
                ranks[rows[i]] += pos[:i].count(pos[i])
        return ranks

    def _own_glosses(self) -> dict[int, Gloss]:
        return {c: gloss for c, gloss in self.glosses.items() if not self.in_wordnet(c)}

    def to_bytes(self, *, for_training: bool = False) -> bytes:
        """A wordnet's definitions and lesser links are kept only `for_training`."""
        synsets = dict(vars(self.synsets)) if self.synsets else None
        if synsets and not for_training:
            synsets["related"] = synsets["related"][:0]
        glosses = self.glosses if for_training else self._own_glosses()
        contents = {
            "ids": self.ids,
            "lemmas": self.lemmas,
            "pos": self.pos,
            "concepts": self.concepts,
            "words": list(self.words),
            "word_sizes": [len(rows) for rows in self.words.values()],
            "word_rows": list(chain.from_iterable(self.words.values())),
            "forms": list(self.forms.items()),
            "glosses": [[concept, asdict(gloss)] for concept, gloss in glosses.items()],
            "synsets": synsets,
        }
        return zlib.compress(pack(contents))

    @classmethod
    def from_bytes(cls, data: bytes, source: str | Path) -> "Inventory":
        with reading_saved(source):
            saved: dict[str, Any] = unpack(zlib.decompress(data), source)
        # Tuples of numbers cost the garbage collector nothing, where lists would double the time.
        rows = tuple(saved.pop("word_rows"))
        bounds = pairwise(accumulate(saved.pop("word_sizes"), initial=0))
        saved["words"] = dict(zip(saved["words"], (rows[a:b] for a, b in bounds), strict=True))
        saved["forms"] = dict(saved["forms"])
        saved["glosses"] = {concept: Gloss(**gloss) for concept, gloss in saved["glosses"]}
        saved["synsets"] = saved["synsets"] and Synsets(**saved["synsets"])
        return cls(**saved)
