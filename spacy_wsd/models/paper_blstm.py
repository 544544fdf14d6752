"""The Thinc model around the paper's network. The defaults are its Table 2."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, cast

import numpy as np
import torch
from spacy.attrs import LOWER
from thinc.api import Model

from ..errors import WSDError, check_range
from .blstm import N_SPECIAL_WORDS, PADDING, UNKNOWN, CosineBLSTM, Reading
from .candidates import N_NO_SENSE, Candidates, Floats
from .contexts import gloss_words, look_up, read_contexts, static_vectors
from .shims import ModuleShim

SenseInit = Literal["random", "definitions", "contexts"]


def build_cosine_blstm(
    context: int = 15,
    embedding_width: int = 100,
    hidden_width: int = 50,
    embedding_dropout: float = 0.2,
    lstm_dropout: float = 0.5,
    hidden_dropout: float = 0.5,
    word_dropout: float = 0.2,
    dropword: bool = False,
    reading: Reading = "inward",
    pretrained: bool = True,
    sense_init: SenseInit = "random",
) -> Model[Candidates, Floats]:
    """pretrained: start from the pipeline's vectors, if it has any, and take their width."""
    sizes = {"context": context, "hidden_width": hidden_width}
    dropouts: dict[str, Any] = {
        "embedding_dropout": embedding_dropout,
        "lstm_dropout": lstm_dropout,
        "hidden_dropout": hidden_dropout,
        "word_dropout": word_dropout,
    }
    check_range(1, 10_000, embedding_width=embedding_width, **sizes)
    check_range(0, 0.99, **dropouts)
    network = partial(CosineBLSTM, reading=reading, dropword=dropword, **sizes, **dropouts)
    init = partial(
        _init, context=context, width=embedding_width, pretrained=pretrained, sense_init=sense_init
    )
    return Model("cosine_blstm", _forward, init=init, shims=[ModuleShim(network)])


def _forward(model: Model, batch: Candidates, is_train: bool) -> tuple[Floats, Callable[..., Any]]:
    shim = cast(ModuleShim, model.shims[0])
    network: CosineBLSTM = shim.module
    contexts = read_contexts(batch, network.context, plain_words=True)
    places = look_up(network.vocabulary.cpu().numpy().view(np.uint64), contexts.hashes)
    words = np.where(places < 0, UNKNOWN, places + N_SPECIAL_WORDS)
    words[0] = PADDING
    around = np.delete(contexts.places, network.context, axis=1)
    return shim.run_on_contexts(batch, around, [words], is_train)


def _init(
    model: Model,
    X: Candidates,
    Y: Floats,
    *,
    context: int,
    width: int,
    pretrained: bool,
    sense_init: SenseInit,
) -> None:
    vocab = X.docs[0].vocab
    pretrained = pretrained and vocab.vectors.size > 0
    if sense_init != "random" and not pretrained:
        raise WSDError(f"sense_init = {sense_init} needs word vectors. Set --paths.vectors.")
    contexts = read_contexts(X, context, plain_words=True)
    # A word beyond every training context is never updated, but its vector is still of use.
    hashes = np.unique(np.concatenate([doc.to_array(LOWER) for doc in X.docs])).astype(np.uint64)
    vectors = static_vectors(vocab, hashes)
    shim = cast(ModuleShim, model.shims[0])
    with shim.create(
        n_words=len(hashes),
        n_senses=len(X.inventory) + N_NO_SENSE,
        embedding_width=vectors.shape[1] if pretrained else width,
    ) as network:
        network.vocabulary[:] = torch.from_numpy(hashes.view(np.int64))
        if pretrained:
            _overwrite(network.words.weight[N_SPECIAL_WORDS:], vectors)
        if sense_init == "definitions":
            words = gloss_words(X.inventory, vocab)
            means = [static_vectors(vocab, w).sum(0) / max(len(w), 1) for w in words]
            _overwrite(network.senses.weight[:-N_NO_SENSE], np.stack(means))
        elif sense_init == "contexts":
            informative = np.delete(contexts.places, context, axis=1)[X.owners[X.right]]
            content = static_vectors(vocab, contexts.hashes) * contexts.is_content[:, None]
            sums = np.zeros(network.senses.weight.shape, dtype=np.float32)
            np.add.at(sums, X.rows[X.right], [content[row].sum(0) for row in informative])
            counts = np.zeros(len(sums), dtype=np.float32)
            np.add.at(counts, X.rows[X.right], contexts.is_content[informative].sum(1))
            _overwrite(network.senses.weight, sums / counts.clip(min=1)[:, None])


def _overwrite(weights: torch.Tensor, vectors: Floats) -> None:
    """Replace the rows for which there is a vector."""
    known = torch.from_numpy(vectors.any(1))
    weights[known] = torch.from_numpy(vectors)[known].to(weights)
