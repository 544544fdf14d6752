"""The pipe behind `wsd_blstm` and `wsd_transformer`, which differ only in their model."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..annotations import is_complete
from ..corpus.teacher import teacher_abstains
from ..errors import WSDError
from ..files import pack, reading_saved, unpack
from ..inventory import Inventory
from ..models.candidates import Candidates, Floats, with_no_sense
from ..targets import Target
from .base import SenseComponent
from .calibration import fit_temperature
from .selection import Selection
from .supervision import learn_inventory, report_unknown_labels, supervise

Loss = Literal["softmax", "mse"]


class SenseClassifier(SenseComponent, TrainablePipe):
    """Learns from labelled examples to score each candidate sense of a target."""

    how_to_train = "Train it with `spacy train` or nlp.initialize(get_examples)"

    def __init__(
        self,
        vocab: Vocab,
        model: Model[Candidates, Floats],
        name: str,
        *,
        loss: Loss = "softmax",
        threshold: float = 0.0,
        selection: Selection | None = None,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        self.setup(vocab, name, threshold, selection or Selection(), scorer)
        self.model = model
        self.loss = loss
        # `abstains`: the corpus showed which words have no sense, so the model can say so.
        self.cfg: dict[str, Any] = {"lang": vocab.lang, "abstains": False, "temperature": 1.0}
        self._unknown_labels: set[str] | None = set()

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        senses: str | Path | None = None,
    ) -> None:
        """senses: a senses file, a dictionary or a wordnet. By default, the corpus's labels."""
        examples = list(get_examples())
        references = [example.y for example in examples]
        lang = (nlp.lang if nlp else self.vocab.lang) or ""
        abstains = any(is_complete(doc) or teacher_abstains(doc) for doc in references)
        self.cfg = {"lang": lang, "abstains": abstains, "temperature": 1.0}
        self.use_inventory(learn_inventory(references, senses, lang), lang, use_tagger=not abstains)
        self._unknown_labels = None  # The whole corpus has been checked.
        try:
            batch = supervise(examples, self.finder, abstains=abstains)
            if not batch.flat:
                raise WSDError(
                    f"'{self.name}' has no labelled example of a word with two senses. Make a "
                    "corpus with `spacy wsd convert`, and read it with spacy_wsd.Corpus.v1."
                )
            self.model.initialize(X=batch, Y=batch.truths)
        except Exception:
            self._finder = None
            raise

    def find_targets(self, doc: Doc) -> list[Target]:
        targets = super().find_targets(doc)
        return list(map(with_no_sense, targets)) if self.cfg["abstains"] else targets

    def probabilities(self, batch: Candidates) -> Floats:
        return batch.softmax(self._scores(batch) / self.cfg["temperature"])

    def _scores(self, batch: Candidates) -> Floats:
        busy = [i for i, targets in enumerate(batch.targets) if targets]
        if not busy:
            return np.zeros(0, dtype=np.float32)
        if len(busy) < len(batch.docs):
            docs, targets = [batch.docs[i] for i in busy], [batch.targets[i] for i in busy]
            batch = Candidates(batch.inventory, docs, targets)
        return self.model.predict(batch)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Dropout is a setting of the architecture, so `drop` is not used."""
        examples = list(examples)
        validate_examples(examples, "SenseClassifier.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if self._unknown_labels is not None:
            report_unknown_labels(examples, self.finder, self._unknown_labels)
        batch = supervise(examples, self.finder, abstains=self.cfg["abstains"])
        if batch.flat:
            scores, backprop = self.model.begin_update(batch)
            loss, gradient = LOSSES[self.loss](batch, scores)
            backprop(gradient.astype(np.float32))
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the probabilities' temperature on examples that were not trained on."""
        batch = supervise(examples, self.finder, abstains=False)
        parts = (
            Candidates(batch.inventory, batch.docs[i : i + 64], batch.targets[i : i + 64])
            for i in range(0, len(batch.docs), 64)
        )
        if batch.flat:
            scores = np.concatenate([self._scores(part) for part in parts])
            self.cfg["temperature"] = fit_temperature(batch, scores)

    def to_files(self) -> dict[str, bytes]:
        return {
            "cfg": pack(self.cfg),
            "inventory": self.inventory.to_bytes(),
            "model": self.model.to_bytes(),
        }

    def from_files(self, read: Callable[[str], tuple[bytes, str]]) -> None:
        self.cfg = unpack(*read("cfg"))
        weights, source = read("model")
        with reading_saved(source):
            self.model.from_bytes(weights)
        inventory = Inventory.from_bytes(*read("inventory"))
        self.use_inventory(inventory, self.cfg["lang"], use_tagger=not self.cfg["abstains"])


def _softmax_loss(batch: Candidates, scores: Floats) -> tuple[float, Floats]:
    probs, truths = batch.softmax(scores), batch.truths
    loss = -(truths * np.log(probs + 1e-12)).sum() / truths.sum()
    return float(loss), (probs * batch.totals(truths) - truths) / truths.sum()


def _squared_error(batch: Candidates, scores: Floats) -> tuple[float, Floats]:
    outputs = (1 + np.tanh(scores / 2)) / 2  # The sigmoid, without overflow.
    errors = outputs - batch.right
    return float((errors**2).mean()), 2 * errors * outputs * (1 - outputs) / len(errors)


LOSSES = {"softmax": _softmax_loss, "mse": _squared_error}
