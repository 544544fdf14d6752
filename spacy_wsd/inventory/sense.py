"""One sense, as users see it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..errors import WSDError
from .core import Inventory
from .words import word_key

if TYPE_CHECKING:
    import wn


@dataclass(frozen=True, repr=False)
class Sense:
    """A sense of a word. A wordnet's definitions and examples are fetched from wn."""

    _inventory: Inventory
    _row: int

    def __repr__(self) -> str:
        return f"Sense({self.id!r})"

    @property
    def id(self) -> str:
        """The value of `token._.sense`."""
        return self._inventory.ids[self._row]

    @property
    def lemma(self) -> str:
        return self._inventory.lemmas[self._row]

    @property
    def pos(self) -> str | None:
        return self._inventory.pos[self._row] or None

    @property
    def synset(self) -> str | None:
        """Such as "08420278-n"."""
        return next(iter(self._inventory.synset_names(self._row)), None)

    @property
    def names(self) -> tuple[str, ...]:
        """Everything that names this sense: its id, and its synset's ids and name."""
        return self.id, *filter(None, self._inventory.synset_names(self._row))

    @property
    def supersense(self) -> str | None:
        """Such as "noun.animal"."""
        synsets = self._inventory.synsets
        return (synsets.supersenses[self._concept] or None) if synsets and self.synset else None

    @property
    def synonyms(self) -> list[str]:
        inventory = self._inventory
        names = [inventory.lemmas[row] for row in inventory.members(self._concept)]
        names += inventory.gloss(self._row).synonyms
        return [name for name in names if word_key(name) != word_key(self.lemma)]

    @property
    def hypernyms(self) -> list["Sense"]:
        """The senses one step more general."""
        if not self._inventory.synsets:
            return []
        children, parents = self._inventory.synsets.hypernyms.T
        first, last = bisect_left(children, self._concept), bisect_right(children, self._concept)
        return [Sense(self._inventory, self._inventory.members(c)[0]) for c in parents[first:last]]

    @property
    def definition(self) -> str | None:
        if self.synset:
            from .wordnet import define

            return define(*self._wordnet_ids)
        return self._inventory.gloss(self._row).definition or None

    @property
    def examples(self) -> list[str]:
        if self.synset:
            return list(self.wn.synset().examples())
        return list(self._inventory.gloss(self._row).examples)

    @property
    def meaning(self) -> str:
        """The definition where one is at hand, else synonyms and hypernym."""
        try:
            if definition := self.definition:
                return definition
        except WSDError:
            pass  # The wordnet is not installed.
        names = self.synonyms or self._inventory.gloss(self._row).seeds
        parts = [", ".join(names[:4]), *(f"a kind of {s.lemma}" for s in self.hypernyms[:1])]
        return "; ".join(filter(None, parts)) or self.supersense or ""

    @property
    def wn(self) -> "wn.Sense":
        from .wordnet import find_sense

        return find_sense(*self._wordnet_ids, self.lemma)

    def kinds(self) -> list[str]:
        """The ids of this sense, its synonyms and all that is a kind or an instance of it."""
        inventory = self._inventory
        inside = np.zeros(inventory.n_concepts, dtype=bool)
        inside[self._concept] = True
        if inventory.synsets:
            children, parents = inventory.synsets.hypernyms.T
            while len(found := children[inside[parents] & ~inside[children]]):
                inside[found] = True
        rows = np.flatnonzero(inside[inventory.concepts])
        return list(dict.fromkeys(inventory.ids[row] for row in rows))

    @property
    def _wordnet_ids(self) -> tuple[str, str]:
        synsets = self._inventory.synsets
        if not (synsets and self.synset):
            raise WSDError(f"The sense '{self.id}' is not from a wordnet, so wn does not know it.")
        return synsets.lexicon, synsets.ids[self._concept]

    @property
    def _concept(self) -> int:
        return int(self._inventory.concepts[self._row])


def find_sense(inventory: Inventory, name: str, word: str | None = None) -> Sense:
    """The sense with this id, synset id or synset name, among those of `word` if given."""
    key = word_key(word or name.partition("%")[0])
    rows = inventory.rows(key)
    if not word and inventory.find(name, rows) is None:
        rows = [row for row, sense_id in enumerate(inventory.ids) if sense_id == name]
        if len(rows) > 1:
            words = ", ".join(inventory.lemmas[row] for row in rows[:5])
            raise WSDError(f"Several words have a sense '{name}' ({words}). Give the word too.")
        if synsets := inventory.synsets:
            named = zip(synsets.ids, synsets.names, strict=True)
            concepts = (c for c, (full, nltk) in enumerate(named) if nltk == name or name in full)
            rows += [inventory.members(concept)[0] for concept in concepts]
    row = inventory.find(name, rows)
    if row is None:
        raise WSDError(f"No sense is named '{name}'. `spacy wsd senses WORD` lists a word's.")
    return Sense(inventory, row)
