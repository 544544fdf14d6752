"""A pipeline with its settings, which any process can load, and tagging records with it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_package_path, is_package

from ..annotations import give_targets
from ..batching import batches
from ..corpus.examples import parse_spans
from ..corpus.texts import Record
from ..errors import WSDError, check_range
from ..files import BUILT_IN, read_file, walk
from ..pipeline.exported import ExportedTagger
from ..pipeline.loading import load_pipeline, sense_components
from ..pipeline.selection import Selection
from .formats import FORMATS

CHUNK_CHARACTERS = 100_000
CHUNK_RECORDS = 2000


@dataclass(frozen=True)
class Job:
    format: str
    model: str | None = None
    senses: Path | None = None
    replace: bool = False
    words: tuple[str, ...] = ()
    pos: tuple[str, ...] = ()
    threshold: float | None = None

    def signature(self) -> str:
        """Changes whenever the same text might be tagged differently."""
        folder = Path(self.model) if self.model else BUILT_IN
        if self.model and is_package(self.model):
            folder = get_package_path(self.model)
        files = [p for p in walk(folder) if p.suffix != ".pyc"]
        stamps = [(p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in files]
        senses = read_file(self.senses).data if self.senses else b""
        state = (version("spacy-wsd"), asdict(self), stamps, senses)
        return hashlib.sha1(repr(state).encode()).hexdigest()


@lru_cache(maxsize=1)
def load_job(job: Job, signature: str) -> Language:
    """A worker that outlives a run reloads the pipeline when the `signature` changes."""
    nlp = load_pipeline(job.model)
    components = sense_components(nlp)
    for component in components:
        if job.words or job.pos:
            component.selection = Selection(job.words or None, job.pos or None)
        if job.threshold is not None:
            check_range(0, 1, threshold=job.threshold)
            component.threshold = job.threshold
    if job.senses:
        exported = [c for c in components if isinstance(c, ExportedTagger)]
        if not exported:
            raise WSDError("--senses needs the built-in model, or one from `spacy wsd export`.")
        exported[0].add_senses(job.senses, replace=job.replace)
    return nlp


def tag_chunk(job: Job, signature: str, records: list[Record]) -> tuple[bytes, list[str]]:
    """One part of the output, and a message for each record that is not in it."""
    nlp = load_job(job, signature)
    # The vocabulary forgets this chunk's words, so memory stays flat over a corpus.
    with nlp.memory_zone():
        errors, docs = [], []
        for record in records:
            if not record.error:
                try:
                    docs.append((_make_doc(nlp, record), record.fields))
                except WSDError as error:
                    record = record.fail(str(error))
            if record.error:
                errors.append(str(record.error))
        return FORMATS[job.format].render(list(nlp.pipe(docs, as_tuples=True))), errors


def tag_records(
    job: Job,
    signature: str,
    records: Iterable[Record],
    output: IO[bytes],
    report: Callable[[str], None],
    map_chunks: Callable[..., Iterable[Any]] = map,
) -> None:
    def parts() -> Iterator[bytes]:
        for part, errors in map_chunks(partial(tag_chunk, job, signature), _chunks(records)):
            for error in errors:
                report(error)
            yield part

    for data in FORMATS[job.format].join(parts()):
        output.write(data)


def _make_doc(nlp: Language, record: Record) -> Doc:
    doc = nlp.make_doc(record.text)
    spans = sorted({(s.start, s.end) for s in give_targets(doc, parse_spans(record.fields))})
    if any(end > start for (_, end), (start, _) in pairwise(spans)):
        raise WSDError("spans overlap, and a token holds one sense. Give each its own record.")
    return doc


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    return batches(
        records, CHUNK_RECORDS, CHUNK_CHARACTERS, lambda r: len(r.fields.get("text", ""))
    )
