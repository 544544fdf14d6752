"""Steps 3a to 3d, on a sparse matrix of contexts by collocations."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...errors import check_range
from ..candidates import Floats, Ints
from .discourse import UNLABELLED, follow_discourse

Scores = NDArray[np.float64]

FIRST_RULES, GROWTH = 5, 1.25
# With this many labelled contexts, a collocation seen once is more often noise than a clue.
PLENTY = 1000


@dataclass
class Settings:
    """Cautious admission follows Collins and Singer (1999)."""

    cautious: bool = True
    min_precision: float = 0.9
    smoothing: float = 0.1
    max_rounds: int = 100
    discourse: bool = False

    def __post_init__(self) -> None:
        check_range(0.5, 0.9999, min_precision=self.min_precision)
        check_range(0.001, 10, smoothing=self.smoothing)
        check_range(0, 10_000, max_rounds=self.max_rounds)


class Round(NamedTuple):
    rules: int
    labelled: int
    residual: int


class RankedRules(NamedTuple):
    """Columns of the matrix with their senses, strongest first."""

    columns: Ints
    senses: Ints
    scores: Scores
    counts: Floats  # With each sense: (rules, senses)

    @property
    def support(self) -> Floats:
        return self.counts[np.arange(len(self.senses)), self.senses]

    def select(self, kept: NDArray[np.bool_] | Ints) -> "RankedRules":
        return RankedRules(*(array[kept] for array in self))  # type: ignore[arg-type]


def sense_sizes(labels: Ints, n_senses: int) -> Ints:
    return np.bincount(labels[labels != UNLABELLED], minlength=n_senses)


def rank_rules(
    contexts: csr_array,
    labels: Ints,
    n_senses: int,
    smoothing: float,
    leanings: Floats | float = 0.5,
) -> RankedRules:
    """Step 3a: log((count with the sense + a) / (count with any other + a)), where positive.

    leanings: how to share the 2a between the two sides, for each collocation and sense.
    """
    counts = contexts.T @ (labels[:, None] == np.arange(n_senses)).astype(np.float32)
    others = counts.sum(1, keepdims=True) - counts
    odds = (counts + 2 * smoothing * leanings) / (others + 2 * smoothing * (1 - leanings))
    columns = np.flatnonzero(odds.max(1, initial=0) > 1.01)
    senses = odds[columns].argmax(1)
    scores = np.log(odds[columns, senses], dtype=np.float64)
    rules = RankedRules(columns, senses, scores, counts[columns])
    return rules.select(np.argsort(-scores, kind="stable"))


def apply_rules(contexts: csr_array, rules: RankedRules) -> tuple[Ints, Scores]:
    """Step 3b: each context's sense and score under its strongest rule."""
    ranks = np.full(contexts.shape[1], len(rules.columns), dtype=np.int32)
    ranks[rules.columns] = np.arange(len(rules.columns))
    found = np.append(ranks[contexts.indices], np.int32(len(rules.columns)))
    best = np.minimum.reduceat(found, contexts.indptr[:-1])
    best[np.diff(contexts.indptr) == 0] = len(rules.columns)
    return np.append(rules.senses, UNLABELLED)[best], np.append(rules.scores, 0.0)[best]


def bootstrap(
    contexts: csr_array, seeds: Ints, documents: Ints, n_senses: int, settings: Settings
) -> tuple[Ints, list[Round]]:
    """Relabel every context each round, seeds included, until the residual is stable."""
    labels, earlier, quota = seeds, seeds, float(FIRST_RULES)
    history = [_count(0, seeds)]
    # A sense with more seeds is likely commoner, and needs more rules.
    sizes = sense_sizes(seeds, n_senses)
    weights = np.sqrt(sizes / max(sizes.mean(), 1e-9))
    min_score = np.log(settings.min_precision / (1 - settings.min_precision))
    for _ in range(settings.max_rounds if history[0].residual else 0):
        rules = rank_rules(contexts, labels, n_senses, settings.smoothing)
        rules = rules.select(rules.scores >= min_score)
        admitted = rules
        if settings.cautious:
            rules = _distinctive(rules, labels, np.exp(min_score))
            admitted = _commonest(rules, quota * weights)
        found, scores = apply_rules(contexts, admitted)
        found = np.where(found == UNLABELLED, seeds, found)
        if settings.discourse:
            found, _ = follow_discourse(documents, found, scores)
        history.append(_count(len(admitted.columns), found))
        # A few contexts can swing between two senses for ever.
        stable = min((found != labels).mean(), (found != earlier).mean()) <= 1e-4
        earlier, labels = labels, found
        if stable and len(admitted.columns) == len(rules.columns):
            break
        quota = quota * GROWTH + FIRST_RULES
    return labels, history


def final_rules(
    contexts: csr_array, labels: Ints, leanings: Floats, settings: Settings
) -> RankedRules:
    rules = rank_rules(contexts, labels, leanings.shape[1], settings.smoothing, leanings)
    sizes = sense_sizes(labels, leanings.shape[1])
    if settings.cautious:
        return rules.select((rules.support > 1) | (sizes[rules.senses] < PLENTY))
    return rules


def held_out_trial(
    contexts: csr_array, labels: Ints, leanings: Floats, settings: Settings
) -> tuple[Scores, NDArray[np.bool_]]:
    """The score of each decision on labelled contexts left out of training, and if it agreed."""
    held_out = (np.arange(len(labels)) % 4 == 0) & (labels != UNLABELLED)
    rules = final_rules(contexts, np.where(held_out, UNLABELLED, labels), leanings, settings)
    found, scores = apply_rules(contexts[held_out], rules)
    return scores[found != UNLABELLED], (found == labels[held_out])[found != UNLABELLED]


def _distinctive(rules: RankedRules, labels: Ints, ratio: float) -> RankedRules:
    """Beside a rare sense any collocation looks precise, so compare rates as well as counts."""
    sizes = sense_sizes(labels, rules.counts.shape[1]).clip(min=1)
    rivals = np.where(rules.senses[:, None] == np.arange(len(sizes)), 0, rules.counts / sizes)
    return rules.select(rules.support / sizes[rules.senses] >= ratio * rivals.max(1))


def _commonest(rules: RankedRules, quotas: Scores) -> RankedRules:
    """Admit only each sense's best attested rules, so that no sense runs ahead."""
    order = np.lexsort((-rules.support, rules.senses))
    senses = rules.senses[order]
    kept = np.zeros(len(order), dtype=bool)
    kept[order] = np.arange(len(order)) - senses.searchsorted(senses) < quotas[senses]
    return rules.select(kept)


def _count(rules: int, labels: Ints) -> Round:
    residual = int((labels == UNLABELLED).sum())
    return Round(rules, len(labels) - residual, residual)
