"""The corpus reader for `spacy train`. Unlike spaCy's own, it keeps gold when it splits."""

import random
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import (
    give_targets,
    is_complete,
    read_mentions,
    write_mentions,
)
from ..errors import WSDError
from ..windows import tile
from .docs import read_docs
from .teacher import TEACHER_KEY, copy_teacher

SHORT_BYTES = (60, 120, 180)


def create_reader(
    path: Path | None,
    max_bytes: int = 0,
    learn_untagged: bool = True,
    raw: bool = False,
    short_share: float = 0.0,
) -> Callable[[Language], Iterator[Example]]:
    """Examples whose predicted Doc carries the targets, but never their senses.

    max_bytes: split all-words documents into pieces of this size, so that they shuffle well.
    learn_untagged: let a fully tagged document teach that its other words have no sense.
    short_share: cut this share of the fully tagged pieces down to a phrase or a sentence. If the
        only short texts are a wordnet's examples, a model learns that all their words have senses.
    raw: leave the targets off the predicted Doc, which spaCy then copies much faster.
    """

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise WSDError("A corpus is missing. Set both --paths.train and --paths.dev.")
        chooser = random.Random(0)
        for doc in read_docs(Path(path), nlp.vocab):
            if is_complete(doc) and not learn_untagged:
                write_mentions(doc, read_mentions(doc))
            # A teacher has cut its Docs already, and speaks of words far from a given target.
            is_taught = TEACHER_KEY in doc.user_data
            is_raw = raw or (is_taught and max_bytes > 0)
            for piece in split(doc, max_bytes) if max_bytes and not is_taught else [doc]:
                shorten = (is_taught or is_complete(piece)) and chooser.random() < short_share
                for reference in split(piece, chooser.choice(SHORT_BYTES)) if shorten else [piece]:
                    yield make_example(nlp, reference, raw=is_raw)

    return read


def make_example(nlp: Language, reference: Doc, *, raw: bool = False) -> Example:
    predicted = nlp.tokenizer(reference.text)
    give_targets(predicted, [] if raw else read_mentions(reference))
    return Example(predicted, reference)


def split(doc: Doc, max_bytes: int) -> Iterator[Doc]:
    """Cut a Doc between mentions. A lexical-sample instance stays whole."""
    mentions = sorted(read_mentions(doc), key=lambda mention: mention.start)
    ends = [end for _, end in tile(doc, max_bytes)]
    if len(mentions) == 1 or len(ends) < 2:
        yield doc
        return
    starts = [mention.start for mention in mentions]
    start = 0
    for end in ends:
        span = doc[start:end]
        offset = span.start_char
        inside = mentions[bisect_left(starts, offset) : bisect_left(starts, span.end_char)]
        if any(mention.end > span.end_char for mention in inside):
            continue
        piece = Doc(doc.vocab, [t.text for t in span], [bool(t.whitespace_) for t in span])
        moved = [replace(m, start=m.start - offset, end=m.end - offset) for m in inside]
        write_mentions(piece, moved, complete=is_complete(doc))
        copy_teacher(doc, piece, offset, span.end_char)
        yield piece
        start = end
