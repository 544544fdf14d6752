from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..files import check_not_inputs, replacing
from .app import GpuOption, check_corpus_names, check_model_output, command, note, say, use_gpu


@command
def export(
    model: Annotated[str, Argument(help="A pipeline with a trained wsd_transformer.")],
    output: Annotated[Path, Argument(help="The folder to save the exported pipeline in.")],
) -> None:
    """Export a wsd_transformer to int8 ONNX, as a pipeline that runs on `wsd`."""
    from ..pipeline.exporting import export_pipeline
    from ..pipeline.loading import load_pipeline

    check_model_output(output, "wsd")
    check_not_inputs([output], [model])
    nlp, difference = export_pipeline(load_pipeline(model))
    with replacing(output) as draft:
        nlp.to_disk(draft)
    say(f"Checked against PyTorch: {difference:.1%} of the probability moved. Saved to {output}")


@command
def teach(
    teacher: Annotated[str, Argument(help="A trained or exported pipeline.")],
    sources: Annotated[
        list[Path], Argument(help="Corpora, or text in files, folders or archives.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The .spacy file to write.")],
    pattern: Annotated[
        str | None, Option("--remove", help="A regular expression for markup to take out of text.")
    ] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Record a teacher's probabilities in a corpus, for a smaller model to train on."""
    from tqdm import tqdm

    from ..corpus.docs import write_docs
    from ..pipeline.loading import load_pipeline
    from ..pipeline.teaching import read_sources, teach_docs

    check_corpus_names(output)
    check_not_inputs([output], sources)
    use_gpu(gpu_id)
    nlp = load_pipeline(teacher)
    docs = read_sources(nlp, sources, pattern, lambda error: note(f"Left out {error}"))
    write_docs(tqdm(teach_docs(nlp, docs), unit=" windows", disable=None), output)
    say(f"Wrote {output}")
