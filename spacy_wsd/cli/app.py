"""What the commands share: the application, error reports, tables and loading a model."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import srsly
import typer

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


def check_corpus_name(path: Path) -> None:
    if path.suffix != ".spacy":
        raise InputError.at(path, None, "a corpus's name must end in .spacy.")


def check_model_output(path: Path) -> None:
    """Saving replaces the folder, so it must hold nothing but an earlier pipeline."""
    if not path.exists():
        return
    if path.is_dir():
        entries = list(path.iterdir())
        known = {"config.cfg", "meta.json", "tokenizer", "vocab"}
        if (path / "meta.json").is_file():
            known |= set(srsly.read_json(path / "meta.json").get("components", []))
        if all(entry.name in known for entry in entries):
            return
    raise InputError.at(path, None, "this holds more than a pipeline. Give a new or empty folder.")


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)
