"""Showing senses to a person: as table rows, or drawn by displaCy."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice

from spacy.displacy import EntityRenderer
from spacy.tokens import Doc

from .annotations import candidates, read_value
from .inventory import Sense

ALTERNATIVES = 4
COLOURS = {"N": "#cfe8ff", "V": "#ffe2b8", "A": "#d5f2cf", "R": "#f0d9f7", "ANY": "#e6e6e6"}
STYLE = """<style>
.wsd { position: relative; padding: .2em .4em; border-radius: .35em; color: #111 }
.wsd > small { font-size: .7em; margin-left: .4em; color: #444 }
.wsd > span { display: none; position: absolute; z-index: 1; left: 0; top: 2.3em; width: 30em;
  max-width: 70vw; padding: .6em; font-size: .8em; line-height: 1.5; background: #fff;
  border: 1px solid #999; border-radius: .35em }
.wsd:hover > span, .wsd:focus > span { display: block }
</style>
"""
PAGE_START = f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Word senses</title>
{STYLE}</head><body style="font-family: sans-serif; margin: 2em 2em 12em">
"""
PAGE_END = "</body></html>\n"
_MARK = (
    '<mark class="wsd" tabindex="0" style="background: {bg}">'
    "{text}<small>{caption}</small><span>{alternatives}</span></mark>"
)


class Html(str):
    """Markup that a notebook draws."""

    def _repr_html_(self) -> str:
        return str(self)


def render(docs: Doc | Iterable[Doc], *, page: bool = False) -> Html:
    """Draw tagged text, with the likeliest senses of each word on hover."""
    body = "".join(map(render_body, [docs] if isinstance(docs, Doc) else docs))
    return Html(PAGE_START + body + PAGE_END if page else STYLE + body)


def render_body(doc: Doc) -> str:
    marks = []
    for span in doc._.senses:
        sense: Sense = span[0]._.sense_info
        lines = (
            f"<b>{prob:.0%}</b> {escape(other.id)} &middot; {escape(other.meaning)}"
            for other, prob in islice(candidates(span[0]), ALTERNATIVES)
        )
        hints = [*sense.synonyms, *(parent.lemma for parent in sense.hypernyms)]
        caption = next(iter(hints), "") if sense.synset else sense.id
        params = {"caption": escape(caption), "alternatives": "<br>".join(lines)}
        label = (sense.pos or "any").upper()
        marks.append(
            {"start": span.start_char, "end": span.end_char, "label": label, "params": params}
        )
    renderer = EntityRenderer({"template": _MARK, "colors": COLOURS})
    return renderer.render_ents(doc.text, marks, None) + "\n"


def table_rows(doc: Doc) -> Iterator[list[str]]:
    """Word, sense, confidence and meaning."""
    for span in doc._.senses:
        confidence = read_value(span[0], "sense_probs")[span.label_]
        yield [
            " ".join(span.text.split()),
            span.label_,
            f"{confidence:.2f}",
            span[0]._.sense_info.meaning,
        ]
