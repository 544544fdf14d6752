"""A wordnet's example sentences and definitions as training data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from spacy.language import Language

from ..annotations import Mention
from ..batching import batches
from ..inventory import Inventory
from ..inventory.words import word_key
from ..targets import TargetFinder
from .passages import Passage

JOINT = " and "
# Enough definitions to fill most of a window.
DEFINITION_CHARACTERS = 300


def read_wordnet_examples(inventory: Inventory, nlp: Language) -> Iterator[Passage]:
    """The examples, with some for two senses of one noun also joined into one text.

    Running text rarely does that, so a model would give both the sense that fits its topic.
    """
    waiting: dict[str, Passage] = {}
    for passage in _examples(inventory, nlp):
        yield passage
        (mention,) = passage.mentions
        earlier = waiting.get(mention.lemma)
        if earlier and mention.pos == "n" and earlier.mentions[0].labels != mention.labels:
            yield _join([earlier, passage], JOINT)
        if mention.pos == "n":
            waiting[mention.lemma] = passage


def read_wordnet_definitions(inventory: Inventory) -> Iterator[Passage]:
    """Runs of "word: definition.", which show senses that no corpus has."""
    entries = (
        _definition(inventory, concept)
        for concept, gloss in inventory.glosses.items()
        if gloss.definition
    )
    for run in batches(entries, len(inventory), DEFINITION_CHARACTERS, lambda p: len(p.text)):
        yield _join(run, " ")


def _definition(inventory: Inventory, concept: int) -> Passage:
    # The member that is hardest to tell without the definition.
    members = inventory.members(concept)
    row = max(members, key=lambda row: len(inventory.rows(word_key(inventory.lemmas[row]))))
    lemma = inventory.lemmas[row]
    mention = Mention(0, len(lemma), lemma, inventory.pos[row], labels=(inventory.ids[row],))
    return Passage(f"{lemma}: {inventory.glosses[concept].definition}.", [mention])


def _join(passages: Sequence[Passage], joint: str) -> Passage:
    shifts = accumulate((len(passage.text) + len(joint) for passage in passages), initial=0)
    mentions = [
        replace(mention, start=mention.start + shift, end=mention.end + shift)
        for passage, shift in zip(passages, shifts, strict=False)
        for mention in passage.mentions
    ]
    return Passage(joint.join(passage.text for passage in passages), mentions)


def _examples(inventory: Inventory, nlp: Language) -> Iterator[Passage]:
    """Each example in which a member of its synset has to be told from other senses."""
    finder = TargetFinder(inventory, nlp.lang or "")
    for concept, gloss in inventory.glosses.items():
        members = inventory.members(concept)
        for doc in map(nlp.make_doc, gloss.examples):
            found = [(t, row) for t in finder.find(doc) for row in t.rows if row in members]
            if not found:
                continue
            target, row = max(found, key=lambda pair: pair[0].end - pair[0].start)
            if len(target.rows) > 1 or target.end - target.start > 1:
                span = doc[target.start : target.end]
                lemma, pos, label = inventory.lemmas[row], inventory.pos[row], inventory.ids[row]
                mention = Mention(span.start_char, span.end_char, lemma, pos, labels=(label,))
                yield Passage(doc.text, [mention])
