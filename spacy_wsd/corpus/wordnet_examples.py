"""A wordnet's example sentences as training data."""

from collections.abc import Iterator
from dataclasses import replace

from spacy.language import Language

from ..annotations import Mention
from ..inventory import Inventory
from ..targets import TargetFinder
from .passages import Passage

JOINT = " and "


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
            shift = len(earlier.text) + len(JOINT)
            moved = replace(mention, start=mention.start + shift, end=mention.end + shift)
            yield Passage(earlier.text + JOINT + passage.text, [*earlier.mentions, moved])
        if mention.pos == "n":
            waiting[mention.lemma] = passage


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
