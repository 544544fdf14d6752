"""Distillation: a teacher's probabilities, recorded in a corpus for a student."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import get_torch_default_device

from ..batching import batches
from ..corpus.docs import read_docs
from ..corpus.reader import split
from ..corpus.teacher import write_teacher
from ..corpus.texts import read_named
from ..errors import InputError, WSDError
from ..files import read_files, walk
from ..models.precision import autocast
from ..windows import WINDOW_BYTES
from .loading import sense_components

WINDOWS_TO_SORT = 4096
TOKENS_PER_BATCH = 8000


def read_sources(
    nlp: Language,
    sources: Iterable[Path],
    markup: str | None,
    report: Callable[[InputError], None],
) -> Iterator[Doc]:
    """Corpora keep their gold. Text loses its `markup` and its line breaks."""
    try:
        pattern = re.compile(markup or "(?!)")
    except re.error as error:
        raise WSDError(f"'{markup}' is not a regular expression: {error}.") from None
    for path in [file for source in sources for file in walk(source)]:
        if path.suffix == ".spacy":
            yield from read_docs(path, nlp.vocab)
            continue
        for file in read_files(path):
            for record in read_named(io.BytesIO(file.data), file.name):
                if record.error:
                    report(record.error)
                else:
                    yield nlp.make_doc(" ".join(pattern.sub("", record.text).split()))


def teach_docs(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Each window of the Docs, with the teacher's opinion of every target in it."""
    teacher = sense_components(nlp)[-1]
    pieces = (piece for doc in docs for piece in split(doc, WINDOW_BYTES) if len(piece))
    # Windows of like length need little padding.
    ordered = (
        piece for group in minibatch(pieces, WINDOWS_TO_SORT) for piece in sorted(group, key=len)
    )
    for references in batches(ordered, WINDOWS_TO_SORT, TOKENS_PER_BATCH, len):
        predicted = list(nlp.pipe((doc.text for doc in references), disable=[teacher.name]))
        # bf16 is three times as fast, and its noise does not matter to a student.
        with autocast(get_torch_default_device()):
            batch, probs = teacher.predict(predicted)
        ends = np.cumsum([sum(len(target.rows) for target in targets) for targets in batch.targets])
        for i, part in enumerate(np.split(probs, ends[:-1])):
            write_teacher(references[i], predicted[i], batch.targets[i], part, batch.inventory)
        yield from references
