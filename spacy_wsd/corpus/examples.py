"""The examples file, as JSONL or CSV."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from ..annotations import Mention
from ..errors import InputError, WSDError
from ..files import File
from ..inventory.words import parse_sense_key, part_of_speech
from ..tables import read_table
from .passages import Passage

_OFFSETS_HELP = "Offsets count characters from 0, an emoji as one, and `end` is not included."
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_jsonl(file: File) -> Iterator[Passage]:
    for number, line in enumerate(io.StringIO(file.text(), newline=None), 1):
        if line.strip():
            try:
                record = parse_record(line)
                yield Passage(record["text"], parse_spans(record))
            except WSDError as error:
                raise InputError.at(file.name, number, str(error)) from None


def parse_record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise WSDError(f"this is not JSON ({error}). Write one object on each line.") from None
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise WSDError('there is no text. Write an object such as {"text": "..."}.')
    if "\\ud" in line.lower() and _SURROGATE.search(json.dumps(record, ensure_ascii=False)):
        raise WSDError("this holds half of a surrogate pair. Remove it.")
    return record


def parse_spans(record: dict[str, Any]) -> list[Mention]:
    spans = record.get("spans") or []
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        raise WSDError('"spans" must be a list of objects with "start" and "end".')
    return [_mention(record["text"], span) for span in spans]


def read_csv(file: File) -> Iterator[Passage]:
    """Rows that follow each other with the same text are spans of one passage."""
    passage = None
    for number, row in read_table(file, ("text", "start", "end")):
        text = row.get("text", "")
        try:
            marked = any(row.get(name, "").strip() for name in ("start", "end", "label"))
            fields = {**row, "label": row.get("label", "").split("|")}
            mentions = [_mention(text, fields)] if marked else []
        except WSDError as error:
            raise InputError.at(file.name, number, str(error)) from None
        taken = {(m.start, m.end) for m in passage.mentions} if passage else set()
        if (
            passage
            and passage.text == text
            and taken.isdisjoint((m.start, m.end) for m in mentions)
        ):
            passage.mentions += mentions
            continue
        if passage:
            yield passage
        passage = Passage(text, mentions)
    if passage:
        yield passage


def _mention(text: str, span: dict[str, Any]) -> Mention:
    start, end = _offset(span, "start"), _offset(span, "end")
    word = text[start:end]
    if not start < end <= len(text) or not word.strip():
        raise WSDError(f"span {start} to {end} covers no word of the text. {_OFFSETS_HELP}")
    start, end = start + len(word) - len(word.lstrip()), start + len(word.rstrip())
    if _inside_word(text, start) or _inside_word(text, end):
        raise WSDError(f"span {start} to {end}, {word!r}, cuts a word in two. {_OFFSETS_HELP}")
    pos = _string(span.get("pos"))
    if pos and not part_of_speech(pos):
        raise WSDError(f"unknown pos {pos!r}. Use n, v, a, r, NOUN, VERB, ADJ or ADV.")
    label = span.get("label")
    labels = tuple(filter(None, map(_string, label if isinstance(label, list) else [label])))
    lemma, instance_id = _string(span.get("lemma")), _string(span.get("id"))
    if labels and (named := parse_sense_key(labels[0])):
        # Someone who corrects a label need not correct the lemma and the pos beside it.
        lemma, pos = lemma and named[0], pos and named[1]
    return Mention(start, end, lemma, part_of_speech(pos), instance_id, labels)


def _offset(span: dict[str, Any], name: str) -> int:
    if not (match := re.fullmatch(r"\s*(\d{1,12})([.,]0{1,2})?\s*", str(span.get(name)))):
        raise WSDError(f"`{name}` is {span.get(name)!r}. It must be a whole number from 0.")
    return int(match[1])


def _string(value: Any) -> str:
    if isinstance(value, bool | float | list | dict):
        raise WSDError(f"{json.dumps(value)} is not a string. Put it in quotes.")
    return "" if value is None else str(value).strip()


def _inside_word(text: str, offset: int) -> bool:
    # Scripts without letter case often have no spaces either, so any offset will do there.
    return 0 < offset < len(text) and all(
        c.lower() != c.upper() for c in text[offset - 1 : offset + 1]
    )
