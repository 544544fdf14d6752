"""What the commands share: the application, its options, checks on output, and messages."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer
from thinc.api import require_gpu

from ..errors import InputError, WSDError
from ..tables import printable

app = typer.Typer(help="Word sense disambiguation.", no_args_is_help=True, rich_markup_mode=None)

ModelOption = Annotated[
    str | None,
    typer.Option("--model", "-m", help="A folder or an installed pipeline. Default: built in."),
]
LangOption = Annotated[str, typer.Option("--lang", "-l", help="The text's language.")]
GpuOption = Annotated[int, typer.Option("--gpu-id", "-g", help="A GPU, or -1 for the CPU.")]


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Register a command whose expected failures end in a message, not a traceback."""

    @wraps(function)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            function(*args, **kwargs)
        except BrokenPipeError:
            raise  # Typer ends quietly.
        except (WSDError, OSError) as error:
            note(f"Error: {error}")
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            note("Interrupted. Finished files are whole.")
            raise typer.Exit(130) from None

    return app.command()(run)


def check_corpus_names(*paths: Path | None) -> None:
    """The corpora that one command writes."""
    seen = set()
    for path in filter(None, paths):
        if path.suffix != ".spacy":
            raise InputError.at(path, None, "a corpus's name must end in .spacy.")
        if path.resolve() in seen:
            raise InputError.at(path, None, "this is given twice. Give each corpus its own file.")
        seen.add(path.resolve())


def check_model_output(path: Path, component: str) -> None:
    """Saving replaces the folder, so it may hold only an earlier result of the same command."""
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    meta: Any = srsly.read_json(path / "meta.json") if (path / "meta.json").is_file() else {}
    components = meta.get("components", [])
    known = {"config.cfg", "meta.json", "tokenizer", "vocab", *components}
    if component not in components or any(entry.name not in known for entry in path.iterdir()):
        raise InputError.at(path, None, "this holds other files. Give a new or empty folder.")
    # A component writes its list of contents last.
    files = sorted((path / component).iterdir(), key=lambda file: file.stat().st_mtime)
    contents = path / component / "contents"
    if contents.exists() and files[-1].stat().st_mtime > contents.stat().st_mtime:
        problem = "this was edited or copied after it was saved. Give another folder, or delete it."
        raise InputError.at(files[-1], None, problem)


def use_gpu(gpu_id: int) -> None:
    try:
        if gpu_id >= 0:
            require_gpu(gpu_id)
    except ValueError as error:
        raise WSDError(f"{error}. Install spaCy's CUDA extra, or leave --gpu-id out.") from None


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)
