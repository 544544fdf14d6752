"""The Thinc model behind `wsd_transformer`: token vectors, then the sense head."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, reduce_mean
from thinc.layers.chain import forward as chain_forward

from ..errors import WSDError, check_range, require_extra
from ..inventory import Inventory
from ..windows import WINDOW_BYTES, create_span_getter
from .candidates import N_NO_SENSE, NO_EXPRESSION, NO_SENSE, Candidates, Floats, Ints
from .definitions import describe_concepts, embed
from .letter_case import letter_cases
from .sense_head import N_CATEGORIES, N_RANKS, SenseHead
from .shims import ModuleShim

DEFINITION_WIDTH = 256
TARGETS_PER_HEAD_CALL = 8192


def build_encoder(
    name: str, max_bytes: int = WINDOW_BYTES, frozen_layers: int | None = 0, dropout: float = 0.1
) -> Model[list[Doc], list[Floats]]:
    """spacy-transformers' Tok2VecTransformer, with windows that lose no token.

    name: any Hugging Face encoder, by name or folder.
    max_bytes: the size of a window.
    frozen_layers: the embeddings and this many layers are not trained. None trains everything.
    """
    require_extra("transformers", "spacy_transformers")
    from spacy_transformers.architectures import transformer_tok2vec_v3

    from .encoder_shim import EncoderShim

    tok2vec = transformer_tok2vec_v3(name, create_span_getter(max_bytes), {}, reduce_mean())
    wrapper = next(node for node in tok2vec.walk() if node.shims)
    wrapper.shims[0] = EncoderShim(wrapper.shims[0]._hfmodel, frozen_layers, dropout)
    return Model(tok2vec.name, _read, init=tok2vec.init, dims={"nO": None}, layers=tok2vec.layers)


def _read(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable[..., Any]]:
    """What the layers compute, without their Python loops over tokens or their padding."""
    encoder: Any = model.layers[0].layers[0]
    if not encoder.tokenizer.is_fast:  # It gives no offsets.
        return chain_forward(model, docs, is_train)
    shim, max_bytes = encoder.layers[0].shims[0], encoder.attrs["get_spans"].max_bytes
    return cast(tuple[Any, Callable[..., Any]], shim.read(docs, max_bytes, is_train))


def build_sense_vectors(
    tok2vec: Model,
    definition_encoder: str,
    width: int = 128,
    head_rate_factor: float = 20.0,
    cache: Path | None = None,
) -> Model[Candidates, Floats]:
    """Score spacy-transformers token vectors against sense vectors built from definitions.

    definition_encoder: the Hugging Face model that embeds each definition, once.
    head_rate_factor: how much faster the new layers learn than the encoder.
    cache: a folder that keeps the embedded definitions between runs.
    """
    check_range(1, 10_000, width=width)
    return Model(
        "sense_vectors",
        _forward,
        init=partial(_init, definition_encoder=definition_encoder, cache=cache),
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[ModuleShim(partial(SenseHead, width=width), head_rate_factor)],
    )


def _forward(model: Model, batch: Candidates, is_train: bool) -> tuple[Floats, Callable[..., Any]]:
    vectors, backprop_vectors = model.layers[0](list(batch.docs), is_train)
    tokens = model.ops.xp.concatenate([v for v in vectors if len(v)])
    if any(node.name.endswith("listener") for node in model.walk()) and not tokens.any():
        raise WSDError("The transformer that this component listens to did not run. Enable it.")
    cases = np.concatenate([letter_cases(doc) for doc in batch.docs])[batch.spans[:, 0]]
    shim = cast(ModuleShim, model.shims[0])

    def score(targets: slice, candidates: slice) -> tuple[Floats, Callable[..., Any]]:
        owners, rows = batch.owners[candidates] - targets.start, batch.rows[candidates]
        arrays = tokens, batch.spans[targets], cases[targets], owners, rows
        return shim.run(arrays, is_train, backprop_input=True)

    if not is_train:
        scores = [score(*part)[0] for part in batch.parts(TARGETS_PER_HEAD_CALL)]
        return np.concatenate(scores), lambda d_scores: None
    all_scores, backprop_head = score(slice(0, None), slice(0, None))

    def backprop(d_scores: Floats) -> None:
        ends = np.cumsum([len(v) for v in vectors])[:-1].tolist()
        backprop_vectors(model.ops.xp.split(backprop_head(d_scores), ends))

    return all_scores, backprop


def _init(
    model: Model, X: Candidates, Y: Floats, *, definition_encoder: str, cache: Path | None
) -> None:
    tok2vec, inventory = model.layers[0], X.inventory
    tok2vec.initialize(X=list(X.docs[:2]))
    token_width = next(n.get_dim("nO") for n in tok2vec.walk() if n.has_dim("nO"))
    embeddings = embed(describe_concepts(inventory), definition_encoder, cache and Path(cache))
    definitions, axes = _principal_components(torch.from_numpy(embeddings).float())
    slots = _slots(inventory, X.rows[(Y >= 0.5) & (X.rows >= 0)])
    shim = cast(ModuleShim, model.shims[0])
    with shim.create(
        token_width=token_width,
        definition_width=definitions.shape[1],
        n_rows=len(inventory),
        n_concepts=inventory.n_concepts,
        n_slots=int(slots.max()) + 1,
    ) as head:
        concepts = np.append(inventory.concepts, inventory.n_concepts + np.arange(N_NO_SENSE))
        neighbours = _neighbour_means(inventory, definitions)
        head.features[:-N_NO_SENSE] = torch.cat([definitions, neighbours], dim=1)
        head.categories[:] = torch.from_numpy(_categories(inventory))
        head.slots[:] = torch.from_numpy(slots)
        head.concepts[:] = torch.from_numpy(concepts)
        head.ranks[:-N_NO_SENSE] = torch.from_numpy(inventory.ranks()).clamp(max=N_RANKS - 1)
        head.capitalised[:-N_NO_SENSE] = torch.tensor([x[:1].isupper() for x in inventory.lemmas])
        if token_width == len(axes):
            # If one encoder reads both, contexts start out near the definitions that fit them.
            shared = min(axes.shape[1], head.scorer.query.out_features)
            head.scorer.query.weight[:shared] = 0.5 * axes.T[:shared]


def _principal_components(embeddings: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    centred = embeddings - embeddings.mean(0)
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :DEFINITION_WIDTH]
    reduced = centred @ axes
    return reduced / reduced.square().mean().sqrt().clamp(min=1e-6), axes


def _neighbour_means(inventory: Inventory, definitions: torch.Tensor) -> torch.Tensor:
    if not inventory.synsets or not len(inventory.synsets.related):
        return torch.zeros_like(definitions)
    sources, neighbours = torch.tensor(inventory.synsets.related).long().T
    firsts = torch.searchsorted(sources.contiguous(), torch.arange(len(definitions)))
    return torch.nn.functional.embedding_bag(neighbours.contiguous(), definitions, firsts)


def _slots(inventory: Inventory, seen_rows: Ints) -> Ints:
    """For each concept, where its own offset and its parent's are kept. Slot 0 is zero."""
    seen = [*np.unique(inventory.concepts[seen_rows]), NO_EXPRESSION, NO_SENSE]
    slots = np.zeros((inventory.n_concepts + N_NO_SENSE, 2), dtype=np.int64)
    slots[seen, 0] = np.arange(1, len(seen) + 1)
    if inventory.synsets:
        children, parents = inventory.synsets.hypernyms.T
        slots[children, 1] = slots[parents, 0]
    return slots


def _categories(inventory: Inventory) -> Ints:
    """Each concept's supersense or part of speech, as a number. 0 is no sense."""
    names = inventory.synsets.supersenses if inventory.synsets else []
    firsts = inventory.concepts.searchsorted(np.arange(inventory.n_concepts))
    labels = [(names and names[c]) or inventory.pos[row] for c, row in enumerate(firsts)]
    numbers = np.unique(labels, return_inverse=True)[1] % (N_CATEGORIES - 1) + 1
    return np.append(numbers, [0] * N_NO_SENSE)
