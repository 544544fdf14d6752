"""Senses that a user adds without training: the nearest prototype in the encoder's space."""

from collections.abc import Sequence

import numpy as np

from .candidates import Candidates, Floats
from .contexts import unit
from .onnx_network import OUTPUTS, OnnxNetwork

# How much the surrounding words count beside the target's own vector, and how fast they fade.
TOPIC_WEIGHT, TOPIC_DECAY = 1.0, 0.98
SHARPNESS = 30.0


def score_and_embed(
    network: OnnxNetwork, batch: Candidates, wanted: Sequence[int]
) -> tuple[Floats, Floats]:
    """The network's scores, and a unit vector for each of the `wanted` targets, in order."""
    scores, vectors = [], []
    places = np.asarray(wanted, dtype=np.int64)
    for window, (part, targets, tokens) in network.run(batch, OUTPUTS):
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
