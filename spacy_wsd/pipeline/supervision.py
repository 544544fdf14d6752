"""From a corpus to what a component learns: an inventory, targets and their right senses."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import Mention, covering_span, is_complete, mention_span, read_mentions
from ..corpus.teacher import read_teacher
from ..errors import WSDError
from ..files import BUILT_IN, read_file
from ..inventory import Entry, Inventory
from ..inventory.loading import load_inventory
from ..inventory.words import word_key
from ..models.candidates import Candidates, Floats, with_no_sense
from ..targets import Target, TargetFinder

logger = logging.getLogger("spacy")

MAX_REPORTS = 10

Lesson = tuple[Target, list[float]]


def learn_inventory(references: Sequence[Doc], senses: str | Path | None, lang: str) -> Inventory:
    """The given senses, or else the corpus's labels, with the forms and counts it shows."""
    labelled = [(doc, m) for doc in references for m in read_mentions(doc) if m.labels]
    inventory = load_inventory(senses) if senses else _from_labels(labelled, lang)
    if lang == "en" and len(inventory) and not inventory.synsets:
        _add_irregular_forms(inventory)
    finder = TargetFinder(inventory, lang)
    counts: Counter[int] = Counter()
    unknown: Counter[str] = Counter()
    forms = set()
    for text, label, row in _look_up_labels(labelled, finder):
        if row is None:
            unknown[label] += 1
        else:
            counts[row] += 1
            forms.add((text, row))
    if labelled and not counts:
        raise WSDError(f"No label of the corpus, such as '{min(unknown)}', is a sense in {senses}.")
    if unknown:
        commonest = ", ".join(f"{label} ({n})" for label, n in unknown.most_common(3))
        message = "%d gold labels are not senses of their word and are not learned: %s"
        logger.warning(message, unknown.total(), commonest)
    if not inventory.synsets:  # A wordnet knows its own forms and order.
        inventory.rank(counts)
        for text, row in sorted(forms):
            if row not in finder.lookup(text):
                inventory.add_form(
                    word_key(text), word_key(inventory.lemmas[row]), inventory.pos[row]
                )
    return inventory


def report_unknown_labels(
    examples: Iterable[Example], finder: TargetFinder, reported: set[str]
) -> None:
    """For a model that trains on with the senses that it was saved with."""
    if len(reported) >= MAX_REPORTS:
        return
    mentions = ((example.y, m) for example in examples for m in read_mentions(example.y))
    for text, label, row in _look_up_labels(mentions, finder):
        if row is None and label not in reported:
            reported.add(label)
            message = "The saved model has no sense '%s' for '%s', so it is not learned."
            logger.warning(f"{message} To add senses, train anew.", label, text)


def _look_up_labels(
    mentions: Iterable[tuple[Doc, Mention]], finder: TargetFinder
) -> Iterator[tuple[str, str, int | None]]:
    """Each gold label, with its mention's text and its row among that word's senses."""
    for doc, mention in mentions:
        span = mention_span(doc, mention)
        rows = finder.given(span).rows
        for label in mention.labels:
            yield span.text, label, finder.inventory.find(label, rows)


def _add_irregular_forms(inventory: Inventory) -> None:
    parts = {part for key in inventory.words for part in (key, *key.split())}
    for form, bases in _english_forms().items():
        for base, pos in bases:
            if base in parts:
                inventory.add_form(form, base, pos)


@cache
def _english_forms() -> dict[str, list[list[str]]]:
    """WordNet's irregular forms, from the built-in model."""
    file = read_file(BUILT_IN / "inventory")
    return Inventory.from_bytes(file.data, file.name).forms


def _from_labels(labelled: Sequence[tuple[Doc, Mention]], lang: str) -> Inventory:
    named = [(m.lemma.replace("_", " ") or _surface(doc, m), m) for doc, m in labelled]
    # Without lemmas, "plants" belongs to "plant" if the corpus gives both a label in common.
    words = sorted({(word_key(name), label) for name, m in named for label in m.labels})
    draft = Inventory().extended(Entry(word, "", label) for word, label in words)
    finder = TargetFinder(draft, lang)
    labels_of = {key: {draft.ids[row] for row in rows} for key, rows in draft.words.items()}
    entries: dict[tuple[str, str, str], Entry] = {}
    for name, mention in named:
        if not mention.lemma:
            own = labels_of[word_key(name)]
            bases = [draft.lemmas[row] for row in finder.lookup(name) if draft.ids[row] in own]
            name = min([name, *bases], key=len)
        for label in mention.labels:
            entries.setdefault(
                (word_key(name), mention.pos, label), Entry(name, mention.pos, label)
            )
    # A sense given once without a part of speech is the same sense as with one.
    distinct = [key for key in sorted(entries) if not key[1] or (key[0], "", key[2]) not in entries]
    return Inventory().extended(entries[key] for key in distinct)


def _surface(doc: Doc, mention: Mention) -> str:
    return covering_span(doc, mention.start, mention.end).text.lower()


def supervise(examples: Iterable[Example], finder: TargetFinder, *, abstains: bool) -> Candidates:
    """Targets that teach something, and each candidate's share of the truth.

    Gold and a teacher's opinion add up, so a target that has both counts double.
    """
    docs, targets, truths = [], [], [np.zeros(0, np.float32)]
    for example in examples:
        lessons = _lessons(example, finder, abstains)
        taught, opinions = read_teacher(example.y, example.x, finder.inventory)
        if lessons and taught:
            lessons = _add_gold(lessons, taught, opinions)
        docs.append(example.x)
        targets.append([target for target, _ in lessons] + taught)
        shares = chain.from_iterable(shares for _, shares in lessons)
        truths += [np.fromiter(shares, np.float32), opinions]
    return Candidates(finder.inventory, docs, targets, np.concatenate(truths))


def _add_gold(lessons: list[Lesson], taught: list[Target], opinions: Floats) -> list[Lesson]:
    """Add lessons to the teacher's opinions, and return those that it has no opinion of."""
    gold, first = dict(lessons), 0
    for target in taught:
        if shares := gold.pop(target, None):
            opinions[first : first + len(shares)] += shares
        first += len(target.rows)
    return list(gold.items())


def gold_lessons(example: Example, finder: TargetFinder, abstains: bool = False) -> list[Lesson]:
    """One lesson for each mention. Its shares are all zero if it has no known label."""
    lessons = []
    for mention in read_mentions(example.y):
        span = mention_span(example.x, mention)
        target = finder.given(span)
        gold = {finder.inventory.find(label, target.rows) for label in mention.labels} - {None}
        if abstains:  # Learn among every reading of the text, as raw text will need.
            rows = dict.fromkeys(finder.lookup(span.text) + target.rows)
            target = with_no_sense(Target(span.start, span.end, tuple(rows)))
        lessons.append((target, [(row in gold) / (len(gold) or 1) for row in target.rows]))
    return lessons


def _lessons(example: Example, finder: TargetFinder, abstains: bool) -> list[Lesson]:
    gold = gold_lessons(example, finder, abstains)
    lessons = [lesson for lesson in gold if any(lesson[1])]
    if abstains and is_complete(example.y):
        # Words inside a tagged expression have a sense too, but nobody said which.
        spans = [(target.start, target.end) for target, _ in gold]
        inside = {
            (a, b) for start, end in spans for a in range(start, end) for b in range(a, end + 1)
        }
        lessons += [
            (with_no_sense(target), [0.0] * len(target.rows) + [1.0])
            for target in finder.find(example.x)
            if target[:2] not in inside
        ]
    return [lesson for lesson in lessons if len(lesson[0].rows) > 1]
