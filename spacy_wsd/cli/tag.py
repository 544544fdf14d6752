import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import InputError, WSDError
from ..tables import format_table
from .app import ModelOption, command, note

if TYPE_CHECKING:
    from ..corpus.texts import Record
    from ..tagging.job import Job


@command
def tag(
    files: Annotated[
        list[Path] | None,
        Argument(help="Text or JSONL files, or folders. Default: standard input."),
    ] = None,
    text: Annotated[str | None, Option("--text", "-t", help="Tag this text.")] = None,
    model: ModelOption = None,
    format: Annotated[
        str | None,
        Option("--format", "-f", help="table, jsonl, html or spacy. Default: by --output."),
    ] = None,
    destination: Annotated[
        str | None,
        Option("--output", "-o", help="A file, or a folder (no suffix) to get one for each input."),
    ] = None,
    jsonl: Annotated[bool, Option("--jsonl", help="Standard input is JSONL.")] = False,
    senses: Annotated[Path | None, Option(help="Add the senses in this senses file.")] = None,
    replace: Annotated[bool, Option("--replace", help="They replace WordNet's.")] = False,
    words: Annotated[str, Option(help="Tag only these words, separated by commas.")] = "",
    pos: Annotated[str, Option(help="Tag only these parts of speech, such as n,v.")] = "",
    threshold: Annotated[float | None, Option(help="Give no sense below this confidence.")] = None,
    n_process: Annotated[int, Option("--n-process", "-n", min=1, help="Processes to use.")] = 1,
    scheduler: Annotated[
        str | None, Option(help="Run on the Dask scheduler at this address.")
    ] = None,
) -> None:
    """Tag text, files or a whole corpus."""
    from ..corpus.texts import Record, limit_length, read_path, read_records
    from ..files import check_not_inputs, walk
    from ..tagging.job import Job

    if text is not None and files:
        raise WSDError("Give --text or files, not both.")
    if replace and not senses:
        raise WSDError("--replace needs a senses file. Give it as --senses.")
    if files and " " in str(files[0]) and not os.path.exists(files[0]):
        raise InputError.at(
            files[0], None, "no such file or folder. To tag these words, use --text."
        )
    output = Path(destination) if destination else None
    folder = output if files and destination and _is_folder(destination) else None
    format = _choose_format(format, output, is_folder=bool(folder))
    if format == "spacy" and not output:
        raise WSDError("The spacy format is binary. Give --output.")
    if scheduler and not folder:
        raise WSDError("--scheduler shares out files. Give input files, and a folder as --output.")
    if model and Path(model).exists():
        model = str(Path(model).resolve())
    job = Job(
        format, model, senses and senses.resolve(), replace, _listed(words), _listed(pos), threshold
    )
    paths = [path for root in files or () for path in walk(root)]
    if files and not paths:
        raise WSDError(f"No files in {files[0]}. Give a folder with text or JSONL files.")
    errors = 0

    def report(error: str) -> None:
        nonlocal errors
        errors += 1
        note(error)

    if files and folder:
        _tag_corpus(job, files, folder, n_process, scheduler, report)
    else:
        check_not_inputs([output], [*paths, senses])
        records: Iterable[Record] = (record for path in paths for record in read_path(path))
        if text is not None:
            records = [limit_length(Record("--text", 0, {"text": text}))]
        elif not files:
            records = read_records(sys.stdin.buffer, "standard input", jsonl)
        _tag_stream(job, records, output, n_process, report)
    if errors:
        raise WSDError(f"{errors:,} problem(s) are listed above. Everything else is tagged.")


def _is_folder(name: str) -> bool:
    path = Path(name)
    return path.is_dir() or name.endswith(("/", os.sep)) or not (path.suffix or path.exists())


def _choose_format(name: str | None, output: Path | None, *, is_folder: bool) -> str:
    from ..tagging.formats import FORMATS

    if name is None:
        by_suffix = {"": "table", **{known.suffix: key for key, known in FORMATS.items()}}
        suffix = ".jsonl" if is_folder else output.suffix.lower() if output else ""
        name = by_suffix.get(suffix, suffix)
    if name not in FORMATS:
        raise WSDError(f"Unknown format '{name}'. Give --format {', '.join(FORMATS)}.")
    return name


def _tag_stream(
    job: "Job",
    records: Iterable["Record"],
    output: Path | None,
    n_process: int,
    report: Callable[[str], None],
) -> None:
    from tqdm import tqdm

    from ..files import replacing
    from ..tagging.job import tag_records
    from ..tagging.workers import local_workers

    with ExitStack() as stack:
        stream = sys.stdout.buffer
        if output:
            stream = stack.enter_context(stack.enter_context(replacing(output)).open("wb"))
            records = tqdm(records, unit=" texts", leave=False, disable=None)
        mapper = stack.enter_context(local_workers(n_process))
        tag_records(job, job.signature(), records, stream, report, mapper)
        stream.flush()


def _tag_corpus(
    job: "Job",
    sources: list[Path],
    folder: Path,
    n_process: int,
    scheduler: str | None,
    report: Callable[[str], None],
) -> None:
    from tqdm import tqdm

    from ..tagging.shards import plan_shards, tag_shard
    from ..tagging.workers import dask_workers, local_workers

    shards = plan_shards(sources, folder, job.format)
    work = partial(tag_shard, job, job.signature())
    with dask_workers(scheduler) if scheduler else local_workers(n_process) as mapper:
        if scheduler or len(shards) >= 2 * n_process:
            results = mapper(work, shards)
        else:  # Too few files to share out, so share out the parts of each.
            results = (work(shard, mapper) for shard in shards)
        for errors in tqdm(results, total=len(shards), unit=" files", disable=None):
            for error in errors:
                report(error)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


@command
def senses(
    word: Annotated[str, Argument(help="A word or expression, in any inflection.")],
    model: ModelOption = None,
) -> None:
    """List a word's senses, for writing rules."""
    from ..pipeline.loading import load_pipeline, sense_components

    found = [s for c in sense_components(load_pipeline(model)) for s in c.senses(word)]
    if not found:
        raise WSDError(f"The model has no senses for '{word}'. Check the spelling, or add some.")
    rows = ([s.id, s.synset or "", s.supersense or s.pos or "", s.meaning] for s in found)
    print(format_table(["Sense", "Synset", "Kind", "Meaning"], rows), end="")
