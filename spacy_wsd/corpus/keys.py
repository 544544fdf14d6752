"""SensEval keys, answer files and sense maps."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ..annotations import Mention
from ..errors import InputError
from ..files import File, read_files
from ..inventory.words import join_word
from ..scoring import Answer


def read_key(file: File, ids: Collection[str]) -> dict[str, dict[str, float]]:
    """Instance id -> sense -> weight, from lines of `[word] id sense[/weight]...`.

    Lines for instances outside `ids` are left out.
    """
    key: dict[str, dict[str, float]] = {}
    for number, fields in file.rows():
        if "!!" in fields:
            fields = fields[: fields.index("!!")]
        at = next((i for i in (1, 0) if len(fields) > i and fields[i] in ids), None)
        if at is not None:
            weighted = (_weighted(field, file, number) for field in fields[at + 1 :])
            key.setdefault(fields[at], {}).update(weighted)
    return key


def _weighted(field: str, file: File, line: int) -> tuple[str, float]:
    sense, _, weight = field.rpartition("/")
    try:
        value = float(weight) if sense else None
    except ValueError:
        value = None  # The slash belongs to the sense, as in "24/7%1:28:00::".
    if value is not None and not 0 <= value < math.inf:
        raise InputError.at(file.name, line, f"'{field}' needs a weight of 0 or more.")
    return (field, 1.0) if value is None else (sense, value)


def format_answers(answers: Iterable[Answer], *, name_words: bool) -> str:
    """One line for each answered instance. Lexical-sample scorers expect the word first."""
    lines = []
    for answer in answers:
        mention = answer.mention
        word = [join_word(_one_field(mention.lemma), mention.pos)] if name_words else []
        if answer.senses:
            best = max(answer.senses, key=answer.senses.__getitem__)
            lines.append(" ".join([*word, mention.id, _one_field(best)]) + "\n")
    return "".join(lines)


def listed_answer(mention: Mention, senses: Mapping[str, float]) -> Answer:
    """An answer from a file, where no sense can hold a space."""
    return Answer(replace(mention, labels=tuple(map(_one_field, mention.labels))), senses)


def _one_field(text: str) -> str:
    return "_".join(text.split())


def read_sense_map(path: Path) -> dict[str, str]:
    """Sense -> the top of its branch, from lines of `sense [count parent]...`."""
    files = read_files(path)
    if len(files) != 1:
        files = [file for file in files if file.path.name.endswith("sensemap")]
    if not files:
        raise InputError.at(path, None, "no sense map here. Give a file such as X.sensemap.")
    parents = {}
    for number, fields in files[0].rows():
        if len(fields) % 2 == 0 or not all(count.isdigit() for count in fields[1::2]):
            raise InputError.at(files[0].name, number, "expected `sense` or `sense count parent`.")
        parents[fields[0]] = fields[-1]
    return parents
