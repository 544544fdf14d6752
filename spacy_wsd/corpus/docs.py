"""Passages to Docs, and Docs to and from `.spacy` files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotations import GOLD_KEY, write_mentions
from ..errors import InputError
from ..files import check_format, reading_saved, replacing, walk
from ..msgpack_plugins import remember_msgpack_plugins
from .passages import Passage


def make_doc(passage: Passage, nlp: Language) -> Doc:
    """Tokenise a passage, splitting any token that a mention begins or ends inside."""
    doc = nlp.tokenizer(passage.text)
    cuts = {offset for m in passage.mentions for offset in (m.start, m.end)}
    if any(doc.char_span(m.start, m.end) is None for m in passage.mentions):
        words, spaces = [], []
        for token in doc:
            inside = [i for i in range(1, len(token)) if token.idx + i in cuts]
            words += [token.text[a:b] for a, b in zip([0, *inside], [*inside, None], strict=True)]
            spaces += [False] * len(inside) + [bool(token.whitespace_)]
        doc = Doc(nlp.vocab, words=words, spaces=spaces)
    write_mentions(doc, passage.mentions, complete=passage.complete)
    return doc


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    remember_msgpack_plugins()
    # A corpus is text and spans. The other token attributes would take most of the memory.
    doc_bin = DocBin(attrs=["ORTH"], docs=docs, store_user_data=True)
    with replacing(path) as draft:
        doc_bin.to_disk(draft)


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The Docs of a `.spacy` file, or of all those in a folder."""
    paths = [file for file in walk(path) if file.suffix == ".spacy"]
    if not paths:
        raise InputError.at(path, None, "no .spacy corpus. Make one with `spacy wsd convert`.")
    remember_msgpack_plugins()
    for file in paths:
        with reading_saved(file):
            doc_bin = DocBin(store_user_data=True).from_disk(file)
        for doc in doc_bin.get_docs(vocab):
            if GOLD_KEY in doc.spans:
                check_format(doc.spans[GOLD_KEY].attrs.get("format", 1), file)
            yield doc
