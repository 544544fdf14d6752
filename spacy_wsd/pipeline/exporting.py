"""From a trained `wsd_transformer` to a pipeline that runs on `wsd`."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import WSDError, require_extra
from ..files import pack
from ..models.candidates import Candidates
from ..models.prototypes import Prototypes
from ..models.shims import ModuleShim
from ..windows import WINDOW_BYTES, SpanGetter, piece_limit
from .exported import ExportedTagger
from .loading import blank_pipeline, sense_components
from .trainable import SenseClassifier

# The most probability that int8 may move, as a mean over targets.
TOLERANCE = 0.1


def export_pipeline(nlp: Language) -> tuple[Language, float]:
    """The exported pipeline, and how much probability it moves on a trial text."""
    require_extra("transformers", "spacy_transformers", "onnx", "onnxscript")
    from tokenizers import Tokenizer

    from ..models.onnx_export import export_networks

    component = _find_component(nlp)
    encoder = _find_encoder(nlp, component)
    tokenizer = Tokenizer.from_str(encoder.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(piece_limit(encoder.tokenizer))
    get_spans = encoder.attrs["get_spans"]
    max_bytes = get_spans.max_bytes if isinstance(get_spans, SpanGetter) else WINDOW_BYTES
    head = cast(ModuleShim, component.model.shims[0]).module
    files = {
        "cfg": pack({**component.cfg, "max_bytes": max_bytes, "n_rows": len(component.inventory)}),
        "inventory": component.inventory.to_bytes(),
        "prototypes": pack(Prototypes().to_dict()),
        "tokenizer.json": tokenizer.to_str().encode(),
    }
    exported = blank_pipeline(nlp.lang or "xx")
    exported.config["nlp"]["tokenizer"] = nlp.config["nlp"]["tokenizer"]
    exported.tokenizer = nlp.tokenizer
    config = {"export": "saved with this pipeline", "threshold": component.threshold}
    tagger = cast(ExportedTagger, exported.add_pipe("wsd", config=config))
    for network in export_networks(encoder.transformer, head):
        files["network.onnx"] = network
        tagger.from_files(lambda name: (files[name], name))
        difference = _difference(nlp, component, tagger, _trial_texts(component))
        if difference <= TOLERANCE:
            return exported, difference
    raise WSDError(
        f"The export moves {difference:.0%} of the probability, so this encoder does not "
        "survive int8. Use it through wsd_transformer, or teach another encoder with it."
    )


def _find_component(nlp: Language) -> SenseClassifier:
    for component in sense_components(nlp):
        if isinstance(component, SenseClassifier) and component.model.name == "sense_vectors":
            return component
    raise WSDError(f"Only wsd_transformer can be exported, and the pipeline has {nlp.pipe_names}.")


def _find_encoder(nlp: Language, component: SenseClassifier) -> Any:
    """The component's own encoder, or the one that it listens to."""
    listened_to = [
        pipe
        for _, pipe in nlp.pipeline
        if component.name in getattr(pipe, "listening_components", ())
    ]
    for pipe in [component, *listened_to]:
        for node in cast(Any, pipe).model.walk():
            if "get_spans" in node.attrs:
                return node
    raise WSDError(f"'{component.name}' has no spacy-transformers encoder to export.")


def _trial_texts(component: SenseClassifier) -> list[str]:
    """The inventory's own words in a row, which suits any language."""
    inventory = component.inventory
    words = [inventory.lemmas[rows[0]] for rows in inventory.words.values() if len(rows) > 1]
    words = words[:: 1 + len(words) // 300]
    return [" ".join(words[i : i + 10]) + "." for i in range(0, len(words), 10)]


def _difference(
    nlp: Language, component: SenseClassifier, tagger: ExportedTagger, texts: Sequence[str]
) -> float:
    docs: list[Doc] = list(nlp.pipe(texts))
    targets = [tagger.find_targets(doc) for doc in docs]
    batch = Candidates(component.inventory, docs, targets)
    moved = np.abs(component.probabilities(batch) - tagger.probabilities(batch)).sum() / 2
    return float(moved / max(int((batch.sizes > 1).sum()), 1))
