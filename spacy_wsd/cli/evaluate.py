from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from ..tables import format_table
from .app import GpuOption, ModelOption, command, say, use_gpu

MAX_WORDS_SHOWN = 60
CONFUSIONS_SHOWN = 10


@command
def evaluate(
    data: Annotated[Path, Argument(help="A corpus from `spacy wsd convert`.")],
    model: ModelOption = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write scores as JSON.")] = None,
    answers: Annotated[Path | None, Option(help="Write a SensEval answer file.")] = None,
    sense_map: Annotated[Path | None, Option(help="A sense map, for coarse grain.")] = None,
    predictions: Annotated[Path | None, Option(help="Score this answer file instead.")] = None,
    raw: Annotated[bool, Option("--raw", help="Let the model find its own targets.")] = False,
    skip: Annotated[
        str | None, Option(help="Leave out documents whose ids begin with this.")
    ] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Score a model on a corpus, as the SensEval scorer does."""
    import srsly
    from spacy.vocab import Vocab

    from ..annotations import read_mentions
    from ..corpus.docs import read_docs
    from ..corpus.keys import format_answers, listed_answer, read_key, read_sense_map
    from ..files import check_not_inputs, read_file, replacing
    from ..pipeline.evaluation import Run, named_mentions, run_pipeline, summarise
    from ..pipeline.loading import load_pipeline

    check_not_inputs([output, answers], [data, predictions, sense_map])
    use_gpu(gpu_id)
    parents = read_sense_map(sense_map) if sense_map else None
    references = list(read_docs(data, Vocab()))
    if skip:
        references = [
            d for d in references if not any(m.id.startswith(skip) for m in read_mentions(d))
        ]
    if predictions:
        mentions = [mention for group in named_mentions(references) for mention in group]
        key = read_key(read_file(predictions), {mention.id for mention in mentions})
        if not key:
            raise InputError.at(predictions, None, f"this names no instance of {data}.")
        run = Run([listed_answer(mention, key.get(mention.id, {})) for mention in mentions])
    else:
        run = run_pipeline(load_pipeline(model), references, raw=raw)
    if answers:
        lexical_sample = len(run.answers) <= len(references)
        with replacing(answers) as draft:
            draft.write_text(format_answers(run.answers, name_words=lexical_sample), "utf-8")
    scores = summarise(run, parents)
    if not scores["wsd_total"]:
        raise InputError.at(data, None, "no gold senses to score. Convert it with --key.")
    if output:
        with replacing(output) as draft:
            srsly.write_json(draft, scores)
    _report(scores)


def _report(scores: dict[str, Any]) -> None:
    overall = {
        "Fine": {name.removeprefix("wsd_"): value for name, value in scores.items()},
        "Coarse": scores["coarse"],
        "Most frequent sense": scores["most_frequent_sense"],
    }
    words = sorted(scores["by_word"].items(), key=lambda item: -item[1]["total"])
    for title, groups in {
        "": overall,
        "Test set": scores["by_source"],
        "Part of speech": scores["by_pos"],
        "Word": dict(sorted(words[:MAX_WORDS_SHOWN])),
    }.items():
        rows = [
            [
                name,
                *(f"{100 * s[k]:.1f}" for k in "prf"),
                f"{s['correct']:g}",
                s["attempted"],
                s["total"],
            ]
            for name, s in groups.items()
            if s
        ]
        if rows:
            print(format_table([title, "P", "R", "F", "Correct", "Attempted", "Total"], rows))
    if mistakes := [list(row.values()) for row in scores["confusions"][:CONFUSIONS_SHOWN]]:
        print(format_table(["Confusion", "Gold", "Answer", "Count"], mistakes))
    if scores["calibration_error"] is not None:
        say(f"Expected calibration error: {scores['calibration_error']:.3f}")
    if unknown := scores["unknown_labels"]:
        examples = ", ".join(list(unknown)[:3])
        say(f"{sum(unknown.values()):,} gold labels are not in the model's inventory: {examples}")
