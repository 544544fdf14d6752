"""Feeding examples and raw text to the Yarowsky learner."""

import logging
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import read_mentions
from ..errors import WSDError
from ..inventory import Inventory
from ..models.yarowsky.bootstrap import Settings
from ..models.yarowsky.learner import Learner
from ..models.yarowsky.rules import Rule
from ..targets import Target, TargetFinder, longest_first
from .base import SenseComponent
from .loading import blank_pipeline, load_pipeline
from .supervision import gold_lessons, learn_inventory

logger = logging.getLogger("spacy")

Labelled = list[tuple[Target, int | None]]


def bootstrap(
    senses: str | Path,
    texts: Iterable[str | Doc],
    *,
    nlp: Language | str = "en",
    window: int = 50,
    **settings: Any,
) -> Language:
    """Learn rules from a senses file and a stream of raw text, and return the pipeline.

    nlp: a language, or a pipeline to add `wsd_yarowsky` to, whose lemmas and syntax are used.
    settings: those of the component's `initialize`, such as `vectors` and `discourse`.
    """
    pipeline = blank_pipeline(nlp) if isinstance(nlp, str) else nlp
    if isinstance(texts, str | Path):
        raise WSDError("`texts` must be a list or a stream of texts, not one string or path.")
    if "wsd_yarowsky" in pipeline.component_names:
        raise WSDError(
            "The pipeline has a wsd_yarowsky. List all words in one senses file instead."
        )
    config = {"window": window, "discourse": settings.get("discourse", False)}
    component: Any = pipeline.add_pipe("wsd_yarowsky", config=config)
    docs = (_own_doc(pipeline, text) for text in texts)
    try:
        component.initialize(list, nlp=pipeline, senses=senses, texts=docs, **settings)
    except BaseException:
        pipeline.remove_pipe("wsd_yarowsky")
        raise
    return pipeline


def _own_doc(nlp: Language, text: str | Doc) -> Doc:
    if isinstance(text, Doc) and text.vocab is nlp.vocab:
        return text
    return nlp.make_doc(text if isinstance(text, str) else text.text)


def train(
    nlp: Language,
    name: str,
    get_examples: Callable[[], Iterable[Example]],
    texts: Iterable[Doc],
    senses: str | Path | None,
    vectors: str | Path | None,
    window: int,
    stop_words: bool,
    settings: Settings,
) -> tuple[Inventory, list[tuple[int, Rule]], Learner]:
    vocab = load_pipeline(vectors).vocab if vectors else nlp.vocab
    if vectors and not vocab.vectors.size:
        raise WSDError(f"{vectors} has no word vectors. Make them with `spacy init vectors`.")
    lang = nlp.lang or ""
    # Labels are sought in a first pass, and raw text is streamed in a second.
    references = [example.y for example in get_examples() if read_mentions(example.y)]
    inventory = learn_inventory(references, senses, lang)
    if not len(inventory):
        raise WSDError(
            f"'{name}' has no senses to learn. Give a senses file, or labelled examples."
        )
    finder = TargetFinder(inventory, lang)
    learner = Learner(nlp, finder, window, stop_words)
    upstream = _upstream(nlp, name)
    for doc, targets in _seed_examples(nlp, finder):
        learner.add(_annotate(doc, upstream), targets)
    for example in chain(get_examples(), (Example(doc, doc) for doc in texts)):
        example.predicted = _annotate(example.x, upstream)
        learner.add(example.x, _label(example, finder))
    return inventory, learner.learn(settings, vocab if vocab.vectors.size else None), learner


def _annotate(doc: Doc, components: list[Callable[[Doc], Doc]]) -> Doc:
    for component in components:
        doc = component(doc)
    return doc


def _label(example: Example, finder: TargetFinder) -> Labelled:
    """A corpus's own targets if it marks any, else those that we find."""
    if not (mentions := read_mentions(example.y)):
        found = finder.find(example.x)
        return [(found[i], None) for i in longest_first(found)]
    targets: Labelled = []
    for mention, (target, shares) in zip(mentions, gold_lessons(example, finder), strict=True):
        if target.rows and not mention.labels:
            targets.append((target, None))
        targets += [(target, row) for row, share in zip(target.rows, shares, strict=True) if share]
    return targets


def _seed_examples(nlp: Language, finder: TargetFinder) -> Iterator[tuple[Doc, Labelled]]:
    inventory = finder.inventory
    for row in range(0 if inventory.synsets else len(inventory)):
        for doc in map(nlp.make_doc, inventory.gloss(row).examples):
            targets: Labelled = [(t, row) for t in finder.find(doc) if row in t.rows]
            if not targets:
                message = "An example of '%s' does not use the word '%s', and is left out: %r"
                logger.warning(message, inventory.ids[row], inventory.lemmas[row], doc.text)
            yield doc, targets[:1]


def _upstream(nlp: Language, name: str) -> list[Callable[[Doc], Doc]]:
    """The components that will run before this one. `spacy train` disables the frozen ones."""
    frozen = nlp.config["training"]["frozen_components"]
    before = nlp.components[: nlp.component_names.index(name)]
    return [
        component
        for other, component in before
        if (other not in nlp.disabled or other in frozen)
        and not isinstance(component, SenseComponent)
    ]
