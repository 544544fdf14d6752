"""Tagging only some words, parts of speech or spans."""

from collections.abc import Iterable

from spacy.tokens import Doc

from ..errors import WSDError
from ..inventory import Inventory
from ..inventory.words import part_of_speech, word_key
from ..targets import Target, TargetFinder


class Selection:
    """The `words`, `pos` and `within` settings. Targets that a caller gives are exempt."""

    def __init__(
        self,
        words: Iterable[str] | None = None,
        pos: Iterable[str] | None = None,
        within: str | None = None,
    ) -> None:
        if unknown := [name for name in pos or () if not part_of_speech(name)]:
            raise WSDError(f"pos holds '{unknown[0]}'. Use n, v, a, r, NOUN, VERB, ADJ or ADV.")
        self.words = None if words is None else {word_key(word) for word in words}
        self.pos = None if pos is None else {"", *map(part_of_speech, pos)}
        self.within = within
        self._rows: tuple[Inventory, set[int]] | None = None

    def targets(self, doc: Doc, finder: TargetFinder) -> list[Target]:
        targets = finder(doc)
        if not targets or targets[0].given:
            return targets
        inventory = finder.inventory
        if self.words is not None:
            chosen = self._chosen_rows(inventory)
            targets = [t for t in targets if not chosen.isdisjoint(t.rows)]
        if self.within is not None:
            spans = doc.ents if self.within == "ents" else doc.spans.get(self.within, ())
            inside = {i for span in spans for i in range(span.start, span.end)}
            targets = [t for t in targets if inside.issuperset(range(t.start, t.end))]
        if self.pos is not None:
            # Every expression stays in the running, or "up" in "gave up" would pass as an adverb.
            fits = [any(inventory.pos[row] in self.pos for row in t.rows) for t in targets]
            pairs = zip(targets, fits, strict=True)
            targets = [t for t, fit in pairs if fit or t.end - t.start > 1] if any(fits) else []
        return targets

    def allows(self, inventory: Inventory, row: int) -> bool:
        """Whether a winning sense is wanted. Others compete too, so none is forced on a word."""
        if self.pos is not None and inventory.pos[row] not in self.pos:
            return False
        return self.words is None or row in self._chosen_rows(inventory)

    def _chosen_rows(self, inventory: Inventory) -> set[int]:
        if self._rows is None or self._rows[0] is not inventory:
            self._rows = inventory, {r for key in self.words or () for r in inventory.rows(key)}
        return self._rows[1]
