"""How words are spelt for look-up, and how parts of speech are named."""

import re
import unicodedata

PARTS_OF_SPEECH = {
    **dict.fromkeys(["n", "noun", "propn"], "n"),
    **dict.fromkeys(["v", "verb", "aux"], "v"),
    **dict.fromkeys(["a", "s", "j", "adj", "adjective"], "a"),
    **dict.fromkeys(["r", "adv", "adverb"], "r"),
}
HYPHENS = "-\u2010\u2011"
_PIECE = re.compile(rf"[^\W_]+|[^\s_{re.escape(HYPHENS)}]")
_APOSTROPHES = str.maketrans("\u2019\u2018\u02bc", "'''", "\u00ad\ufeff\u200b")
_POSITION = re.compile(r"\((a|p|ip)\):")
_SENSE_KEY = re.compile(r"([^%]+)%([1-5]):")
_LEXELT = re.compile(r"(.+)\.([nvar])")


def word_key(text: str) -> str:
    """Spell a word so that case, hyphens, apostrophes and tokenisation make no difference."""
    if text.isascii() and text.isalnum():
        return text.lower()
    text = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES)).casefold()
    return " ".join(_PIECE.findall(text))


def part_of_speech(name: str) -> str:
    """WordNet's letter for a WordNet or Universal Dependencies name, else ""."""
    return PARTS_OF_SPEECH.get(name.lower(), "")


def split_word(name: str) -> tuple[str, str]:
    """The lemma and part of speech in "bank.n" or "bank"."""
    match = _LEXELT.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")


def join_word(lemma: str, pos: str) -> str:
    return f"{lemma}.{pos}" if pos else lemma


def parse_sense_key(label: str) -> tuple[str, str] | None:
    """The lemma and part of speech in a WordNet sense key such as "bank%1:17:01::"."""
    match = _SENSE_KEY.match(label)
    return (match[1].replace("_", " "), "nvara"[int(match[2]) - 1]) if match else None


def same_sense_key(label: str) -> str:
    """One spelling for a satellite's key: corpora write %3 for %5, and "own(a)" for "own"."""
    if "%" not in label:
        return label
    return (_POSITION.sub(":", label) if "(" in label else label).replace("%5:", "%3:")
