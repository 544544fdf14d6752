"""What every format is read into: text and mentions, with no spaCy objects."""

import re
from dataclasses import dataclass, field

from ..annotations import Mention

_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]]+|''|n't|'(s|re|ve|ll|d|m)?", re.IGNORECASE)
_NO_SPACE_AFTER = ("``", "`", "(", "[", "$")
_TREEBANK = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}


@dataclass
class Passage:
    text: str = ""
    mentions: list[Mention] = field(default_factory=list)
    # Whether every word that has a sense is among the mentions.
    complete: bool = False


class PassageBuilder:
    """Joins a corpus's tokens into text that looks like the text a model will meet."""

    def __init__(self) -> None:
        self.mentions: list[Mention] = []
        self._parts: list[str] = []
        self._length = 0
        self._previous = ""

    def add(self, token: str) -> tuple[int, int]:
        """Append a token and return its character offsets."""
        if self._parts and self._previous not in _NO_SPACE_AFTER:
            self._write("" if _NO_SPACE_BEFORE.fullmatch(token) else " ")
        start = self._length
        self._write(_TREEBANK.get(token, token.replace("_", " ").strip() or token))
        self._previous = token
        return start, self._length

    def passage(self, *, complete: bool = False) -> Passage:
        return Passage("".join(self._parts), self.mentions, complete)

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)
