"""From contexts and seeds to the rules of every word."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.vocab import Vocab
from tqdm import tqdm

from ...errors import WSDError
from ...inventory.words import word_key
from ...targets import Target, TargetFinder
from ..candidates import Ints
from .bootstrap import (
    RankedRules,
    Round,
    Settings,
    bootstrap,
    final_rules,
    held_out_trial,
    sense_sizes,
)
from .collocations import Collocations
from .discourse import UNLABELLED
from .rules import DEFAULT, Rule, name_word
from .vector_space import VectorSpace
from .word_contexts import ContentWords, WordContexts, match_clues

logger = logging.getLogger("spacy")

# The score of a clue word that the text never showed: that of a collocation seen once.
UNSEEN_CLUE_SCORE = 2.4


class Learner:
    """Collects contexts from a stream of Docs, and then bootstraps each word."""

    def __init__(self, nlp: Language, finder: TargetFinder, window: int, stop_words: bool) -> None:
        self.history: dict[str, list[Round]] = {}
        # Held-out decisions, for calibration: their scores, and whether they were right.
        self.trials: list[tuple[np.ndarray, np.ndarray]] = []
        self._nlp, self._finder, self._window = nlp, finder, window
        self._inventory = finder.inventory
        self._content = ContentWords(nlp.vocab, stop_words)
        self._contexts: dict[str, WordContexts] = defaultdict(partial(WordContexts, self._content))
        self._documents = 0

    def add(self, doc: Doc, targets: Sequence[tuple[Target, int | None]]) -> None:
        """Keep the contexts of one document's targets, each with its inventory row if known."""
        if not targets:
            return
        collocations = Collocations(doc, self._window)
        self._documents += 1
        for target, row in targets:
            key = word_key(self._inventory.lemmas[target.rows[0] if row is None else row])
            label = UNLABELLED if row is None else self._inventory.words[key].index(row)
            self._contexts[key].add(collocations.around(*target[:2]), label, self._documents)

    def learn(self, settings: Settings, vectors: Vocab | None) -> list[tuple[int, Rule]]:
        if not self._contexts:
            some = ", ".join(list(self._inventory.words)[:5])
            raise WSDError(f"The text holds none of the words ({some}). Give text that uses them.")
        rules: list[tuple[int, Rule]] = []
        words = self._inventory.words
        progress = tqdm(words, desc="Bootstrapping", unit="word", leave=False, disable=None)
        for key in progress:
            if key not in self._contexts and not self._inventory.synsets:
                message = "'%s' is not in the text, so it has only its clue words and a default."
                logger.warning(message, key)
            rules += self._learn_word(key, settings, vectors)
        return rules

    def _learn_word(
        self, key: str, settings: Settings, vectors: Vocab | None
    ) -> Iterator[tuple[int, Rule]]:
        rows = self._inventory.words[key]
        if len(rows) < 2:
            return
        learned: list[tuple[int, Rule]] = []
        # One imagined context each, which leaves ties to the earlier sense.
        sizes = 1 / np.arange(1, len(rows) + 1) ** 0.1
        if contexts := self._contexts.pop(key, None):
            labels, ranked = self._bootstrap(key, contexts, settings, vectors)
            learned += self._spell_out(rows, ranked, contexts)
            sizes += sense_sizes(labels, len(rows))
        taken = {rule.collocation for _, rule in learned if rule.position == "window"}
        learned += [
            self._rule(row, UNSEEN_CLUE_SCORE, "window", seed.lower())
            for row in rows
            for seed in self._inventory.gloss(row).seeds
            if len(seed.split()) == 1 and seed.lower() not in taken
        ]
        yield from sorted(learned, key=lambda pair: -pair[1].score)
        if learned or not self._inventory.synsets:
            for sense in np.argsort(-sizes, kind="stable"):
                odds = sizes[sense] / (sizes.sum() - sizes[sense])
                yield self._rule(rows[sense], float(np.log(odds)), DEFAULT, "")

    def _bootstrap(
        self, key: str, contexts: WordContexts, settings: Settings, vectors: Vocab | None
    ) -> tuple[Ints, RankedRules]:
        rows, matrix, seeds = self._inventory.words[key], contexts.matrix(), contexts.labels
        space = VectorSpace(matrix, contexts.collocations, vectors) if vectors is not None else None
        if (seeds == UNLABELLED).any():
            seeds = self._seed(key, contexts, matrix, space)
        labels, self.history[key] = bootstrap(
            matrix, seeds, contexts.documents, len(rows), settings
        )
        for sense in np.setdiff1d(seeds[seeds != UNLABELLED], labels):
            labels = np.where(seeds == sense, sense, labels)
            message = (
                "The sense '%s' of '%s' died out, and keeps only its seeds. "
                "Give it more seeds, or text that uses it."
            )
            logger.warning(message, self._inventory.ids[rows[sense]], key)
        leanings = np.full((1, len(rows)), 0.5, dtype=np.float32)
        if space:
            leanings = space.leanings(labels, len(rows))
        self.trials.append(held_out_trial(matrix, labels, leanings, settings))
        return labels, final_rules(matrix, labels, leanings, settings)

    def _spell_out(
        self, rows: Sequence[int], ranked: RankedRules, contexts: WordContexts
    ) -> Iterator[tuple[int, Rule]]:
        for column, sense, score in zip(*(array.tolist() for array in ranked[:3]), strict=True):
            position, hashes = contexts.collocations[column]
            parts = hashes if isinstance(hashes, tuple) else (hashes,)
            text = " ".join(self._nlp.vocab[part].text for part in parts)
            if len(text.split()) == len(parts):  # The table cannot hold an empty or spaced token.
                yield self._rule(rows[sense], score, position, text)

    def _rule(self, row: int, score: float, position: str, text: str) -> tuple[int, Rule]:
        word, sense = name_word(self._inventory, row), self._inventory.ids[row]
        return row, Rule(word, round(score, 2), position, sense, text)

    def _seed(
        self, key: str, contexts: WordContexts, matrix: csr_array, space: VectorSpace | None
    ) -> Ints:
        """Labelled examples come first, then clue words, and definitions where both fail."""
        rows, given = self._inventory.words[key], contexts.labels
        glosses = [self._inventory.gloss(row) for row in rows]
        columns = defaultdict(list)
        for word, column in contexts.window_words().items():
            for base, _ in self._finder.readings(self._nlp.vocab.strings[word]):
                columns[base].append(column)

        def match(clues: list[list[list[str]]]) -> Ints:
            resolved = [[[columns[word_key(w)] for w in clue] for clue in sense] for sense in clues]
            return np.where(given == UNLABELLED, match_clues(matrix, resolved), given)

        clues = [[w for seed in g.seeds if (w := self._words(seed, key))] for g in glosses]
        labels = match(clues)
        defining = [set(self._words(" ".join([g.definition, *g.synonyms]), key)) for g in glosses]
        uses = Counter(word for words in defining for word in words)
        if lacking := set(range(len(rows))) - set(labels.tolist()):
            for sense in lacking:
                clues[sense] += [[word] for word in sorted(defining[sense]) if uses[word] == 1]
            labels = match(clues)
        if space:
            hashes = [[get_string_id(word) for clue in sense for word in clue] for sense in clues]
            labels = space.grow(labels, hashes)
        self._check_seeds(key, labels, has_examples=bool((given != UNLABELLED).any()))
        return labels

    def _check_seeds(self, key: str, labels: Ints, *, has_examples: bool) -> None:
        rows, seeded = self._inventory.words[key], set(labels.tolist())
        missing = [
            self._inventory.ids[row] for sense, row in enumerate(rows) if sense not in seeded
        ]
        message = (
            f"No seed of '{key}' matched for {', '.join(map(repr, missing))}. Add an example, or "
            f"clue words that the text uses within {self._window} words of '{key}'."
        )
        if len(rows) - len(missing) < 2 and not has_examples:
            raise WSDError(message)
        if missing:
            logger.warning(message)

    def _words(self, text: str, key: str) -> list[str]:
        """The content words of a clue or a definition, other than the word itself."""
        tokens = (t for t in self._nlp.make_doc(text) if self._content[t.lower] and not t.is_space)
        return [t.lower_ for t in tokens if key not in dict(self._finder.readings(t.text))]
