"""The Thinc model around `SimilarityBLSTM`, which `wsd_blstm` builds by default."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import WSDError, check_range
from .candidates import N_NO_SENSE, Candidates, Floats
from .contexts import Contexts, Hashes, gloss_words, look_up, read_contexts, static_vectors
from .shims import ModuleShim
from .similarity_blstm import NEAR, SimilarityBLSTM

# Without static vectors: random ones that only tell words apart, and a few learned ones.
RANDOM_WIDTH, LEARNED_WIDTH, LEARNED_WORDS = 64, 32, 2000
TARGETS_PER_STEP = 2000


def build_similarity_blstm(
    context: int = 5, wide_context: int = 60, hidden_width: int = 16, dropout: float = 0.15
) -> Model[Candidates, Floats]:
    """context, wide_context: the words on each side that the BLSTM and the bag read."""
    check_range(NEAR, 1000, wide_context=wide_context)
    check_range(1, wide_context, context=context)
    check_range(1, 10_000, hidden_width=hidden_width)
    check_range(0, 0.99, dropout=dropout)
    sizes = {"context": context, "wide_context": wide_context, "hidden_width": hidden_width}
    network = partial(SimilarityBLSTM, dropout=dropout, **sizes)
    init = partial(_init, wide_context=wide_context)
    return Model("similarity_blstm", _forward, init=init, shims=[ModuleShim(network)])


def _forward(model: Model, batch: Candidates, is_train: bool) -> tuple[Floats, Callable[..., Any]]:
    shim = cast(ModuleShim, model.shims[0])
    network: SimilarityBLSTM = shim.module
    hashes, is_content, places = read_contexts(batch, network.wide_context)
    vectors = _word_vectors(network, batch.docs[0].vocab, hashes)
    word_ids = look_up(network.vocabulary.cpu().numpy().view(np.uint64), hashes) + 1
    words = (vectors, word_ids, hashes.view(np.int64), is_content)
    return shim.run_on_contexts(batch, places, words, is_train, batch.right)


def _word_vectors(network: SimilarityBLSTM, vocab: Vocab, hashes: Hashes) -> Floats:
    if len(network.vocabulary):
        bits = np.unpackbits(hashes.view(np.uint8)).reshape(-1, RANDOM_WIDTH)
        return np.asarray((bits - 0.5) * (hashes > 0)[:, None], dtype=np.float32)
    if vocab.vectors.shape[1] != len(network.mean):
        raise WSDError(
            f"This component was trained on {len(network.mean)}-wide word vectors, which the "
            "pipeline lacks. Set nlp.vocab.vectors to those of the pipeline that it came from."
        )
    return static_vectors(vocab, hashes)


def _init(model: Model, X: Candidates, Y: Floats, *, wide_context: int) -> None:
    vocab, inventory = X.docs[0].vocab, X.inventory
    contexts = read_contexts(X, wide_context)
    counts = np.bincount(contexts.places.ravel(), minlength=len(contexts.hashes))
    has_vectors = vocab.vectors.size > 0
    commonest = np.argsort(-counts, kind="stable")[: 0 if has_vectors else LEARNED_WORDS]
    seen = np.unique(X.rows[X.right])
    shim = cast(ModuleShim, model.shims[0])
    with shim.create(
        n_rows=len(inventory) + N_NO_SENSE,
        n_slots=len(seen) + 1,
        n_words=len(commonest),
        n_buckets=2 ** int(np.clip(np.log2(8 * len(Y)), 14, 22)),
        vector_width=vocab.vectors.shape[1] if has_vectors else RANDOM_WIDTH,
        learned_width=0 if has_vectors else LEARNED_WIDTH,
    ) as network:
        network.vocabulary[:] = torch.from_numpy(np.sort(contexts.hashes[commonest]).view(np.int64))
        network.slots[seen] = torch.arange(1, len(seen) + 1)
        # Until examples say otherwise, a word's nth sense is 1/n as likely as its first.
        network.bias[:-N_NO_SENSE] = -torch.from_numpy(inventory.ranks()).log() / 3
        vectors = torch.from_numpy(_word_vectors(network, vocab, contexts.hashes))
        if has_vectors:
            _fit_whitening(network, vectors, torch.from_numpy(counts).sqrt() * vectors.any(1))
        _embed_definitions(network, vocab, gloss_words(inventory, vocab))
        _fit_centroids(network, X, contexts, network.whiten(vectors))


def _fit_whitening(network: SimilarityBLSTM, vectors: torch.Tensor, weights: torch.Tensor) -> None:
    """Even out the directions in which the corpus's words vary."""
    if (n_words := int(weights.count_nonzero())) < 2:
        return
    weights = (weights / weights.sum())[:, None]
    network.mean[:] = (weights * vectors).sum(0)
    centred = vectors - network.mean
    variances, axes = torch.linalg.eigh((weights * centred).T @ centred)
    # A small vocabulary says little about those directions.
    variances = variances.clamp(min=0) + variances.mean() * len(variances) / n_words + 1e-9
    network.projection[:] = axes * variances**-0.375


def _embed_definitions(network: SimilarityBLSTM, vocab: Vocab, words: list[Hashes]) -> None:
    hashes, places = np.unique(np.concatenate(words), return_inverse=True)
    if len(hashes):
        table = network.whiten(torch.from_numpy(_word_vectors(network, vocab, hashes)))
        firsts = torch.tensor([0, *map(len, words[:-1])]).cumsum(0)
        means = torch.nn.functional.embedding_bag(torch.from_numpy(places), table, firsts)
        network.definitions[:-N_NO_SENSE] = torch.nn.functional.normalize(means)


def _fit_centroids(
    network: SimilarityBLSTM,
    batch: Candidates,
    contexts: Contexts,
    table: torch.Tensor,
) -> None:
    is_content, slots = torch.from_numpy(contexts.is_content), network.slots[batch.rows]
    offered = torch.zeros_like(network.counts)
    for targets, candidates in batch.parts(TARGETS_PER_STEP):
        pooled = network.pool(table, is_content, torch.from_numpy(contexts.places[targets]))
        parts = network.centroid_parts(pooled)[batch.owners[candidates] - targets.start]
        right, part_slots = torch.from_numpy(batch.right[candidates]), slots[candidates]
        network.sums.index_add_(0, part_slots[right], parts[right])
        network.counts.index_add_(0, part_slots, right.float())
        network.word_means.index_add_(0, part_slots, parts)
        offered.index_add_(0, part_slots, torch.ones(len(parts)))
    network.word_means /= offered.clamp(min=1)[:, None, None]
