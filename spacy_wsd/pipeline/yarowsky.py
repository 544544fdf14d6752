"""`wsd_yarowsky`: a decision list, bootstrapped from a few seeds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotations import origin_of
from ..errors import WSDError, check_range
from ..files import File, pack, unpack
from ..inventory import Inventory
from ..models.candidates import Candidates, Floats
from ..models.yarowsky.collocations import SYNTAX_POSITIONS, Collocations
from ..models.yarowsky.discourse import UNLABELLED, follow_discourse
from ..models.yarowsky.rules import DEFAULT, DecisionList, Rule, format_rules, name_word, read_rules
from ..targets import Target, longest_first
from .base import SenseComponent
from .calibration import fit_binary_temperature
from .selection import Selection
from .supervision import supervise

DISCOURSE = "discourse"
# The candidate that won, the score, and the rank of the rule, which is None if no rule decided.
Decision = tuple[int, float, int | None]


class YarowskyTagger(SenseComponent, Pipe):
    """Tags each target by the strongest rule that matches its context."""

    how_to_train = "Train it with `spacy wsd bootstrap`, spacy_wsd.bootstrap or `spacy train`"

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        window: int = 50,
        discourse: bool = False,
        threshold: float = 0.0,
        selection: Selection | None = None,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        check_range(1, 1000, window=window)
        self.setup(vocab, name, threshold, selection or Selection(), scorer)
        self.window, self.discourse = window, discourse
        self.cfg: dict[str, Any] = {"lang": vocab.lang, "temperature": 1.0, "history": {}}
        self._rules: dict[int, list[tuple[int, Rule]]] = {}
        self._lists: dict[tuple[int, ...], DecisionList] = {}

    @property
    def history(self) -> dict[str, list[dict[str, int]]]:
        """For each word, every round's counts of rules, labelled and residual."""
        return dict(self.cfg["history"])

    def rules(self, word: str | None = None) -> list[Rule]:
        """The decision list of one word or of all, strongest first."""
        words = self.inventory.words.values() if word is None else [self.finder.lookup(word)]
        return [rule for rows in words for rule in self._list(tuple(rows)).rules]

    def explain(self, token: Token) -> Rule | None:
        """The rule that decided a token, or None if this component did not tag it."""
        origin = origin_of(token)
        if not origin or origin[0].fingerprint != self.inventory.fingerprint:
            return None
        found = self.find_targets(token.doc)
        target = next((t for t in found if t.start <= token.i < t.end), None)
        if target is None:
            return None
        targets = found if self.discourse else [target]
        sense, score, rank = self._decide(token.doc, targets)[targets.index(target)]
        decisions = self._list(target.rows)
        if rank is not None:
            return decisions.rules[rank]
        row, position = origin[1], DEFAULT if sense == UNLABELLED else DISCOURSE
        word, sense_id = name_word(self.inventory, row), self.inventory.ids[row]
        listed = (rule for rule in decisions.rules if rule[2:4] == (position, sense_id))
        return next(listed, Rule(word, round(score, 2), position, sense_id))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        senses: str | Path | None = None,
        texts: Any = (),
        vectors: str | Path | None = None,
        cautious: bool = True,
        stop_words: bool = False,
        min_precision: float = 0.9,
        smoothing: float = 0.1,
        max_rounds: int = 100,
        discourse: bool = False,
    ) -> None:
        """Bootstrap. Labelled targets are seeds, and all others are the residual.

        texts: more Docs of raw text, which are read once.
        """
        from ..models.yarowsky.bootstrap import Settings
        from .yarowsky_training import train

        settings = Settings(cautious, min_precision, smoothing, max_rounds, discourse)
        if nlp is None:
            raise WSDError(
                f"'{self.name}' needs its pipeline. Pass nlp=nlp, or use nlp.initialize."
            )
        inventory, rules, learner = train(
            nlp, self.name, get_examples, texts, senses, vectors, self.window, stop_words, settings
        )
        scores, agreed = map(np.concatenate, zip(([], []), *learner.trials, strict=True))
        self.cfg = {
            "lang": nlp.lang,
            "temperature": max(1.0, fit_binary_temperature(scores, agreed)),
            "history": {w: [r._asdict() for r in rounds] for w, rounds in learner.history.items()},
        }
        self._use_rules(inventory, rules)

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the probabilities' temperature on examples that were not trained on."""
        batch = supervise(examples, self.finder, abstains=False)
        pairs = zip(batch.docs, batch.targets, strict=True)
        decisions = [decision for doc, targets in pairs for decision in self._decide(doc, targets)]
        if decisions:
            senses, scores, _ = map(np.array, zip(*decisions, strict=True))
            agreed = batch.right[batch.firsts + senses]
            ruled = senses != UNLABELLED
            self.cfg["temperature"] = fit_binary_temperature(scores[ruled], agreed[ruled])

    def find_targets(self, doc: Doc) -> list[Target]:
        targets = super().find_targets(doc)
        if len(targets) < 2 or targets[0].given:
            return targets
        return [targets[i] for i in longest_first(targets)]

    def probabilities(self, batch: Candidates) -> Floats:
        probs: list[float] = []
        temperature = self.cfg["temperature"]
        for doc, targets in zip(batch.docs, batch.targets, strict=True):
            for target, (sense, score, _) in zip(targets, self._decide(doc, targets), strict=True):
                decisions = self._list(target.rows)
                if sense == UNLABELLED:
                    probs += decisions.default_probs
                else:
                    probs += decisions.probabilities(sense, score / temperature)
        return np.array(probs)

    def _decide(self, doc: Doc, targets: Sequence[Target]) -> list[Decision]:
        if not targets:
            return []
        collocations = Collocations(doc, self.window, syntax=self._uses_syntax)
        found: list[Decision] = []
        for start, end, rows, _ in targets:
            decisions = self._list(rows)
            rank = decisions.match(collocations.around(start, end))
            if rank is None:
                found.append((UNLABELLED, 0.0, None))
            else:
                found.append((decisions.senses[rank], decisions.rules[rank].score, rank))
        return list(_by_discourse(targets, found)) if self.discourse and len(found) > 1 else found

    def _list(self, rows: tuple[int, ...]) -> DecisionList:
        if rows not in self._lists:
            listed = sorted(
                (n, i, rule) for i, row in enumerate(rows) for n, rule in self._rules.get(row, ())
            )
            self._lists[rows] = DecisionList([(i, rule) for _, i, rule in listed], len(rows))
        return self._lists[rows]

    def _use_rules(self, inventory: Inventory, rules: Sequence[tuple[int, Rule]]) -> None:
        self._rules, self._lists = {}, {}
        for line, (row, rule) in enumerate(rules):  # The line breaks ties.
            self._rules.setdefault(row, []).append((line, rule))
        self._uses_syntax = any(rule.position in SYNTAX_POSITIONS for _, rule in rules)
        for rows in inventory.words.values():
            if rows[0] in self._rules:
                self._list(tuple(rows))
        self.use_inventory(inventory, self.cfg["lang"])

    def to_files(self) -> dict[str, bytes]:
        rules = (rule for _, rule in sorted(x for listed in self._rules.values() for x in listed))
        return {
            "cfg": pack(self.cfg),
            "inventory": self.inventory.to_bytes(),
            "rules.tsv": format_rules(rules),
        }

    def from_files(self, read: Callable[[str], tuple[bytes, str]]) -> None:
        self.cfg = unpack(*read("cfg"))
        inventory = Inventory.from_bytes(*read("inventory"))
        table, source = read("rules.tsv")
        self._use_rules(inventory, list(read_rules(File(source, table), inventory)))


def _by_discourse(targets: Sequence[Target], local: Sequence[Decision]) -> Iterator[Decision]:
    """Targets with the same candidates make one discourse."""
    numbers: dict[tuple[int, ...], int] = {}
    groups = np.array([numbers.setdefault(target.rows, len(numbers)) for target in targets])
    senses, scores = follow_discourse(
        groups, np.array([d[0] for d in local]), np.array([d[1] for d in local])
    )
    for decision, sense, score in zip(local, senses.tolist(), scores.tolist(), strict=True):
        yield decision if sense == decision[0] else (sense, score, None)
