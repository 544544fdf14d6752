"""Everything that touches wn. Import this module late: tagging never needs it."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
import wn
from numpy.typing import NDArray
from wn.compat import sensekey

from ..errors import InputError, WSDError
from .core import Gloss, Inventory, Synsets
from .words import part_of_speech, word_key

HYPERNYM_RELATIONS = ("hypernym", "instance_hypernym")
SYNSET_RELATIONS = (*HYPERNYM_RELATIONS, "hyponym", "similar", "also", "attribute", "domain_topic")
SENSE_RELATIONS = ("derivation", "pertainym")


def open_lexicon(lexicon: str) -> wn.Wordnet:
    # We only read, and a web server asks for definitions from many threads.
    wn.config.allow_multithreading = True
    try:
        installed = wn.config.database_path.exists() and wn.lexicons(lexicon=lexicon)
    except (wn.Error, OSError) as error:
        raise WSDError(f"wn cannot open its database: {error}") from None
    if not installed:
        raise WSDError(
            f"The wordnet {lexicon} is not installed. Run: python -m wn download {lexicon}"
        )
    return wn.Wordnet(lexicon, expand="")


def install(path: Path) -> str:
    """Add a WN-LMF file to wn's database, unless it is there, and name its lexicon."""
    wn.config.allow_multithreading = True
    try:
        for package in wn.project.iterpackages(path):
            found = wn.lmf.scan_lexicons(package.resource_file())
            wn.add(package.resource_file(), progress_handler=None)
            return f"{found[0]['id']}:{found[0]['version']}"
    except (wn.Error, EOFError, IndexError):
        pass
    raise InputError.at(path, None, "this is not a whole WN-LMF wordnet. Download it again.")


@lru_cache(maxsize=50_000)
def define(lexicon: str, synset_id: str) -> str | None:
    return _synset(lexicon, synset_id).definition()


def find_sense(lexicon: str, synset_id: str, lemma: str) -> wn.Sense:
    senses = _synset(lexicon, synset_id).senses()
    return next(sense for sense in senses if sense.word().lemma() == lemma)


def _synset(lexicon: str, synset_id: str) -> wn.Synset:
    try:
        return open_lexicon(lexicon).synset(synset_id)
    except wn.Error:
        raise WSDError(f"The installed {lexicon} has no {synset_id}. Install it again.") from None


def read_wordnet(lexicon: str) -> Inventory:
    wordnet = open_lexicon(lexicon)
    lexicon = wordnet.lexicons()[0].specifier()
    sense_key = _key_getter(lexicon)
    members = {synset: senses for synset in wordnet.synsets() if (senses := synset.senses())}
    concept_of = {synset.id: concept for concept, synset in enumerate(members)}
    inventory = Inventory()
    row_of: dict[str, int] = {}
    hypernyms, related, concepts = set(), set(), []
    for concept, (synset, senses) in enumerate(members.items()):
        inventory.glosses[concept] = Gloss(synset.definition() or "", list(synset.examples()))
        for relation, others in synset.relations(*SYNSET_RELATIONS).items():
            links = {(concept, concept_of[other.id]) for other in others if other.id in concept_of}
            related |= links
            hypernyms |= links if relation in HYPERNYM_RELATIONS else set()
        for sense in senses:
            others_ids = (other.synset().id for other in sense.get_related(*SENSE_RELATIONS))
            related |= {(concept, concept_of[i]) for i in others_ids if i in concept_of}
            lemma, *forms = sense.word().forms()
            key, pos = word_key(lemma), part_of_speech(synset.pos)
            for form in forms:
                if word_key(form) != key:
                    inventory.add_form(word_key(form), key, pos)
            row_of[sense.id] = len(inventory)
            inventory.words[key] = (*inventory.rows(key), len(inventory))
            inventory.ids.append(sense_key(sense) or sense.id)
            inventory.lemmas.append(str(lemma))
            inventory.pos.append(pos)
            concepts.append(concept)
    inventory.concepts = np.array(concepts, dtype=np.int32)
    inventory.synsets = Synsets(
        lexicon=lexicon,
        ids=[synset.id for synset in members],
        names=[synset.metadata().get("identifier", "") for synset in members],
        supersenses=[synset.lexfile() or "" for synset in members],
        hypernyms=_links(hypernyms),
        related=_links(related),
    )
    _order_senses(inventory, wordnet, row_of)
    return inventory


def _order_senses(inventory: Inventory, wordnet: wn.Wordnet, row_of: dict[str, int]) -> None:
    for key, rows in inventory.words.items():
        if len(rows) > 1:
            lemmas = dict.fromkeys(inventory.lemmas[row].lower() for row in rows)
            listed = [row_of[sense.id] for lemma in lemmas for sense in wordnet.senses(lemma)]
            first: dict[str, int] = {}
            # "Earth" and "earth" can share a key, and a key must name one candidate.
            for row in [*listed, *rows]:
                if row in rows:
                    first.setdefault(inventory.ids[row], row)
            inventory.words[key] = sorted(
                first.values(), key=lambda r: "nvar".find(inventory.pos[r])
            )


def _key_getter(lexicon: str) -> Callable[[wn.Sense], str | None]:
    try:
        return sensekey.sense_key_getter(lexicon)
    except wn.Error:
        return lambda sense: sense.metadata().get("identifier")


def _links(pairs: Iterable[tuple[int, int]]) -> NDArray[np.int32]:
    return np.array(sorted(pairs), dtype=np.int32).reshape(-1, 2)
