"""The paper's BLSTM with better sense vectors, and a wide bag of words beside it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .blstm import ContextReader, pairwise_products

NEAR = 2
N_POOLS = 2 * NEAR + 1 + 4
N_CENTROIDS = 3
# Offsets from the target of the words in each exact-match feature.
COLLOCATIONS = [
    (-2, -2),
    (-1, -1),
    (0, 0),
    (1, 1),
    (2, 2),
    (-2, -1),
    (-1, 0),
    (-1, 1),
    (0, 1),
    (1, 2),
]
# A sense's centroid is shrunk towards its word's, as if by this many examples.
CENTROID_PRIOR = 3.0


class SimilarityBLSTM(nn.Module):
    """score = BLSTM(similarities) + learned vectors . pooled context + collocations + bias

    The BLSTM is shared by all words, and reads each nearby word's similarity to four fixed
    vectors of the sense: its definition, and the centroids of its topics and of its left and
    right neighbours in training. Given learned vectors instead, it memorises the corpus.
    """

    # To centre and whiten word vectors.
    mean: Tensor
    projection: Tensor
    # The commonest words, which get learned vectors when there are no static ones.
    vocabulary: Tensor
    # By row. Slot 0 stands for every sense that training never showed.
    definitions: Tensor
    slots: Tensor
    # By slot: how many examples, their contexts' sum, and the mean context of the sense's word.
    counts: Tensor
    sums: Tensor
    word_means: Tensor
    pooling: Tensor

    def __init__(
        self,
        *,
        n_rows: int,
        n_slots: int,
        n_words: int,
        n_buckets: int,
        vector_width: int,
        learned_width: int,
        context: int,
        wide_context: int,
        hidden_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.context, self.wide_context, self.dropout = context, wide_context, dropout
        self.register_buffer("mean", torch.zeros(vector_width))
        self.register_buffer("projection", torch.eye(vector_width))
        self.register_buffer("vocabulary", torch.zeros(n_words, dtype=torch.long))
        self.register_buffer("definitions", torch.zeros(n_rows, vector_width).half())
        self.register_buffer("slots", torch.zeros(n_rows, dtype=torch.long))
        self.register_buffer("counts", torch.zeros(n_slots))
        self.register_buffer("sums", torch.zeros(n_slots, N_CENTROIDS, vector_width))
        self.register_buffer("word_means", torch.zeros(n_slots, N_CENTROIDS, vector_width))
        self.register_buffer("pooling", _pooling_weights(wide_context), persistent=False)
        self.words = nn.Parameter(torch.randn(1 + n_words, learned_width) * 0.05, n_words > 0)
        self.senses = nn.Embedding(n_slots, N_POOLS * (vector_width + learned_width), padding_idx=0)
        self.definition_weights = nn.Parameter(torch.full((N_POOLS,), 0.3))
        self.collocations = nn.Parameter(torch.zeros(n_buckets))
        self.bias = nn.Parameter(torch.zeros(n_rows))
        self.reader = ContextReader(
            steps=context + 1, features=1 + N_CENTROIDS, width=hidden_width, reading="inward"
        )
        self.classifier = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(2 * hidden_width, hidden_width),
            nn.ReLU(),
            nn.Linear(hidden_width, 1),
        )
        nn.init.zeros_(self.senses.weight)

    def whiten(self, vectors: Tensor) -> Tensor:
        whitened = functional.normalize((vectors - self.mean) @ self.projection, dim=-1)
        return whitened * vectors.any(-1, keepdim=True)

    def pool(self, table: Tensor, is_content: Tensor, places: Tensor) -> Tensor:
        """(words, width), (words,), (targets, positions) -> (targets, N_POOLS, width)"""
        embedded = functional.embedding(places, table)
        topics = (self.pooling[-2:] * is_content[places][:, None]) @ embedded
        return torch.cat(
            [self.pooling[:-2] @ embedded, 2 * functional.normalize(topics, dim=-1)], 1
        )

    @staticmethod
    def centroid_parts(pooled: Tensor) -> Tensor:
        """The left, right and widest pools: (targets, N_CENTROIDS, width)"""
        return torch.stack([pooled[:, -4], pooled[:, -3], pooled[:, -1] / 2], dim=1)

    def forward(
        self,
        vectors: Tensor,  # (words, vector_width); word 0 is padding
        word_ids: Tensor,  # (words,) in `vocabulary`, from 1
        hashes: Tensor,  # (words,)
        is_content: Tensor,  # (words,)
        places: Tensor,  # (targets, 2 * wide_context + 1) among the words
        owners: Tensor,  # (candidates,)
        rows: Tensor,  # (candidates,)
        right: Tensor | None = None,  # (candidates,) when training
    ) -> Tensor:
        static = self.whiten(vectors)
        slots, middle = self.slots[rows], self.wide_context
        counts, sums = self.counts[slots, None, None], self.sums[slots]
        if right is not None:
            # Leave each example out of its own centroid, as a new example will be.
            own = (right & (slots > 0))[:, None, None].float()
            sums = sums - own * self.centroid_parts(self.pool(static, is_content, places))[owners]
            counts = (counts - own).clamp(min=0)
        if self.training:
            kept = torch.rand_like(places.float()) >= self.dropout
            kept[:, middle] = True
            places = places * kept
        centroids = 4 * (sums - counts * self.word_means[slots]) / (counts + CENTROID_PRIOR)
        definitions = self.definitions[rows].float()[:, None]

        near = functional.embedding(
            places[:, middle - self.context : middle + self.context + 1], static
        )
        similarities = 3 * pairwise_products(near, torch.cat([definitions, centroids], 1), owners)
        states = self.reader(similarities[:, : self.context + 1], similarities[:, self.context :])

        learned = self.words[word_ids] * (hashes != 0)[:, None]
        pooled = self.pool(torch.cat([static, learned], dim=1), is_content, places)
        by_pool = pairwise_products(pooled[..., : static.shape[1]], definitions, owners)[..., 0]
        pooled = functional.dropout(pooled.flatten(1), self.dropout / 2, self.training)
        bag = (functional.embedding(owners, pooled) * self.senses(slots)).sum(1)

        scores = self.classifier(states)[:, 0] + 1.2 * bag
        scores = scores + 3 * ((by_pool * self.definition_weights).sum(1) + self.bias[rows])
        return scores + self._collocations(hashes[places], is_content[places], owners, rows)

    def _collocations(
        self, words: Tensor, is_content: Tensor, owners: Tensor, rows: Tensor
    ) -> Tensor:
        """A hashed weight for each pair of a sense and an exact word or word pair."""
        firsts, seconds = (words.new_tensor(COLLOCATIONS) + self.wide_context).T
        kinds = torch.arange(len(COLLOCATIONS), device=words.device)
        local = (
            (words[:, firsts] >> 24) * (2 * kinds + 3) + (words[:, seconds] >> 32) + 7919 * kinds
        )
        present = (words[:, firsts] != 0) & (words[:, seconds] != 0)
        weights = torch.cat([0.7 * present, 0.35 * is_content * (self.pooling[-1] > 0)], dim=1)
        features = torch.cat([local, words >> 8], dim=1)[owners] + 2654435761 * rows[:, None]
        buckets = features & (len(self.collocations) - 1)
        found = self.collocations.index_select(0, buckets.flatten()).view(buckets.shape)
        return (found * weights[owners]).sum(1)


def _pooling_weights(size: int) -> Tensor:
    """Single positions, each side with a fast decay, then two topics with slow ones."""
    offsets = torch.arange(-size, size + 1)
    singles = [(offsets == offset).float() for offset in range(-NEAR, NEAR + 1)]
    sides = [side * 0.7 ** offsets.abs() for side in (offsets < 0, offsets > 0)]
    topics = [(offsets != 0) * decay ** offsets.abs() for decay in (0.85, 0.98)]
    return functional.normalize(torch.stack([*singles, *sides, *topics]))
