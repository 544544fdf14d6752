"""Streaming raw text and JSONL, with memory that does not grow with the file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from ..errors import InputError, WSDError
from ..files import decode, walk
from .examples import parse_record

JSONL_SUFFIXES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv")
# spaCy's own limit on a text.
MAX_CHARACTERS = 1_000_000
MAX_LINE_BYTES = 16 * MAX_CHARACTERS
# spaCy's tokenizer takes quadratic time over a run of punctuation or emoji.
MAX_SYMBOLS = 10_000
_SYMBOLS = re.compile(r"(?:[^\w\s]|_){100,}")
# A longer text file is cut at the next blank line, or failing that at the end of a line.
DOCUMENT_CHARACTERS = 20_000


@dataclass
class Record:
    """One document: its text and other fields, or the error that stands in its place."""

    source: str
    line: int
    fields: dict[str, Any]
    error: InputError | None = None

    @property
    def text(self) -> str:
        return str(self.fields["text"])

    def fail(self, problem: str) -> "Record":
        return Record(self.source, self.line, {}, InputError.at(self.source, self.line, problem))


def read_texts(paths: Iterable[Path]) -> Iterator[str]:
    """The documents of files and folders. The first bad one is an error."""
    for path in [file for root in paths for file in walk(root)]:
        for record in read_path(path):
            if record.error:
                raise record.error
            yield record.text


def read_path(path: Path) -> Iterator[Record]:
    with path.open("rb") as stream:
        yield from read_named(stream, str(path))


def read_named(stream: IO[bytes], name: str) -> Iterator[Record]:
    """Text or JSONL, by the file's suffix."""
    suffix = Path(name).suffix.lower()
    if suffix in TABLE_SUFFIXES:
        problem = (
            "a table is not text. Save its texts as JSONL, or as .txt to read it all as prose."
        )
        return iter([Record(name, 1, {}).fail(problem)])
    return read_records(stream, name, suffix in JSONL_SUFFIXES)


def read_records(stream: IO[bytes], source: str, jsonl: bool) -> Iterator[Record]:
    lines = _lines(stream, source)
    records = map(_parse, filter(_has_content, lines)) if jsonl else _join(lines)
    return map(limit_length, records)


def limit_length(record: Record) -> Record:
    if record.error or len(record.text) <= MAX_SYMBOLS:
        return record
    if len(record.text) > MAX_CHARACTERS:
        return record.fail(f"a text may hold {MAX_CHARACTERS:,} characters. Split it.")
    if any(len(run) > MAX_SYMBOLS for run in _SYMBOLS.findall(record.text)):
        return record.fail(f"a text may hold {MAX_SYMBOLS:,} symbols in a row. Add spaces.")
    return record


def _lines(stream: IO[bytes], source: str) -> Iterator[Record]:
    read = partial(stream.readline, MAX_LINE_BYTES)
    for number, data in enumerate(iter(read, b""), 1):
        record = Record(source, number, {})
        if len(data) == MAX_LINE_BYTES:
            while data and not data.endswith(b"\n"):
                data = read()
            yield record.fail(f"a line may hold {MAX_LINE_BYTES:,} bytes. Split it.")
        elif b"\0" in data:
            yield record.fail("this is not UTF-8 text. Save the file as UTF-8.")
        else:
            try:
                record.fields["text"] = decode(data, source, number)
            except InputError as error:
                record.error = error
            yield record


def _has_content(line: Record) -> bool:
    return bool(line.error or line.text.strip())


def _parse(line: Record) -> Record:
    try:
        return line if line.error else Record(line.source, line.line, parse_record(line.text))
    except WSDError as error:
        return line.fail(str(error))


def _join(lines: Iterable[Record]) -> Iterator[Record]:
    held: list[Record] = []
    size = 0
    for line in lines:
        ends_paragraph = size >= DOCUMENT_CHARACTERS and not held[-1].text.strip()
        if line.error or ends_paragraph or size + len(line.text) > 5 * DOCUMENT_CHARACTERS:
            yield from _document(held)
            held, size = [], 0
        if line.error:
            yield line
        else:
            held.append(line)
            size += len(line.text)
    yield from _document(held)


def _document(lines: list[Record]) -> Iterator[Record]:
    if lines:
        yield Record(lines[0].source, lines[0].line, {"text": "".join(x.text for x in lines)})
