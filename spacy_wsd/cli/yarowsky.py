from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import WSDError
from ..tables import format_table
from .app import LangOption, check_model_output, command, say


@command
def bootstrap(
    senses: Annotated[Path, Argument(help="A senses file with seeds, examples or definitions.")],
    texts: Annotated[list[Path], Argument(help="Text or JSONL files, or folders of them.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to save the pipeline in.")],
    vectors: Annotated[str | None, Option(help="A pipeline whose vectors grow the seeds.")] = None,
    base: Annotated[str | None, Option(help="A pipeline to add to, for its syntax.")] = None,
    lang: LangOption = "en",
    window: Annotated[int, Option(help="Tokens to read on each side.")] = 50,
    discourse: Annotated[bool, Option("--discourse", help="One sense per document.")] = False,
) -> None:
    """Learn a decision list from a few seeds and raw text."""
    from tqdm import tqdm

    from ..corpus.texts import read_texts
    from ..files import check_not_inputs, replacing
    from ..pipeline import yarowsky_training
    from ..pipeline.loading import load_pipeline, sense_components

    check_model_output(output, "wsd_yarowsky")
    check_not_inputs([output], [vectors, base])
    stream = tqdm(read_texts(texts), desc="Reading", unit=" texts", leave=False, disable=None)
    nlp = yarowsky_training.bootstrap(
        senses,
        stream,
        nlp=load_pipeline(base) if base else lang,
        window=window,
        vectors=vectors,
        discourse=discourse,
    )
    with replacing(output) as draft:
        nlp.to_disk(draft)
    history = sense_components(nlp)[-1].history  # type: ignore[attr-defined]
    rounds = ([word, i, *r.values()] for word in history for i, r in enumerate(history[word]))
    print(format_table(["Word", "Round", "Rules", "Labelled", "Residual"], rounds))
    say(f"Saved to {output}. Its rules are in {output / 'wsd_yarowsky' / 'rules.tsv'}")


@command
def rules(
    model: Annotated[str, Argument(help="A folder or an installed pipeline.")],
    word: Annotated[str | None, Argument(help="One word. Default: all.")] = None,
) -> None:
    """Print a decision list, strongest rule first."""
    from ..pipeline.loading import load_pipeline, sense_components
    from ..pipeline.yarowsky import YarowskyTagger

    taggers = [c for c in sense_components(load_pipeline(model)) if isinstance(c, YarowskyTagger)]
    if not taggers:
        raise WSDError(f"{model} has no decision list. Make one with `spacy wsd bootstrap`.")
    if not (found := [rule for tagger in taggers for rule in tagger.rules(word)]):
        words = ", ".join(word for tagger in taggers for word in list(tagger.inventory.words)[:20])
        raise WSDError(f"{model} has no rules for '{word}'. Its words include: {words}.")
    rows = ([r.word, f"{r.score:.2f}", r.position, r.sense, r.collocation] for r in found)
    print(format_table(["Word", "Score", "Position", "Sense", "Collocation"], rows), end="")
