"""Where predictions, gold senses and given targets live on a Doc.

Predictions are token extensions with plain values, which survive merges and every kind of
serialisation. Gold and given targets are separate span groups, so gold cannot leak.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any
from weakref import WeakSet

from spacy.tokens import Doc, Span, SpanGroup, Token

from .errors import WSDError
from .files import FORMAT_VERSION
from .inventory import Inventory, Sense
from .inventory.words import part_of_speech, word_key

GOLD_KEY = "wsd_gold"
TARGETS_KEY = "wsd_targets"

# A Doc holds only plain values, so it names its inventory and this finds it again.
_inventories: WeakSet[Inventory] = WeakSet()
# Components that load on first use, which may have been in another process.
lazy_components: WeakSet[Any] = WeakSet()


@dataclass(frozen=True)
class Mention:
    """A stretch of text to disambiguate, by character offsets, and its right senses if known."""

    start: int
    end: int
    lemma: str = ""
    pos: str = ""
    id: str = ""
    labels: tuple[str, ...] = ()


def register_extensions() -> None:
    # `sense_origin` is "inventory fingerprint:row of the sense:token's place in its expression".
    for name in ("sense", "sense_probs", "sense_origin"):
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Token.has_extension("sense_info"):
        Token.set_extension("sense_info", getter=sense_info)
    if not Doc.has_extension("senses"):
        Doc.set_extension("senses", getter=sense_spans)


def register_inventory(inventory: Inventory) -> None:
    _inventories.add(inventory)


def write_sense(
    doc: Doc, offsets: list[int], sense: str | None, probs: dict[str, float], origin: str
) -> None:
    """Annotate the tokens of one expression, given their character offsets."""
    # These are the entries that `token._` would write, at a tenth of its cost.
    data: dict[Any, Any] = doc.user_data
    for place, offset in enumerate(offsets):
        data["._.", "sense", offset, None] = sense
        data["._.", "sense_probs", offset, None] = dict(probs) if place else probs
        data["._.", "sense_origin", offset, None] = f"{origin}:{place}"


def read_value(token: Token, name: str) -> Any:
    data: dict[Any, Any] = token.doc.user_data
    return data.get(("._.", name, token.idx, None))


def expressions(doc: Doc) -> Iterator[tuple[int, int]]:
    """The token range of each expression that a component has scored."""
    start, previous, previous_place = 0, "", 0
    for token in doc:
        origin, _, place = (read_value(token, "sense_origin") or ":0").rpartition(":")
        if origin != previous or int(place) <= previous_place:
            if previous:
                yield start, token.i
            start = token.i
        previous, previous_place = origin, int(place)
    if previous:
        yield start, len(doc)


def sense_spans(doc: Doc) -> list[Span]:
    """A span for each word or multiword expression with a sense, labelled with that sense."""
    labelled = ((start, end, read_value(doc[start], "sense")) for start, end in expressions(doc))
    return [Span(doc, start, end, label=sense) for start, end, sense in labelled if sense]


def origin_of(token: Token) -> tuple[Inventory, int] | None:
    """The inventory and row of a token's likeliest sense."""
    if not (origin := read_value(token, "sense_origin")):
        return None
    fingerprint, row, _ = origin.split(":")
    for inventory in chain(list(_inventories), (c.inventory for c in list(lazy_components))):
        if inventory.fingerprint == fingerprint or fingerprint in inventory.ancestors:
            return inventory, int(row)
    raise WSDError("Load the pipeline that tagged this Doc, and keep it, to look its senses up.")


def sense_info(token: Token) -> Sense | None:
    origin = origin_of(token) if read_value(token, "sense") else None
    return Sense(*origin) if origin else None


def candidates(token: Token) -> Iterator[tuple[Sense, float]]:
    """`sense_probs`, with each id as a Sense."""
    if not (origin := origin_of(token)):
        return
    inventory, row = origin
    for name, prob in read_value(token, "sense_probs").items():
        # Another sense is of the winner's word or the token's, or else its key names its own.
        words = inventory.lemmas[row], name.partition("%")[0], token.text
        found = inventory.find(name, [r for word in words for r in inventory.rows(word_key(word))])
        if found is not None:
            yield Sense(inventory, found), prob


def sense_probability(token: Token, senses: Iterable[str | Sense]) -> float:
    """The probability that a token has any of these senses, or any sense of these synsets."""
    listed = [senses] if isinstance(senses, str | Sense) else senses
    wanted = {sense.id if isinstance(sense, Sense) else sense for sense in listed}
    probs: dict[str, float] = read_value(token, "sense_probs") or {}
    if probs and not all("%" in name or name in probs for name in wanted):
        wanted |= {sense.id for sense, _ in candidates(token) if not wanted.isdisjoint(sense.names)}
    return min(1.0, sum((prob for name, prob in probs.items() if name in wanted), 0.0))


def target(span: Span, *, lemma: str = "", pos: str = "", id: str = "") -> Span:
    """A span for `doc.spans["wsd_targets"]` that names its lemma or part of speech."""
    if pos and not part_of_speech(pos):
        raise WSDError(f"Unknown part of speech '{pos}'. Use n, v, a, r, NOUN, VERB, ADJ or ADV.")
    return Span(span.doc, span.start, span.end, label=pos, kb_id=lemma, span_id=id)


def mention_span(doc: Doc, mention: Mention) -> Span:
    """A mention as a target. If its tokens hold more, as "plant[1" does, it names its own word."""
    span, lemma = covering_span(doc, mention.start, mention.end), mention.lemma
    if not lemma and (span.start_char, span.end_char) != (mention.start, mention.end):
        lemma = span.text[mention.start - span.start_char : mention.end - span.start_char]
    return target(span, lemma=lemma, pos=mention.pos, id=mention.id)


def give_targets(doc: Doc, mentions: Sequence[Mention]) -> list[Span]:
    """Ask for answers to these mentions. Without any, a component finds its own."""
    spans = [mention_span(doc, mention) for mention in mentions]
    if spans:
        doc.spans[TARGETS_KEY] = spans
    return spans


def write_mentions(doc: Doc, mentions: Sequence[Mention], *, complete: bool = False) -> None:
    """Store gold and targets. In a `complete` Doc, words outside them have no sense."""
    gold = [
        Span(doc, span.start, span.end, label, span_id=mention.id)
        for mention, span in zip(mentions, give_targets(doc, mentions), strict=True)
        for label in mention.labels
    ]
    attrs = {"format": FORMAT_VERSION, "complete": complete}
    doc.spans[GOLD_KEY] = SpanGroup(doc, name=GOLD_KEY, attrs=attrs, spans=gold)


def read_mentions(doc: Doc) -> list[Mention]:
    labels: dict[tuple[int, int, str], list[str]] = {}
    for span in doc.spans.get(GOLD_KEY, []):
        labels.setdefault((span.start_char, span.end_char, span.id_), []).append(span.label_)
    mentions = []
    for span in doc.spans.get(TARGETS_KEY, []):
        start, end, pos = span.start_char, span.end_char, part_of_speech(span.label_)
        gold = tuple(labels.pop((start, end, span.id_), ()))
        mentions.append(Mention(start, end, span.kb_id_, pos, span.id_, gold))
    # Gold that a user wrote by hand may have no target beside it.
    mentions += [Mention(a, b, id=name, labels=tuple(x)) for (a, b, name), x in labels.items()]
    return mentions


def is_complete(doc: Doc) -> bool:
    return GOLD_KEY in doc.spans and bool(doc.spans[GOLD_KEY].attrs.get("complete"))


def covering_span(doc: Doc, start: int, end: int) -> Span:
    """The tokens that a range of characters touches."""
    span = doc.char_span(start, end, alignment_mode="expand")
    if span is None or not len(span):
        raise WSDError(f"Characters {start} to {end} cover no token. Check the offsets.")
    return span
