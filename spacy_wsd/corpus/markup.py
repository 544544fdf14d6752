"""Parsing corpora that are almost XML."""

import html
import re

from lxml import etree

from ..errors import InputError
from ..files import File

_DECLARATION = re.compile(rb"\s*(<\?xml[^>]*\?>)")
_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*+(\[[^\]]*+\])?\s*>", re.IGNORECASE)
_BARE_BRACKET = re.compile(rb"<(?![A-Za-z/!?])")
_ENTITY = re.compile(r"&(#?\w{1,10}) ?;")


def parse(file: File) -> etree._Element:
    """Parse a file that may lack a root or hold bare ampersands. Read text with `unescape`.

    Every ampersand is escaped first, so no entity is ever loaded or expanded.
    """
    data = file.data.removeprefix(b"\xef\xbb\xbf")
    declaration = b""
    if match := _DECLARATION.match(data):
        declaration, data = match[1], data[match.end() :]
    data = _DOCTYPE.sub(lambda doctype: b"\n" * doctype[0].count(b"\n"), data, count=1)
    data = _BARE_BRACKET.sub(b"&lt;", data.replace(b"&", b"&amp;"))
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(b"%s<root>%s</root>" % (declaration, data), parser)
    except etree.XMLSyntaxError as error:
        problem = f"{error.msg}. Repair the markup or its encoding, or download the file again."
        raise InputError.at(file.name, error.lineno, problem) from None


def unescape(text: str | None) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text or "")


def attribute(element: etree._Element, name: str) -> str:
    return unescape(element.get(name)).strip()
