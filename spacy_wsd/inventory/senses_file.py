"""The senses file: word -> sense id -> definition, examples and seeds, in YAML or JSON."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError
from ..files import read_file
from .core import Entry, Gloss
from .words import split_word, word_key

SUFFIXES = (".yml", ".yaml", ".json")
FIELDS = ("definition", "examples", "seeds", "synonyms")
MAX_CHARACTERS = 10_000_000


def read_senses(path: str | Path) -> list[Entry]:
    text = read_file(path).text()
    if len(text) > MAX_CHARACTERS:
        raise InputError.at(path, None, f"a senses file may hold {MAX_CHARACTERS:,} characters.")
    if Path(path).suffix.lower() == ".json":
        text = text.replace("\t", " ")  # Otherwise JSON is YAML.
    try:
        # Nodes keep their lines, and `no`, `on` and `1.10` stay as they were typed.
        root = yaml.compose(text, Loader=_Loader)
        entries = list(_entries(root)) if root else []
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        remedy = "" if isinstance(error, _Misplaced) else ". Check the indentation and quotes."
        raise InputError.at(path, line, f"{error.problem}{remedy}") from None
    except (yaml.YAMLError, RecursionError, UnicodeError):
        raise InputError.at(path, None, "this is not YAML or JSON. Save it as text.") from None
    if not entries:
        raise InputError.at(path, None, "no senses. List each word's senses under the word.")
    return entries


class _Misplaced(yaml.MarkedYAMLError):
    def __init__(self, node: yaml.Node | yaml.Event, problem: str) -> None:
        super().__init__(problem=problem, problem_mark=node.start_mark)  # type: ignore[arg-type]


class _Loader(yaml.BaseLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        # Aliases let a small file stand for an enormous one.
        if self.check_event(yaml.AliasEvent):
            raise _Misplaced(self.peek_event(), "aliases are not read. Write the value out.")
        return super().compose_node(parent, index)


def _entries(root: yaml.Node) -> Iterator[Entry]:
    seen = set()
    for word, word_node, senses in _items(root, "words, such as `plant:`"):
        lemma, pos = split_word(word)
        listed = list(_items(senses, f"the senses of '{word}', such as `factory:`"))
        if not listed or not word_key(lemma):
            raise _Misplaced(word_node, f"'{word}' has no senses. Indent its senses under it.")
        for sense_id, id_node, fields in listed:
            if (word_key(lemma), pos, sense_id) in seen:
                raise _Misplaced(id_node, f"'{word}' has two senses '{sense_id}'. Rename one.")
            if sense_id.lower() in FIELDS and not isinstance(fields, yaml.MappingNode):
                raise _Misplaced(id_node, f"'{sense_id}' needs a sense. Indent it under one.")
            seen.add((word_key(lemma), pos, sense_id))
            yield Entry(lemma.replace("_", " "), pos, sense_id, _gloss(fields))


def _gloss(fields: yaml.Node) -> Gloss:
    if isinstance(fields, yaml.ScalarNode):
        return Gloss(definition=_text(fields))
    gloss = Gloss()
    for name, name_node, value in _items(fields, f"any of {', '.join(FIELDS)}"):
        name = name.lower()
        if name not in FIELDS:
            raise _Misplaced(name_node, f"unknown field '{name}'. Use {', '.join(FIELDS)}.")
        if name == "definition":
            gloss.definition = _text(value)
            continue
        if isinstance(value, yaml.SequenceNode):
            texts = [_text(item) for item in value.value]
        else:
            texts = [_text(value)] if name == "examples" else re.split("[,;]", _text(value))
        getattr(gloss, name).extend(text.strip() for text in texts if text.strip())
    return gloss


def _items(node: yaml.Node, expected: str) -> Iterator[tuple[str, yaml.Node, yaml.Node]]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if not (name := _text(key, nullable=False)):
                raise _Misplaced(key, f"a name is empty. Expected {expected}.")
            yield name, key, value
    elif not isinstance(node, yaml.ScalarNode) or _text(node):
        raise _Misplaced(node, f"expected {expected}.")


def _text(node: yaml.Node, nullable: bool = True) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _Misplaced(node, "expected text. Put it in quotes if it holds a colon.")
    if nullable and not node.style and node.value in ("null", "~"):
        return ""
    # JSON writes an emoji as two escapes, which YAML leaves apart.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16").strip()
