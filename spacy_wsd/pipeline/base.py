"""What all components share: the inventory, finding targets, writing senses and saving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotations import register_extensions, register_inventory, write_sense
from ..batching import batches
from ..errors import InputError, WSDError, check_range
from ..files import pack, unpack
from ..inventory import Inventory, Sense
from ..inventory.sense import find_sense
from ..models.candidates import Candidates, Floats
from ..msgpack_plugins import remember_msgpack_plugins
from ..targets import Target, TargetFinder, longest_first
from ..threads import make_fork_safe
from .selection import Selection

Prediction = tuple[Candidates, Floats]


class SenseComponent:
    """Mixed into a spaCy pipe. A component adds `probabilities` and the files that it saves."""

    name: str
    vocab: Vocab
    how_to_train: str
    # Docs are tagged together until they hold this many tokens.
    batch_tokens = 20_000

    def setup(
        self,
        vocab: Vocab,
        name: str,
        threshold: float,
        selection: Selection,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        check_range(0, 1, threshold=threshold)
        self.vocab, self.name, self.scorer = vocab, name, scorer
        self.threshold, self.selection = threshold, selection
        self._finder: TargetFinder | None = None
        self._prepare_process()

    def _prepare_process(self) -> None:
        register_extensions()
        remember_msgpack_plugins()
        make_fork_safe()
        if self._finder:
            register_inventory(self._finder.inventory)

    def __reduce__(self) -> tuple[Any, ...]:
        cython_state = {
            key: getattr(self, key, None) for key in ("vocab", "model", "name", "cfg", "scorer")
        }
        return _restore, (type(self), {**cython_state, **vars(self)})

    def probabilities(self, batch: Candidates) -> Floats:
        """How likely each candidate is, among those of its target."""
        raise NotImplementedError

    def to_files(self) -> dict[str, bytes]:
        raise NotImplementedError

    def from_files(self, read: Callable[[str], tuple[bytes, str]]) -> None:
        """Restore `to_files`, given a function from a name to its bytes and their source."""
        raise NotImplementedError

    def is_ready(self) -> bool:
        return self._finder is not None

    @property
    def finder(self) -> TargetFinder:
        if not self.is_ready() or self._finder is None:
            raise WSDError(
                f"The component '{self.name}' is not trained. {self.how_to_train}, or source it "
                f"from a trained pipeline: nlp.add_pipe('{self.name}', source=spacy.load(PATH))."
            )
        return self._finder

    @property
    def inventory(self) -> Inventory:
        return self.finder.inventory

    def use_inventory(self, inventory: Inventory, lang: str, *, use_tagger: bool = True) -> None:
        self._finder = TargetFinder(inventory, lang, use_tagger=use_tagger)
        register_inventory(inventory)

    def senses(self, word: str) -> list[Sense]:
        """The senses that a word may have, in any inflection, commonest first."""
        return [Sense(self.inventory, row) for row in self.finder.lookup(word)]

    def sense(self, name: str, word: str | None = None) -> Sense:
        """A sense by its id, its synset's id or its synset's name."""
        return find_sense(self.inventory, name, word)

    def find_targets(self, doc: Doc) -> list[Target]:
        return self.selection.targets(doc, self.finder)

    def predict(self, docs: Iterable[Doc]) -> Prediction:
        docs = list(docs)
        batch = Candidates(self.inventory, docs, [self.find_targets(doc) for doc in docs])
        return batch, self.probabilities(batch)

    def set_annotations(self, docs: Iterable[Doc], prediction: Prediction) -> None:
        batch, array = prediction
        probs: list[float] = array.tolist()
        first = 0
        for doc, targets in zip(docs, batch.targets, strict=True):
            accepted, weights = [], []
            for target in targets:
                last = first + len(target.rows)
                if target.rows[-1] >= 0 or probs[last - 1] < 0.5:  # Else: no sense at all.
                    accepted.append(target)
                    weights.append(probs[first : last - (target.rows[-1] < 0)])
                first = last
            if accepted:
                self._write(doc, accepted, weights)

    def _write(self, doc: Doc, targets: Sequence[Target], weights: Sequence[list[float]]) -> None:
        inventory = self.inventory
        ids, fingerprint = inventory.ids, inventory.fingerprint
        for i in range(len(targets)) if targets[0].given else longest_first(targets):
            start, end, rows, given = targets[i]
            total = sum(weights[i])
            order = sorted(range(len(weights[i])), key=weights[i].__getitem__, reverse=True)
            best = rows[order[0]]
            if not (given or self.selection.allows(inventory, best)):
                continue
            probs = {ids[rows[j]]: weights[i][j] / total for j in order}
            if len(probs) < len(order):  # Two words that share this form also share an id.
                probs = _merge((ids[rows[j]], weights[i][j] / total) for j in order)
                best = next(rows[j] for j in order if ids[rows[j]] == next(iter(probs)))
            sense = ids[best] if probs[ids[best]] >= self.threshold else None
            offsets = [doc[j].idx for j in range(start, end)]
            write_sense(doc, offsets, sense, probs, f"{fingerprint}:{best}")

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]), doc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in batches(stream, batch_size, self.batch_tokens, len):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)  # type: ignore[attr-defined]
            else:
                yield from docs

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, **kwargs) if self.scorer else {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return pack({"files": self.to_files() if self.is_ready() else {}})

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if files := unpack(bytes_data, self.name)["files"]:
            self.from_files(lambda name: (files[name], f"{self.name}/{name}"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        files = self.to_files() if self.is_ready() else {}
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in {**files, "contents": pack({"files": list(files)})}.items():
            Path(path, name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        def read(name: str) -> tuple[bytes, str]:
            file = Path(path, name)
            if not file.is_file():
                raise InputError.at(file, None, "this is missing. Copy or install the model again.")
            return file.read_bytes(), str(file)

        if unpack(*read("contents"))["files"]:
            self.from_files(read)
        return self


def _merge(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    sums: dict[str, float] = {}
    for sense, prob in pairs:
        sums[sense] = sums.get(sense, 0.0) + prob
    return dict(sorted(sums.items(), key=lambda item: -item[1]))


def _restore(cls: type[SenseComponent], state: dict[str, Any]) -> SenseComponent:
    component = cls.__new__(cls)
    for name, value in state.items():
        setattr(component, name, value)
    component._prepare_process()
    return component
