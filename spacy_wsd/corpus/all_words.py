"""Corpora that tag running text with WordNet senses: SemCor and Raganato's XML."""

from collections.abc import Iterator

from lxml import etree

from ..annotations import Mention
from ..files import File
from ..inventory.words import parse_sense_key, part_of_speech
from .markup import attribute, parse, unescape
from .passages import Passage, PassageBuilder


def read_semcor(file: File) -> Iterator[Passage]:
    # The HTML parser takes SGML's unquoted attributes, and loads no entities.
    root = etree.fromstring(file.text().encode(), etree.HTMLParser(encoding="utf-8"))
    for context in root.iter("context"):
        builder = PassageBuilder()
        words = [word for word in context.iter("wf", "punc") if (word.text or "").strip()]
        for i, word in enumerate(words):
            start, end = builder.add((word.text or "").strip())
            lemma, lexsn = word.get("lemma", ""), word.get("lexsn", "")
            if word.get("pn"):
                continue  # A name carries a stand-in such as "person", which is not its sense.
            if lemma and lexsn:
                labels = tuple(f"{lemma}%{part}" for part in lexsn.split(";"))
                instance_id = f"{context.get('filename', file.path.stem)}.{i}"
                _, pos = parse_sense_key(labels[0]) or ("", "")
                builder.mentions.append(Mention(start, end, lemma, pos, instance_id, labels))
        # In files that tag only verbs, the other words are still waiting for a tag.
        waiting = sum(word.get("cmd") == "tag" for word in words)
        yield builder.passage(complete=waiting <= len(words) // 100)


def read_raganato(file: File) -> Iterator[Passage]:
    for text in parse(file).iter("text"):
        builder = PassageBuilder()
        for word in text.iter("wf", "instance"):
            lemma = attribute(word, "lemma")
            start, end = builder.add(unescape(word.text).strip() or lemma or "_")
            if word.tag == "instance":
                pos = part_of_speech(attribute(word, "pos"))
                builder.mentions.append(Mention(start, end, lemma, pos, attribute(word, "id")))
        yield builder.passage()
