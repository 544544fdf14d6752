"""Adding a user's senses to an exported model, and giving them their targets."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import covering_span
from ..errors import InputError
from ..inventory import Inventory, Sense
from ..inventory.senses_file import read_senses
from ..models.candidates import Candidates, Floats
from ..models.onnx_network import OnnxNetwork
from ..models.prototypes import DEFINITION_BIAS, EXAMPLE_BIAS, Prototypes
from ..targets import Target, TargetFinder

SAMPLE_SIZE = 150

Use = tuple[Doc, Target]


def add_senses(
    path: str | Path,
    replace: bool,
    inventory: Inventory,
    prototypes: Prototypes,
    network: OnnxNetwork,
    nlp: Language,
) -> tuple[Inventory, Prototypes]:
    """A new inventory and prototypes. The old ones are untouched, so a bad file harms nothing."""
    entries = read_senses(path)
    extended = inventory.extended(entries, replace)
    finder = TargetFinder(extended, nlp.lang or "")
    added = range(len(inventory), len(extended))
    prototypes = deepcopy(prototypes)
    if prototypes.moments is None:
        sample = range(0, network.n_rows, 1 + network.n_rows // SAMPLE_SIZE)
        prototypes.fit_moments(
            network, _batch(extended, [_outline(nlp, extended, r) for r in sample])
        )

    def embed(uses: Sequence[Use]) -> Floats:
        _, vectors = prototypes.score_and_embed(
            network, _batch(extended, uses), np.arange(len(uses))
        )
        return np.asarray(np.mean(vectors, axis=0))

    for row, entry in zip(added, entries, strict=True):
        uses = list(_uses(nlp, finder, row))
        if not uses and len(finder.lookup(entry.lemma)) > 1:
            problem = f"the sense '{entry.id}' of '{entry.lemma}' needs a definition or an example."
            raise InputError.at(path, None, problem)
        share = len(entry.gloss.examples) / max(len(uses), 1)
        prototypes.added[row] = embed(uses or [_defined(nlp, extended, row, entry.id)])
        prototypes.biases[row] = share * EXAMPLE_BIAS + (1 - share) * DEFINITION_BIAS
        for rival in finder.lookup(entry.lemma):
            if rival < network.n_rows and rival not in prototypes.rivals:
                prototypes.rivals[rival] = embed([_outline(nlp, extended, rival)])
    prototypes.replacing.update(added if replace else ())
    return extended, prototypes


def claim_targets(
    targets: Sequence[Target], inventory: Inventory, replacing: set[int], first_added: int
) -> list[Target]:
    """A replaced word has only the user's senses, also where WordNet would see an expression."""
    claimed: dict[Target, Target] = {}
    tokens: set[int] = set()
    for target in targets:
        if taken := {inventory.pos[row] for row in target.rows if row in replacing}:
            rows = (
                r for r in target.rows if r >= first_added or not taken & {"", inventory.pos[r]}
            )
            claimed[target] = target._replace(rows=tuple(rows))
            tokens.update(range(target.start, target.end))
    return [
        claimed.get(target, target)
        for target in targets
        if target.given
        or max(target.rows) >= first_added
        or tokens.isdisjoint(range(target.start, target.end))
    ]


def _uses(nlp: Language, finder: TargetFinder, row: int) -> Iterator[Use]:
    inventory = finder.inventory
    gloss = inventory.gloss(row)
    for doc in map(nlp.make_doc, gloss.examples):
        target = next((target for target in finder.find(doc) if row in target.rows), None)
        yield (doc, target) if target else _defined(nlp, inventory, row, doc.text)
    for text in filter(None, [gloss.definition, ", ".join([*gloss.synonyms, *gloss.seeds])]):
        yield _defined(nlp, inventory, row, text)


def _defined(nlp: Language, inventory: Inventory, row: int, text: str) -> Use:
    """The word, read after what is said about it. Before it, the word leans to a known sense."""
    doc = nlp.make_doc(f"{text}, {inventory.lemmas[row]}")
    span = covering_span(doc, len(text) + 2, len(doc.text))
    return doc, Target(span.start, span.end, (row,))


def _outline(nlp: Language, inventory: Inventory, row: int) -> Use:
    """A stand-in for a wordnet's definition, which a model does not hold."""
    sense = Sense(inventory, row)
    parents = sense.hypernyms
    kinds = [*parents, *(grandparent for parent in parents[:1] for grandparent in parent.hypernyms)]
    names = [inventory.gloss(row).definition, *sense.synonyms, *(kind.lemma for kind in kinds)]
    return _defined(nlp, inventory, row, ", ".join(filter(None, names)))


def _batch(inventory: Inventory, uses: Sequence[Use]) -> Candidates:
    return Candidates(inventory, [doc for doc, _ in uses], [[target] for _, target in uses])
