"""What every model takes: a batch of targets, with their candidate senses end to end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..inventory import Inventory
from ..targets import Target

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

# "No sense" competes as two more rows, at the end of a model's tables.
NO_SENSE, NO_EXPRESSION = -1, -2
N_NO_SENSE = 2


def with_no_sense(target: Target) -> Target:
    """Let a target that we found ourselves turn out to be no target at all."""
    start, end, rows, given = target
    return (
        target
        if given
        else Target(start, end, (*rows, NO_EXPRESSION if end - start > 1 else NO_SENSE))
    )


@dataclass
class Candidates:
    inventory: Inventory
    docs: Sequence[Doc]
    targets: Sequence[Sequence[Target]]
    # In training, each candidate's share of its target's right answer.
    truths: Floats = field(default_factory=lambda: np.zeros(0, dtype=np.float32))

    @cached_property
    def flat(self) -> list[Target]:
        return list(chain.from_iterable(self.targets))

    @cached_property
    def sizes(self) -> Ints:
        """The number of candidates of each target."""
        return np.array([len(target.rows) for target in self.flat], dtype=np.int64)

    @cached_property
    def firsts(self) -> Ints:
        """Where each target's candidates begin."""
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def rows(self) -> Ints:
        return np.fromiter(chain.from_iterable(target.rows for target in self.flat), np.int64)

    @cached_property
    def owners(self) -> Ints:
        """The target of each candidate."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def doc_indices(self) -> Ints:
        """The Doc of each target."""
        return np.repeat(np.arange(len(self.docs)), [len(targets) for targets in self.targets])

    @cached_property
    def spans(self) -> Ints:
        """Each target's start and end, with the Docs' tokens numbered end to end."""
        offsets = np.cumsum([0, *map(len, self.docs)])[self.doc_indices]
        spans = np.array([target[:2] for target in self.flat], dtype=np.int64).reshape(-1, 2)
        return np.asarray(spans + offsets[:, None])

    @cached_property
    def right(self) -> NDArray[np.bool_]:
        """In training, each target's gold senses, or else those that a teacher prefers."""
        return np.asarray(self.truths > self._highest(self.truths) / 2)

    def parts(self, size: int) -> Iterator[tuple[slice, slice]]:
        """The targets and the candidates of each run of `size` targets."""
        for start in range(0, len(self.sizes), size):
            yield (
                slice(start, start + size),
                slice(*self.owners.searchsorted([start, start + size])),
            )

    def totals(self, values: Floats) -> Floats:
        """For each candidate, the sum of `values` over its target's candidates."""
        return np.bincount(self.owners, values)[self.owners]  # type: ignore[return-value]

    def _highest(self, values: Floats) -> Floats:
        """For each candidate, the largest of `values` among its target's candidates."""
        return np.maximum.reduceat(values, self.firsts)[self.owners] if len(values) else values

    def softmax(self, scores: Floats) -> Floats:
        if not len(scores):
            return scores
        weights = np.exp(scores.astype(np.float64) - self._highest(scores))
        return np.asarray(weights / self.totals(weights))
