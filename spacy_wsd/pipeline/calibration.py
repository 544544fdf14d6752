"""Making probabilities usable as confidence, without changing any winner."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model

from ..models.candidates import Candidates, Floats

_TEMPERATURES = np.geomspace(1 / 8, 8, 121)


def fit_temperature(batch: Candidates, scores: Floats) -> float:
    """The divisor of the scores that makes the right senses likeliest."""
    return _likeliest(lambda t: np.bincount(batch.owners, batch.softmax(scores / t) * batch.right))


def fit_binary_temperature(log_odds: Floats, agreed: Floats) -> float:
    """The same for decisions that were made at some log odds, and were right or wrong."""
    return _likeliest(lambda t: 1 / (1 + np.exp(np.where(agreed, -log_odds, log_odds) / t)))


def _likeliest(likelihoods: Callable[[float], np.ndarray]) -> float:
    def loss(temperature: float) -> float:
        # The prior keeps a handful of easy examples from making the model certain.
        return float(-np.log(likelihoods(temperature) + 1e-9).sum() + np.log(temperature) ** 2)

    return float(min(_TEMPERATURES, key=loss))


def create_calibration(
    corpus: Callable[[Language], Iterable[Example]], source: Path | None = None
) -> Callable[[Language], Language]:
    """A `before_to_disk` callback that calibrates on development data.

    source: a pipeline to take the temperature from instead, when `corpus` is trained on.
    """

    def calibrate(nlp: Language) -> Language:
        for name, component in nlp.pipeline:
            if not hasattr(component, "calibrate"):
                continue
            if source:
                earlier = load_model(source, exclude=["vocab"]).get_pipe(name)
                component.cfg["temperature"] = earlier.cfg["temperature"]  # type: ignore[attr-defined]
            else:
                examples = list(corpus(nlp))
                upstream = nlp.pipe_names[: nlp.pipe_names.index(name)]
                disable = [other for other in nlp.pipe_names if other not in upstream]
                docs = nlp.pipe((example.x for example in examples), disable=disable)
                component.calibrate(Example(x, eg.y) for x, eg in zip(docs, examples, strict=True))
        return nlp

    return calibrate
