"""A decision list, and the table in which a person reads and edits it."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from typing import NamedTuple

from spacy.strings import get_string_id

from ...errors import InputError, WSDError
from ...files import File
from ...inventory import Inventory
from ...inventory.words import join_word, split_word, word_key
from ...tables import as_text, from_text, read_table
from .collocations import POSITIONS, Key

DEFAULT = "default"
MAX_SCORE = 50


class Rule(NamedTuple):
    """If `collocation` stands at `position`, `word` has `sense`, with log odds of `score`."""

    word: str
    score: float
    position: str
    sense: str
    collocation: str = ""


class DecisionList:
    """The rules for one set of candidates. The strongest that matches decides alone."""

    def __init__(self, rules: Iterable[tuple[int, Rule]], n_senses: int) -> None:
        """rules: each with the place of its sense among the candidates."""
        ranked = sorted(rules, key=lambda pair: (pair[1].position == DEFAULT, -pair[1].score))
        self.senses = [sense for sense, _ in ranked]
        self.rules = [rule for _, rule in ranked]
        self._ranks: dict[str, dict[Key, int]] = {}
        self._default_rank = sum(rule.position != DEFAULT for rule in self.rules)
        shares = [1e-6] * n_senses
        for rank, (sense, rule) in enumerate(ranked):
            if rule.position == DEFAULT:
                shares[sense] = sigmoid(rule.score)
            else:
                parts = tuple(map(get_string_id, rule.collocation.split()))
                key = parts[0] if len(parts) == 1 else (parts[0], parts[1])
                self._ranks.setdefault(rule.position, {}).setdefault(key, rank)
        self.default_probs = [share / sum(shares) for share in shares]

    def match(self, collocations: Iterable[tuple[str, Sequence[Key]]]) -> int | None:
        """The rank of the strongest rule that matches, or None if the default decides."""
        best = missing = self._default_rank
        unmatched = repeat(missing)
        for position, keys in collocations:
            if keys and (ranks := self._ranks.get(position)):
                best = min(best, min(map(ranks.get, keys, unmatched)))
        return None if best == missing else best

    def probabilities(self, sense: int, score: float) -> list[float]:
        """The other senses share the remaining doubt as they share the default."""
        confidence = sigmoid(score)
        others = sum(p for i, p in enumerate(self.default_probs) if i != sense)
        probs = [(1 - confidence) * p / others if others else 0.0 for p in self.default_probs]
        probs[sense] = confidence
        return probs


def sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(-x))


def format_rules(rules: Iterable[Rule]) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(Rule._fields)
    for word, score, position, sense, collocation in rules:
        writer.writerow([as_text(word), score, position, as_text(sense), as_text(collocation)])
    return table.getvalue().encode()


def read_rules(file: File, inventory: Inventory) -> Iterator[tuple[int, Rule]]:
    """Each rule, with the inventory row of its sense."""
    find_sense = cache(partial(_find_sense, inventory))
    for number, cells in read_table(file, Rule._fields):
        word, score, position, sense, text = (cells.get(name, "").strip() for name in Rule._fields)
        if word.startswith("#"):
            continue
        try:
            row, word, sense = find_sense(from_text(word), from_text(sense))
            position = position.lower()
            collocation = _collocation(position, from_text(text))
            yield row, Rule(word, _score(position, score), position, sense, collocation)
        except WSDError as error:
            raise InputError.at(file.name, number, str(error)) from None


def name_word(inventory: Inventory, row: int) -> str:
    return join_word(inventory.lemmas[row], inventory.pos[row])


def _find_sense(inventory: Inventory, word: str, sense: str) -> tuple[int, str, str]:
    lemma, pos = split_word(word)
    if not (rows := inventory.rows(word_key(lemma), pos)):
        raise WSDError(f"the model has no word '{word}'. Separate the cells as the header does.")
    if (row := inventory.find(sense, rows)) is None:
        raise WSDError(f"'{word}' has no sense '{sense}'. Use {[inventory.ids[r] for r in rows]}.")
    return row, name_word(inventory, row), inventory.ids[row]


def _collocation(position: str, text: str) -> str:
    if position != DEFAULT and position not in POSITIONS:
        raise WSDError(f"unknown position '{position}'. Use {', '.join(POSITIONS)} or {DEFAULT}.")
    kinds, parts = POSITIONS.get(position, ""), text.split()
    if len(parts) != len(kinds):
        raise WSDError(f"'{position}' takes {len(kinds)} token(s), not '{text}'.")
    return " ".join([x.lower() if kind == "w" else x for kind, x in zip(kinds, parts, strict=True)])


def _score(position: str, text: str) -> float:
    try:
        score = float(text.replace(",", "."))
    except ValueError:
        score = math.nan
    lowest = -MAX_SCORE if position == DEFAULT else 0
    if not lowest < score <= MAX_SCORE:
        raise WSDError(f"the score '{text}' must be a number above {lowest}, up to {MAX_SCORE}.")
    return score
