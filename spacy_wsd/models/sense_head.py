"""Scores a target's vector against sense vectors that are built from definitions."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .candidates import N_NO_SENSE
from .precision import autocast

N_CASES = 4
N_RANKS = 8
N_CATEGORIES = 64


class SenseScorer(nn.Module):
    """score(target, sense) = query(target, its letter case) . vector(sense) + bias(sense)"""

    def __init__(self, *, token_width: int, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(token_width, width)
        # Most encoders ignore case, which is what tells "Turkey" from "turkey".
        self.case_vectors = nn.Parameter(torch.zeros(N_CASES, width))
        self.case_bias = nn.Parameter(torch.zeros(N_CASES))

    def forward(
        self,
        targets: Tensor,  # (targets, token_width)
        cases: Tensor,  # (targets,)
        owners: Tensor,  # (candidates,)
        vectors: Tensor,  # (candidates, width)
        biases: Tensor,  # (candidates,)
        capitalised: Tensor,  # (candidates,)
    ) -> Tensor:
        queries = self.query(functional.layer_norm(targets, (self.query.in_features,)))
        queries = (queries + self.case_vectors[cases]) * 4 / self.query.out_features**0.5
        by_case = 4 * self.case_bias[cases][owners] * capitalised
        return (functional.embedding(owners, queries) * vectors).sum(-1) + biases + by_case


class SenseHead(nn.Module):
    """vector(sense) = network(definition, neighbours' definitions) + offset + parent's offset

    Only senses seen in training have an offset. The others rely on their definitions alone.
    Tables by row and by concept end with the two ways to have no sense.
    """

    # By concept: embeddings of its definition and its neighbours', its category and offsets.
    features: Tensor
    categories: Tensor
    slots: Tensor
    # By row: its concept, its place among its word's senses, and whether it is a name.
    concepts: Tensor
    ranks: Tensor
    capitalised: Tensor

    def __init__(
        self,
        *,
        width: int,
        token_width: int,
        definition_width: int,
        n_rows: int,
        n_concepts: int,
        n_slots: int,
    ) -> None:
        super().__init__()
        n_rows, n_concepts = n_rows + N_NO_SENSE, n_concepts + N_NO_SENSE
        self.register_buffer("features", torch.zeros(n_concepts, 2 * definition_width).half())
        self.register_buffer("categories", torch.zeros(n_concepts, dtype=torch.long))
        self.register_buffer("slots", torch.zeros(n_concepts, 2, dtype=torch.long))
        self.register_buffer("concepts", torch.zeros(n_rows, dtype=torch.long))
        self.register_buffer("ranks", torch.zeros(n_rows, dtype=torch.long))
        self.register_buffer("capitalised", torch.zeros(n_rows, dtype=torch.bool))
        self.scorer = SenseScorer(token_width=token_width, width=width)
        self.direct = nn.Linear(2 * definition_width, width, bias=False)
        self.hidden = nn.Linear(2 * definition_width, 2 * definition_width)
        self.output = nn.Linear(2 * definition_width, width, bias=False)
        self.category_vectors = nn.Embedding(N_CATEGORIES, 2 * definition_width)
        self.offsets = nn.Embedding(n_slots, width, padding_idx=0)
        self.row_bias = nn.Parameter(torch.zeros(n_rows))
        self.rank_bias = nn.Parameter(-torch.arange(N_RANKS).clamp(min=1).log() / 4)
        with torch.no_grad():
            nn.init.eye_(self.direct.weight).mul_(0.25)
            self.output.weight.mul_(0.1)
            self.category_vectors.weight.mul_(0.3)
            self.offsets.weight.zero_()

    def sense_vectors(self, concepts: Tensor) -> Tensor:
        features = self.features[concepts].float()
        with autocast(features.device, self.training):
            hidden = self.hidden(features) + self.category_vectors(self.categories[concepts])
            vectors = self.direct(features) + self.output(functional.gelu(hidden))
        return torch.as_tensor(vectors.float() + self.offsets(self.slots[concepts]).sum(1))

    def biases(self, rows: Tensor) -> Tensor:
        return 4 * (self.row_bias[rows] + self.rank_bias[self.ranks[rows]])

    def forward(
        self, tokens: Tensor, spans: Tensor, cases: Tensor, owners: Tensor, rows: Tensor
    ) -> Tensor:
        """(tokens, token_width), (targets, 2), (targets,), (candidates,) twice -> (candidates,)"""
        lengths = spans[:, 1] - spans[:, 0]
        firsts = lengths.cumsum(0) - lengths
        members = (spans[:, 0] - firsts).repeat_interleave(lengths)
        members = members + torch.arange(len(members), device=members.device)
        targets = functional.embedding_bag(members, tokens, firsts, mode="mean")
        concepts, places = self.concepts[rows].unique(return_inverse=True)
        vectors = functional.embedding(places, self.sense_vectors(concepts))
        scores: Tensor = self.scorer(
            targets, cases, owners, vectors, self.biases(rows), self.capitalised[rows]
        )
        return scores
