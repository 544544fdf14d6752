"""The dictionary of a SensEval-3 lexical sample."""

import html
import re

from ..files import File
from .core import Entry, Gloss
from .words import split_word

# Glosses hold bare quotation marks, so no XML parser can read these files.
_TAG = re.compile(r"<(lexelt|sense)\s([^<\n]*)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r'\b(item|id|synset)="([^"]*)"')
_QUOTED = re.compile(r'"([^"]+)"')


def is_dictionary(file: File) -> bool:
    return file.path.name.endswith("dictionary.xml")


def read_dictionary(file: File) -> list[Entry]:
    entries = []
    lemma = pos = ""
    for tag, body in _TAG.findall(file.text()):
        head, _, gloss = body.partition('gloss="')
        attributes = dict(_ATTRIBUTE.findall(head))
        if tag.lower() == "lexelt":
            lemma, pos = split_word(attributes.get("item", ""))
        elif lemma and "id" in attributes:
            gloss = html.unescape(gloss.rstrip("/ ").removesuffix('"'))
            meaning = Gloss(
                definition=gloss.partition('"')[0].strip(" ;:"),
                examples=_QUOTED.findall(gloss),
                synonyms=[name.replace("_", " ") for name in attributes.get("synset", "").split()],
            )
            entries.append(Entry(lemma, pos, attributes["id"], meaning))
    return entries
