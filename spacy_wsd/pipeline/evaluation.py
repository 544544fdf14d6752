"""Running a pipeline over a corpus, and summing up its answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import Mention, is_complete, mention_span, read_mentions, sense_spans
from ..corpus.reader import make_example
from ..inventory.words import join_word
from ..scoring import Answer, calibration_error, coarsen, confusions, prf, prf_by, read_answers
from .base import SenseComponent
from .loading import sense_components


@dataclass
class Run:
    answers: list[Answer] = field(default_factory=list)
    baseline: list[Answer] = field(default_factory=list)
    unknown_labels: Counter[str] = field(default_factory=Counter)
    # Expressions that were tagged although a fully tagged Doc does not have them.
    spurious: int = 0


def named_mentions(references: Iterable[Doc]) -> Iterator[list[Mention]]:
    """Each Doc's mentions, with ids that fit an answer file."""
    for i, doc in enumerate(references):
        yield [
            replace(m, id="_".join(m.id.split()) or f"doc{i}.{m.start}") for m in read_mentions(doc)
        ]


def run_pipeline(nlp: Language, references: Sequence[Doc], *, raw: bool = False) -> Run:
    """Tag the gold targets, or with `raw` let the pipeline find its own."""
    components = sense_components(nlp)[::-1]
    docs = nlp.pipe(make_example(nlp, doc, raw=raw).x for doc in references)
    run = Run()
    for doc, reference, mentions in zip(docs, references, named_mentions(references), strict=True):
        resolved = [_add_baseline(run, components, doc, mention) for mention in mentions]
        answers = list(read_answers(doc, resolved))
        run.answers += answers
        if raw and is_complete(reference):
            run.spurious += len(sense_spans(doc)) - sum(bool(answer.senses) for answer in answers)
    return run


def _add_baseline(
    run: Run, components: list[SenseComponent], doc: Doc, mention: Mention
) -> Mention:
    """Answer with the commonest sense, and return the mention in the inventory's own terms."""
    span = mention_span(doc, mention)
    senses, lemma, labels = {}, mention.lemma or span.text.lower(), list(mention.labels)
    unknown = list(labels)
    for component in components:
        inventory = component.inventory
        if rows := component.finder.given(span).rows:
            senses, lemma = (
                {inventory.ids[rows[0]]: 1.0},
                mention.lemma or inventory.lemmas[rows[0]],
            )
            found = {label: inventory.find(label, rows) for label in labels}
            labels = [x if row is None else inventory.ids[row] for x, row in found.items()]
            unknown = [label for label, row in found.items() if row is None]
            break
    mention = replace(mention, lemma=lemma, labels=tuple(labels))
    run.baseline.append(Answer(mention, senses))
    run.unknown_labels.update(unknown)
    return mention


def summarise(run: Run, sense_map: Mapping[str, str] | None = None) -> dict[str, Any]:
    answers = [answer for answer in run.answers if answer.mention.labels]
    baseline = [answer for answer in run.baseline if answer.mention.labels]
    fine = prf(answers, run.spurious)
    by_source = prf_by(answers, _source)
    return {
        **{f"wsd_{name}": value for name, value in fine.items()},
        "coarse": prf([coarsen(answer, sense_map) for answer in answers]) if sense_map else None,
        "most_frequent_sense": prf(baseline) if baseline else None,
        "calibration_error": calibration_error(answers),
        "by_source": by_source if len(by_source) > 1 else {},
        "by_pos": prf_by(answers, lambda mention: mention.pos or "unknown"),
        "by_word": prf_by(answers, lambda mention: join_word(mention.lemma, mention.pos)),
        "confusions": [
            {"word": word, "gold": gold, "answer": answer, "count": count}
            for (word, gold, answer), count in confusions(answers).most_common(50)
        ],
        "unknown_labels": dict(run.unknown_labels.most_common()),
    }


def _source(mention: Mention) -> str:
    """The test set in an id such as "senseval2.d000.s000.t000"."""
    source, found, _ = mention.id.partition(".d0")
    return source if found else ""
