"""One output file for each input file, so that a run can be shared out and resumed."""

import glob
import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus.texts import JSONL_SUFFIXES, read_path
from ..errors import InputError
from ..files import check_not_inputs, replacing, walk
from .formats import FORMATS
from .job import Job, tag_records


class Shard(NamedTuple):
    source: Path
    output: Path


def plan_shards(sources: Sequence[Path], folder: Path, format: str) -> list[Shard]:
    """Outputs mirror each input folder's layout."""
    folder = folder.resolve()
    shards: dict[Path, Path] = {}
    for root in sources:
        for source in walk(root):
            if root.is_dir() and _receipt(source).exists() and folder in source.resolve().parents:
                continue  # An earlier run's output.
            name = source.relative_to(root) if root.is_dir() else Path(source.name)
            if name.suffix.lower() in (".txt", *JSONL_SUFFIXES):
                name = name.with_suffix("")
            output = folder / f"{name}{FORMATS[format].suffix}"
            if shards.setdefault(output, source.absolute()) != source.absolute():
                problem = f"this and {shards[output]} would both be written to {output}."
                raise InputError.at(source, None, f"{problem} Rename one.")
    check_not_inputs(shards, shards.values())
    for output in shards:
        if output.exists() and not _receipt(output).exists():
            problem = "this exists, and no earlier run wrote it. Move it, or give another --output."
            raise InputError.at(output, None, problem)
    return [Shard(source, output) for output, source in shards.items()]


def tag_shard(
    job: Job, signature: str, shard: Shard, map_chunks: Callable[..., Iterable[Any]] = map
) -> list[str]:
    """Tag one file, unless that is done. Returns a message for each bad record, either way."""
    made_from, receipt = [signature, _digest(shard.source)], _receipt(shard.output)
    if shard.output.exists() and receipt.exists() and (earlier := json.loads(receipt.read_bytes())):
        if earlier["digest"] != _digest(shard.output):
            return [f"{shard.output}: this was changed, and is kept. Move it to tag it again."]
        if earlier["made_from"] == made_from:
            return list(earlier["errors"])
    for path in (shard.output, receipt):
        for leftover in path.parent.glob(f".{glob.escape(path.name)}.partial-*"):
            shutil.rmtree(leftover, ignore_errors=True)
    errors: list[str] = []
    with replacing(shard.output) as draft, draft.open("wb") as output:
        tag_records(job, signature, read_path(shard.source), output, errors.append, map_chunks)
        _write(receipt, {})  # Ours, even if we are killed before the next line.
    _write(receipt, {"made_from": made_from, "digest": _digest(shard.output), "errors": errors})
    return errors


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def _receipt(output: Path) -> Path:
    """Says that an output is ours, and what it was made from."""
    return output.with_name(f".{output.name}.receipt")


def _write(path: Path, contents: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(contents))
