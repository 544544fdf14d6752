"""The SensEval scorer.

Any gold tag earns full credit, and several answers share one point. Precision is over the
instances attempted and recall over the whole key.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from spacy.tokens import Doc, Span
from spacy.training import Example

from .annotations import Mention, covering_span, origin_of, read_mentions, read_value
from .inventory.words import same_sense_key


@dataclass(frozen=True)
class Answer:
    """A system's weighted senses for one instance, beside the right ones."""

    mention: Mention
    senses: Mapping[str, float]
    confidence: float | None = None

    @property
    def credit(self) -> float:
        gold = {same_sense_key(label) for label in self.mention.labels}
        right = sum(w for sense, w in self.senses.items() if same_sense_key(sense) in gold)
        return right / sum(self.senses.values()) if right else 0.0


def prf(answers: Sequence[Answer], spurious: int = 0) -> dict[str, float]:
    """spurious: answers that were given where there is no instance."""
    credit = sum(answer.credit for answer in answers)
    attempted = sum(bool(answer.senses) for answer in answers) + spurious
    return {
        "p": credit / attempted if credit else 0.0,
        "r": credit / len(answers) if credit else 0.0,
        "f": 2 * credit / (attempted + len(answers)) if credit else 0.0,
        "correct": credit,
        "attempted": attempted,
        "total": len(answers),
    }


def prf_by(answers: Iterable[Answer], key: Callable[[Mention], str]) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for answer in answers:
        groups[key(answer.mention)].append(answer)
    return {name: prf(groups[name]) for name in sorted(groups)}


def coarsen(answer: Answer, parents: Mapping[str, str]) -> Answer:
    """Replace each sense, on both sides, by the top of its branch in a sense map."""
    senses: dict[str, float] = defaultdict(float)
    for sense, weight in answer.senses.items():
        senses[parents.get(sense, sense)] += weight
    labels = tuple(parents.get(label, label) for label in answer.mention.labels)
    return Answer(replace(answer.mention, labels=labels), senses)


def confusions(answers: Iterable[Answer]) -> Counter[tuple[str, str, str]]:
    """How often each (lemma, gold sense, answered sense) went wrong."""
    return Counter(
        (a.mention.lemma, a.mention.labels[0], max(a.senses, key=a.senses.__getitem__))
        for a in answers
        if a.senses and not a.credit
    )


def calibration_error(answers: Iterable[Answer], bins: int = 10) -> float | None:
    """Expected calibration error, over equal-width bins of confidence."""
    gaps, total = [0.0] * bins, 0
    for answer in answers:
        if answer.confidence is not None:
            gaps[min(int(answer.confidence * bins), bins - 1)] += answer.confidence - answer.credit
            total += 1
    return sum(map(abs, gaps)) / total if total else None


def read_answers(predicted: Doc, mentions: Iterable[Mention]) -> Iterator[Answer]:
    """What a tagged Doc says for each mention. The span must be right too."""
    for mention in mentions:
        span = covering_span(predicted, mention.start, mention.end)
        sense = read_value(span[0], "sense")
        if not sense or not _has_one_sense(span):
            yield Answer(mention, {})
            continue
        if (origin := _origin(span, mention)) and not set(mention.labels).isdisjoint(origin):
            mention = replace(mention, labels=(sense, *mention.labels))  # Gold named the synset.
        probs = read_value(span[0], "sense_probs") or {}
        yield Answer(mention, {sense: 1.0}, probs.get(sense))


def _has_one_sense(span: Span) -> bool:
    return len({read_value(token, "sense") for token in span}) == 1


def _origin(span: Span, mention: Mention) -> tuple[str, ...]:
    if any("%" in label for label in mention.labels) or not (origin := origin_of(span[0])):
        return ()
    inventory, row = origin
    return inventory.synset_names(row)


def score_senses(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    answers = [a for eg in examples for a in read_answers(eg.x, read_mentions(eg.y))]
    answers = [answer for answer in answers if answer.mention.labels]
    scores = prf(answers)
    return {f"wsd_{name}": scores[name] if answers else None for name in "prf"}


def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_senses
