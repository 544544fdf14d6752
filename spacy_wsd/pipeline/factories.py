"""The component factories.

spaCy imports this module whenever it builds any pipeline, so each factory imports its own
component, and only when it is called.
"""

from collections.abc import Callable
from typing import Any, Literal

from spacy.language import Language
from spacy.pipeline import Pipe
from thinc.api import Model

from .selection import Selection

Scorer = Callable[..., dict[str, Any]]

SHARED_DEFAULTS: dict[str, Any] = {
    "threshold": 0.0,
    "words": None,
    "pos": None,
    "within": None,
    "scorer": {"@scorers": "spacy_wsd.scorer.v1"},
}
BLSTM = {"@architectures": "spacy_wsd.SimilarityBLSTM.v1"}
TRANSFORMER = {
    "@architectures": "spacy_wsd.SenseVectors.v1",
    "definition_encoder": "sentence-transformers/all-MiniLM-L6-v2",
    "tok2vec": {
        "@architectures": "spacy_wsd.Encoder.v1",
        "name": "sentence-transformers/all-MiniLM-L6-v2",
    },
}


def _factory(name: str, **defaults: Any) -> Callable[..., Any]:
    return Language.factory(
        name,
        assigns=["token._.sense", "token._.sense_probs"],
        default_config={**SHARED_DEFAULTS, **defaults},
        default_score_weights={"wsd_f": 1.0, "wsd_p": 0.0, "wsd_r": 0.0},
    )


@_factory("wsd_blstm", model=BLSTM, loss="softmax")
@_factory("wsd_transformer", model=TRANSFORMER, loss="softmax")
def make_classifier(
    nlp: Language,
    name: str,
    model: Model,
    loss: Literal["softmax", "mse"],
    threshold: float,
    words: list[str] | None,
    pos: list[str] | None,
    within: str | None,
    scorer: Scorer | None,
) -> Pipe:
    from .trainable import SenseClassifier

    selection = Selection(words, pos, within)
    return SenseClassifier(
        nlp.vocab, model, name, loss=loss, threshold=threshold, selection=selection, scorer=scorer
    )


@_factory("wsd_yarowsky", window=50, discourse=False)
def make_yarowsky(
    nlp: Language,
    name: str,
    window: int,
    discourse: bool,
    threshold: float,
    words: list[str] | None,
    pos: list[str] | None,
    within: str | None,
    scorer: Scorer | None,
) -> Pipe:
    from .yarowsky import YarowskyTagger

    return YarowskyTagger(
        nlp.vocab,
        name,
        window=window,
        discourse=discourse,
        threshold=threshold,
        selection=Selection(words, pos, within),
        scorer=scorer,
    )


@_factory("wsd", export=None)
def make_exported(
    nlp: Language,
    name: str,
    export: str | None,
    threshold: float,
    words: list[str] | None,
    pos: list[str] | None,
    within: str | None,
    scorer: Scorer | None,
) -> Pipe:
    from .exported import ExportedTagger

    selection = Selection(words, pos, within)
    return ExportedTagger(
        nlp.vocab, name, export=export, threshold=threshold, selection=selection, scorer=scorer
    )
