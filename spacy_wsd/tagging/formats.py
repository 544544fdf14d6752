"""Output formats. Each turns a batch of Docs into a part, and joins parts into a file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin, Token

from ..annotations import TARGETS_KEY, expressions, origin_of, read_value
from ..display import PAGE_END, PAGE_START, render_body, table_rows
from ..tables import format_table

Tagged = Sequence[tuple[Doc, dict[str, Any]]]


class Format(NamedTuple):
    suffix: str
    render: Callable[[Tagged], bytes]
    join: Callable[[Iterable[bytes]], Iterable[bytes]] = iter


def _table(tagged: Tagged) -> bytes:
    rows = (row for doc, _ in tagged for row in table_rows(doc))
    return format_table(["Word", "Sense", "Confidence", "Meaning"], rows).encode()


def _jsonl(tagged: Tagged) -> bytes:
    records = ({**fields, "spans": _spans(doc, fields)} for doc, fields in tagged)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def _spans(doc: Doc, fields: dict[str, Any]) -> list[dict[str, Any]]:
    if TARGETS_KEY in doc.spans:
        pairs = zip(fields["spans"], doc.spans[TARGETS_KEY], strict=True)
        # A label that came in must not pass for an answer.
        return [
            {k: v for k, v in given.items() if k not in ("label", "confidence")} | _answer(span[0])
            for given, span in pairs
        ]
    spans = []
    for start, end in expressions(doc):
        first, last = doc[start], doc[end - 1]
        spans.append({"start": first.idx, "end": last.idx + len(last), **_answer(first)})
    return spans


def _answer(token: Token) -> dict[str, Any]:
    """A token below the threshold has no label, so it reads back as an unlabelled target."""
    if not (origin := origin_of(token)):
        return {}
    inventory, row = origin
    probs = read_value(token, "sense_probs")
    fields = {
        "label": read_value(token, "sense"),
        "lemma": inventory.lemmas[row],
        "pos": inventory.pos[row],
        "confidence": round(probs[inventory.ids[row]], 4),
    }
    return {name: value for name, value in fields.items() if value}


def _html(tagged: Tagged) -> bytes:
    return "".join(render_body(doc) for doc, _ in tagged).encode()


def _page(parts: Iterable[bytes]) -> Iterator[bytes]:
    yield PAGE_START.encode()
    yield from parts
    yield PAGE_END.encode()


def _doc_bin(tagged: Tagged) -> bytes:
    for doc, fields in tagged:
        others = json.dumps({name: value for name, value in fields.items() if name != "text"})
        # A DocBin holds no integer past 64 bits, so those become strings.
        doc.user_data.update(
            json.loads(others, parse_int=lambda n: int(n) if -(2**63) <= int(n) < 2**64 else n)
        )
    return DocBin(docs=[doc for doc, _ in tagged], store_user_data=True).to_bytes()


def _merged(parts: Iterable[bytes]) -> Iterator[bytes]:
    whole = DocBin(store_user_data=True)
    for part in parts:
        whole.merge(DocBin(store_user_data=True).from_bytes(part))
    yield whole.to_bytes()


FORMATS = {
    "table": Format(".txt", _table),
    "jsonl": Format(".jsonl", _jsonl),
    "html": Format(".html", _html, _page),
    "spacy": Format(".spacy", _doc_bin, _merged),
}
