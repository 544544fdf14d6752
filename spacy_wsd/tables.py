"""Tables: read as people and spreadsheets save them, and written so that text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from .errors import InputError
from .files import MAX_BYTES, File

SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 20
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA_STARTS = ("=", "+", "-", "@", "'")


def read_table(file: File, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The line number and cells of each row under the header that names `columns`."""
    # A spreadsheet counts a line break inside a cell as one character.
    lines = list(io.StringIO(file.text(), newline=None))
    first, separator, names = _find_header(file, lines, columns)
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader(lines[first:], delimiter=separator, strict=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                problem = "more cells than the header. Put quotes around text with a separator."
                raise InputError.at(file.name, first + reader.line_num, problem)
            if any(cell.strip() for cell in cells):
                yield first + reader.line_num, dict(zip(names, cells, strict=False))
    except csv.Error as error:
        problem = f"{error}. Close each quoted cell, and double the quotes inside it."
        raise InputError.at(file.name, first + reader.line_num, problem) from None


def printable(text: object) -> str:
    """Users' text must not steer a terminal."""
    return _CONTROL.sub(lambda c: " " if c[0].isspace() else repr(c[0])[1:-1], str(text))


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns. No cell is cut or wrapped, so a sense key can be copied or searched for."""
    lines = [[printable(cell) for cell in row] for row in [header, *rows]]
    widths = [min(48, max(map(cell_len, column))) for column in zip(*lines, strict=True)]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        for line in lines
    )
    return "".join("  ".join(cells).rstrip() + "\n" for cells in padded)


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def _find_header(
    file: File, lines: list[str], columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:LINES_ABOVE_HEADER], 1):
        for separator in SEPARATORS:
            names = [name.strip().strip('"').strip().lower() for name in line.split(separator)]
            if set(columns) <= set(names):
                if twice := [name for name in names if name and names.count(name) > 1]:
                    raise InputError.at(file.name, number, f"two '{twice[0]}' columns. Keep one.")
                return number, separator, names
    raise InputError.at(
        file.name, None, f"no header has the columns {', '.join(columns)}. Add or rename them."
    )
