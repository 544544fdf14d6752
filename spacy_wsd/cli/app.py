"""What the commands share: the application, error reports, tables and loading a model."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Annotated, Any

import typer

from ..errors import WSDError

app = typer.Typer(help="Word sense disambiguation.", no_args_is_help=True, rich_markup_mode=None)

ModelOption = Annotated[
    str | None,
    typer.Option("--model", "-m", help="A folder or an installed pipeline. Default: built in."),
]
LangOption = Annotated[str, typer.Option("--lang", "-l", help="The text's language.")]
GpuOption = Annotated[int, typer.Option("--gpu-id", "-g", help="A GPU, or -1 for the CPU.")]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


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


def printable(text: object) -> str:
    """Users' text must not steer a terminal."""
    return _CONTROL.sub(lambda c: " " if c[0].isspace() else repr(c[0])[1:-1], str(text))


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns. No cell is cut or wrapped, so a sense key can be copied or searched for."""
    from rich.cells import cell_len

    lines = [[printable(cell) for cell in row] for row in [header, *rows]]
    widths = [min(48, max(map(cell_len, column))) for column in zip(*lines, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        for line in lines
    )
    return "".join("  ".join(cells).rstrip() + "\n" for cells in padded)
