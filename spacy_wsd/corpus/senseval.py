"""SensEval-2 and SensEval-3 lexical samples, and corpora in their format."""

import re
from collections.abc import Iterator

from lxml import etree

from ..annotations import Mention
from ..errors import InputError
from ..files import File
from ..inventory.words import split_word
from .markup import attribute, parse, unescape
from .passages import Passage

_HEAD_START, _HEAD_END = "\x00", "\x01"  # XML cannot hold these.


def read_senseval(file: File) -> Iterator[Passage]:
    for instance in parse(file).iter("instance"):
        instance_id = attribute(instance, "id")
        head = instance.find("context//head")
        if head is None or not unescape("".join(head.itertext())).strip():  # type: ignore[arg-type]
            problem = f"instance '{instance_id}' has no <head>. Put <head> tags around its target."
            raise InputError.at(file.name, instance.sourceline, problem)  # type: ignore[arg-type]
        # Several heads in one context share a sense, and the instance is scored once.
        context = " ".join("".join(_text(next(head.iterancestors("context")), head)).split())
        before, word, after = re.split(f"[{_HEAD_START}{_HEAD_END}]", context)
        lexelt = next(instance.iterancestors("lexelt"), None)
        item = instance_id.partition(".")[0] if lexelt is None else attribute(lexelt, "item")
        lemma, pos = split_word(re.sub(r"-([nvar])$", r".\1", item))
        labels = tuple(filter(None, (attribute(a, "senseid") for a in instance.iter("answer"))))
        start = len(before) + len(word) - len(word.lstrip())
        mention = Mention(start, start + len(word.strip()), lemma, pos, instance_id, labels)
        yield Passage(before + word + after, [mention])


def _text(element: etree._Element, head: etree._Element) -> Iterator[str]:
    yield _HEAD_START if element is head else ""
    yield unescape(element.text)
    for child in element:
        yield from _text(child, head)
        yield unescape(child.tail)
    yield _HEAD_END if element is head else ""
