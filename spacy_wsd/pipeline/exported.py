"""`wsd`: an exported `wsd_transformer` on ONNX Runtime, by default the built-in English one."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any

from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import get_lang_class
from spacy.vocab import Vocab

from ..annotations import lazy_components
from ..errors import InputError, WSDError
from ..files import BUILT_IN, pack, unpack
from ..inventory import Inventory
from ..models.candidates import Candidates, Floats, with_no_sense
from ..models.onnx_network import OnnxNetwork
from ..models.prototypes import Prototypes
from ..targets import Target
from .base import SenseComponent
from .own_senses import add_senses, claim_targets
from .selection import Selection

_loading = Lock()


class ExportedTagger(SenseComponent, Pipe):
    """Ready to use. It reads its files on first use, unless a saved pipeline supplies them."""

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        export: str | Path | None = None,
        threshold: float = 0.0,
        selection: Selection | None = None,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        if export is None:
            _check_language("en", vocab)
        self.setup(vocab, name, threshold, selection or Selection(), scorer)
        self.export = export
        self._prototypes = Prototypes()
        self.cfg: dict[str, Any] = {}

    def _prepare_process(self) -> None:
        super()._prepare_process()
        lazy_components.add(self)

    def is_ready(self) -> bool:
        if self._finder is None:
            with _loading:
                if self._finder is None:
                    self.from_disk(self._folder())
        return True

    def _folder(self) -> Path:
        if self.export is None:
            return BUILT_IN
        for folder in (Path(self.export, "wsd"), Path(self.export)):
            if (folder / "network.onnx").is_file():
                return folder
        raise InputError.at(self.export, None, "no export here. Make one with `spacy wsd export`.")

    def add_senses(self, path: str | Path, replace: bool = False) -> None:
        """Add the senses in a senses file, to compete with a word's own or to `replace` them."""
        inventory, lang = self.inventory, self.cfg["lang"]
        nlp = get_lang_class(lang)(self.vocab)
        inventory, self._prototypes = add_senses(
            path, replace, inventory, self._prototypes, self.network, nlp
        )
        self.use_inventory(inventory, lang, use_tagger=not self.cfg["abstains"])

    def find_targets(self, doc: Doc) -> list[Target]:
        targets = super().find_targets(doc)
        if self._prototypes.replacing:
            targets = claim_targets(
                targets, self.inventory, self._prototypes.replacing, self.network.n_rows
            )
        if targets and targets[0].given:
            return sorted(targets, key=lambda target: target.start)
        if not self.cfg["abstains"]:
            return targets
        # A word that has only a user's senses always gets one.
        n_rows = self.network.n_rows
        return [with_no_sense(t) if min(t.rows) < n_rows else t for t in targets]

    def probabilities(self, batch: Candidates) -> Floats:
        return batch.softmax(self._prototypes.scores(self.network, batch, self.cfg["temperature"]))

    def to_files(self) -> dict[str, bytes]:
        return {
            "cfg": pack(self.cfg),
            "inventory": self.inventory.to_bytes(),
            "prototypes": pack(self._prototypes.to_dict()),
            "network.onnx": self.network.graph[0],
            "tokenizer.json": self.network.tokenizer[0],
        }

    def from_files(self, read: Callable[[str], tuple[bytes, str]]) -> None:
        cfg = unpack(*read("cfg"))
        _check_language(cfg["lang"], self.vocab)
        inventory = Inventory.from_bytes(*read("inventory"))
        self.network = OnnxNetwork(
            read("network.onnx"), read("tokenizer.json"), cfg["max_bytes"], cfg["n_rows"]
        )
        self._prototypes = Prototypes.from_dict(unpack(*read("prototypes")))
        self.cfg = cfg
        self.use_inventory(inventory, cfg["lang"], use_tagger=not cfg["abstains"])


def _check_language(lang: str, vocab: Vocab) -> None:
    if vocab.lang != lang:
        raise WSDError(
            f"This model is for the language '{lang}', and the pipeline is for '{vocab.lang}'. "
            "Only English is built in. For another language, train wsd_yarowsky, wsd_blstm or "
            "wsd_transformer."
        )
