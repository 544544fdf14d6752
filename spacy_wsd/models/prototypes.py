"""Senses that a user adds without training: the nearest examples in the encoder's space."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .candidates import Candidates, Floats
from .contexts import unit
from .onnx_network import OUTPUTS, Call, OnnxNetwork

# These were fitted on CoarseWSD's training data and a few model-written sentences.
TOPIC_DECAY = 0.9
SHARPNESS = 30.0
# What to add to a similarity, so that an added sense wins half of the doubtful cases.
EXAMPLE_BIAS, DEFINITION_BIAS = -0.02, 0.03


@dataclass
class Prototypes:
    """Vectors by inventory row: for added senses, and for the senses that they compete with."""

    added: dict[int, Floats] = field(default_factory=dict)
    biases: dict[int, float] = field(default_factory=dict)
    rivals: dict[int, Floats] = field(default_factory=dict)
    # Added senses that took the place of their word's own.
    replacing: set[int] = field(default_factory=set)
    # The mean and spread of token vectors, which share one large component.
    moments: Floats | None = None

    def fit_moments(self, network: OnnxNetwork, sample: Candidates) -> None:
        parts = network.run(network.calls(sample), OUTPUTS[2:])
        tokens = np.concatenate([vectors[_is_word(call)] for call, (vectors,) in parts])
        spread = tokens.std(0)
        self.moments = np.stack([tokens.mean(0), spread.clip(min=np.median(spread) / 2 + 1e-6)])

    def scores(self, network: OnnxNetwork, batch: Candidates, temperature: float) -> Floats:
        """Added senses take their share, and the network divides what is left."""
        wanted = np.unique(batch.owners[batch.rows >= network.n_rows])
        if not len(wanted):
            return network.scores(batch) / temperature
        scores, vectors = self.score_and_embed(network, batch, wanted)
        scores = scores / temperature
        for i, vector in zip(wanted, vectors, strict=True):
            first = batch.firsts[i]
            self._rescore(batch.flat[i].rows, vector, scores[first : first + batch.sizes[i]])
        return scores

    def score_and_embed(
        self, network: OnnxNetwork, batch: Candidates, wanted: np.ndarray
    ) -> tuple[Floats, list[Floats]]:
        """The network's scores, and a unit vector for each of the `wanted` targets, in order."""
        scores, vectors = [], []
        for call, (part, targets, tokens) in network.run(network.calls(batch), OUTPUTS):
            scores.append(part)
            first, last = wanted.searchsorted([call.targets.start, call.targets.stop])
            if first < last:
                starts = [batch.flat[i].start for i in wanted[first:last]]
                own = targets[wanted[first:last] - call.targets.start]
                vectors += list(self._embed(call, starts, own, tokens))
        return np.concatenate(scores), vectors

    def _embed(
        self, call: Call, starts: list[int], targets: Floats, tokens: Floats
    ) -> Iterator[Floats]:
        """Each target's own vector, beside that of the content words near it."""
        assert self.moments is not None
        mean, spread = self.moments
        content = np.flatnonzero([t.is_alpha and not t.is_stop for t in call.doc[call.tokens]])
        words = (tokens[content] - mean) / spread
        for start, target in zip(starts, targets, strict=True):
            weights = TOPIC_DECAY ** np.abs(content + call.tokens.start - start)
            halves = unit((target - mean) / spread), unit(weights @ words)
            yield unit(np.concatenate(halves)).astype(np.float32)

    def _rescore(self, rows: Sequence[int], vector: Floats, scores: Floats) -> None:
        is_added = np.array([row in self.added for row in rows])
        similarities = [self.added[r] @ vector + self.biases[r] for r in rows if r in self.added]
        scores[is_added] = SHARPNESS * np.array(similarities)
        if not is_added.all():
            nearest = max((self.rivals[r] @ vector for r in rows if r in self.rivals), default=0)
            others = scores[~is_added]
            scores[~is_added] = others - np.logaddexp.reduce(others) + SHARPNESS * nearest

    def to_dict(self) -> dict[str, Any]:
        by_row = {name: list(getattr(self, name).items()) for name in ("added", "biases", "rivals")}
        return {"by_row": by_row, "replacing": sorted(self.replacing), "moments": self.moments}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Prototypes":
        by_row = {name: dict(pairs) for name, pairs in saved["by_row"].items()}
        return cls(**by_row, replacing=set(saved["replacing"]), moments=saved["moments"])


def _is_word(call: Call) -> list[bool]:
    return [not (token.is_punct or token.is_space) for token in call.doc[call.tokens]]
