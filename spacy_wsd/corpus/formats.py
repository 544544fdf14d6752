"""Telling formats apart. A new reader is a function from a File to Passages, named here."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..files import File, is_archive, read_file, read_files
from .all_words import read_raganato, read_semcor
from .coarsewsd import read_coarsewsd
from .examples import read_csv, read_jsonl
from .keys import read_key
from .passages import Passage
from .senseval import read_senseval

Reader = Callable[[File], Iterator[Passage]]

_BY_SUFFIX: dict[str, Reader] = {
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".csv": read_csv,
    ".tsv": read_csv,
}
_BY_TAG: dict[bytes, Reader] = {
    b"contextfile": read_semcor,
    b"sentence": read_raganato,
    b"instance": read_senseval,
}
_TAG = re.compile(rb"^\s*+(?:<[^<>]*+>\s*+)*?<(%s)[\s>]" % b"|".join(_BY_TAG))
_COMMENT = re.compile(rb"<!--.*?-->|<!DOCTYPE[^>\[]*+\[[^\]]*+\]\s*>|\xef\xbb\xbf", re.DOTALL)
_KEY_NAME = re.compile(r"(.*\.)?key(\.txt)?")


@dataclass
class Conversion:
    """Passages, and what a user should know about where they came from."""

    passages: list[Passage] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    # Files whose instances all stood in an earlier file, as the parts of Raganato's ALL do.
    repeats: list[str] = field(default_factory=list)


def read_corpus(path: Path, *, key: Path | None = None, only: str | None = None) -> Conversion:
    """Read a file, folder or archive, or those files in it that match the pattern `only`."""
    files = read_files(path)
    alone = path.is_file() and not is_archive(path)
    result = Conversion()
    seen: set[tuple[str, str]] = set()
    for file in files:
        reader = _reader(file, files)
        if only and not file.path.match(only.lower()):
            continue
        if not reader:
            result.unread.append(file.name)
            continue
        passages = list(reader(file))
        marks = {(p.text, m.id.rpartition(".")[2]) for p in passages for m in p.mentions}
        if reader is read_raganato and marks and marks <= seen:
            result.repeats.append(file.name)
            continue
        seen |= marks
        result.files.append(file.name)
        result.passages += passages
        if not key and reader in (read_senseval, read_raganato):
            nearby = _neighbouring_keys(path) if alone else files
            result.keys += _apply_own_key(passages, file, nearby)
    if not result.passages:
        formats = "SensEval, SemCor or Raganato XML, .jsonl or .csv"
        raise InputError.at(path, None, f"no examples found. Give {formats}, saved as UTF-8.")
    if key:
        if not _apply_key(result.passages, read_file(key)):
            raise InputError.at(key, None, f"this names no instance of {path}. Give its own key.")
        result.keys.append(str(key))
    return result


def _reader(file: File, files: list[File]) -> Reader | None:
    if file.path.name.endswith(".data.txt"):
        return partial(read_coarsewsd, files=files)
    if file.path.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[file.path.suffix]
    match = _TAG.match(_COMMENT.sub(b"", file.data[:20_000]))
    return _BY_TAG[match[1]] if match else None


def _neighbouring_keys(path: Path) -> list[File]:
    """ "X.test" has "X.test.key" beside it, and "X.data.xml" has "X.gold.key.txt"."""
    stem = path.name.removesuffix(".xml").removesuffix(".data")
    paths = (path.with_name(stem + ending) for ending in (".key", ".gold.key.txt"))
    return [read_file(key) for key in paths if key.is_file()]


def _apply_own_key(passages: list[Passage], file: File, files: list[File]) -> list[str]:
    """Label a file that has no inline answers from the nearest key that knows its instances."""
    if any(mention.labels for passage in passages for mention in passage.mentions):
        return []
    keys = [other for other in files if _KEY_NAME.fullmatch(other.path.name)]
    keys.sort(key=lambda key: key.path.parent != file.path.parent)
    return next(([key.name] for key in keys if _apply_key(passages, key)), [])


def _apply_key(passages: list[Passage], file: File) -> bool:
    key = read_key(file, {m.id for passage in passages for m in passage.mentions})
    for passage in passages:
        passage.mentions = [
            replace(m, labels=tuple(key[m.id])) if key.get(m.id) else m for m in passage.mentions
        ]
    return bool(key)
