"""CoarseWSD-20 (Loureiro et al. 2021): a folder for each word, with parallel files."""

import json
from collections.abc import Iterator, Sequence

from ..annotations import Mention
from ..errors import InputError
from ..files import File
from .passages import Passage


def read_coarsewsd(file: File, files: Sequence[File]) -> Iterator[Passage]:
    siblings = {other.path.name: other for other in files if other.path.parent == file.path.parent}
    word, part = file.path.parent.name, file.path.name.removesuffix(".data.txt")
    try:
        names = json.loads(siblings["classes_map.txt"].text())
        labels = [names[fields[0]] for _, fields in siblings[f"{part}.gold.txt"].rows()]
        for (number, (index, *tokens)), label in zip(file.rows(), labels, strict=True):
            start = sum(len(token) + 1 for token in tokens[: int(index)])
            end = start + len(tokens[int(index)])
            mention = Mention(start, end, word, "", f"{word}.{part}.{number}", (label,))
            yield Passage(" ".join(tokens), [mention])
    except (KeyError, IndexError, ValueError):
        problem = f"it does not match {part}.gold.txt and classes_map.txt. Give the whole folder."
        raise InputError.at(file.name, None, problem) from None
