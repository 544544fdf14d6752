"""Senses that a user adds without training: the nearest prototype in the encoder's space."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .candidates import Candidates, Floats
from .contexts import unit
from .onnx_network import OUTPUTS, OnnxNetwork

# How much the nearby words count beside the target's own vector, and how fast they fade.
TOPIC_WEIGHT, TOPIC_DECAY = 1.0, 0.98
# From a difference of cosines to log odds.
SHARPNESS = 30.0
# How much nearer an added sense must be than the network's own, if it has examples or not.
MARGINS = {True: 0.1, False: 0.0}


@dataclass
class Prototypes:
    """Vectors by inventory row: for added senses, and for the senses that they compete with."""

    added: dict[int, Floats] = field(default_factory=dict)
    rivals: dict[int, Floats] = field(default_factory=dict)
    with_examples: set[int] = field(default_factory=set)
    # Added senses that took the place of their word's own.
    replacing: set[int] = field(default_factory=set)

    def scores(self, network: OnnxNetwork, batch: Candidates, temperature: float) -> Floats:
        """Added senses take their share, and the network divides what is left."""
        flat = batch.flat
        wanted = (
            [i for i, t in enumerate(flat) if max(t.rows) >= network.n_rows] if self.added else []
        )
        if not wanted:
            return network.scores(batch) / temperature
        scores, vectors = score_and_embed(network, batch, wanted)
        scores = scores / temperature
        firsts = batch.sizes.cumsum() - batch.sizes
        for i, vector in zip(wanted, vectors, strict=True):
            self._rescore(flat[i].rows, vector, scores[firsts[i] : firsts[i] + batch.sizes[i]])
        return scores

    def _rescore(self, rows: Sequence[int], vector: Floats, scores: Floats) -> None:
        is_added = np.array([row in self.added for row in rows])
        added = [row for row in rows if row in self.added]
        scores[is_added] = [SHARPNESS * self.added[row] @ vector for row in added]
        if not is_added.all():
            nearest = max((self.rivals[r] @ vector for r in rows if r in self.rivals), default=0)
            margin = MARGINS[not self.with_examples.isdisjoint(added)]
            others = scores[~is_added]
            scores[~is_added] = (
                others - np.logaddexp.reduce(others) + SHARPNESS * (nearest + margin)
            )

    def to_dict(self) -> dict[str, Any]:
        return {
            "added": list(self.added.items()),
            "rivals": list(self.rivals.items()),
            "with_examples": sorted(self.with_examples),
            "replacing": sorted(self.replacing),
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Prototypes":
        vectors = dict(saved["added"]), dict(saved["rivals"])
        return cls(*vectors, set(saved["with_examples"]), set(saved["replacing"]))


def score_and_embed(
    network: OnnxNetwork, batch: Candidates, wanted: Sequence[int]
) -> tuple[Floats, Floats]:
    """The network's scores, and a unit vector for each of the `wanted` targets, in order."""
    scores, vectors = [], []
    places = np.asarray(wanted, dtype=np.int64)
    for window, (part, targets, tokens) in network.run(network.windows(batch), OUTPUTS):
        scores.append(part)
        first, last = places.searchsorted([window.targets.start, window.targets.stop])
        for i in places[first:last]:
            words = window.doc[window.tokens]
            distances = np.abs(np.arange(words.start, words.end) - batch.flat[i].start)
            content = np.array([word.is_alpha and not word.is_stop for word in words])
            topic = unit((TOPIC_DECAY**distances * content).astype(np.float32) @ tokens)
            own = unit(targets[i - window.targets.start])
            vectors.append(unit(np.concatenate([own, TOPIC_WEIGHT * topic])))
    return np.concatenate(scores), np.array(vectors)
