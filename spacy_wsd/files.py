"""Reading files, folders and archives, and writing without harming earlier output."""

import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from textwrap import shorten
from typing import IO, Any

import srsly

from .errors import InputError, WSDError

FORMAT_VERSION = 1
BUILT_IN = Path(__file__).parent / "data" / "en"
MAX_BYTES = 2**30
ARCHIVE_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2", ".zip")


@dataclass(frozen=True)
class File:
    """The contents of a file on disk or in an archive."""

    name: str
    data: bytes

    @property
    def path(self) -> PurePosixPath:
        """The name in lower case, for telling kinds of file apart."""
        return PurePosixPath(self.name.lower().replace("\\", "/"))

    def text(self) -> str:
        return decode(self.data, self.name)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The number and the fields of each line that is not blank."""
        for number, line in enumerate(self.text().splitlines(), 1):
            if fields := line.split():
                yield number, fields


def decode(data: bytes, source: str | Path, first_line: int = 1) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise InputError.at(source, line, "this is not UTF-8. Save the file as UTF-8.") from None


def existing(path: str | Path) -> Path:
    if not Path(path).exists():
        raise InputError.at(path, None, "no such file or folder. Check the path.")
    return Path(path)


def walk(path: str | Path) -> list[Path]:
    """A file, or the visible files under a folder in a fixed order."""
    root = existing(path)
    if not root.is_dir():
        return [root]
    return sorted(p for p in root.rglob("*") if p.is_file() and _visible(p.relative_to(root).parts))


def read_file(path: str | Path) -> File:
    _check_size(path, existing(path).stat().st_size)
    return File(str(path), Path(path).read_bytes())


def read_files(path: str | Path) -> list[File]:
    """Every file in a folder or an archive. Archives are read in memory, never unpacked."""
    if not is_archive(existing(path)):
        paths = walk(path)
        _check_size(path, sum(p.stat().st_size for p in paths))
        return [read_file(p) for p in paths]
    files, total = [], 0
    try:
        for name, size, read in _members(Path(path)):
            total += size
            _check_size(path, total)
            if _visible(PurePosixPath(name).parts):
                files.append(File(f"{path}/{name}", read()))
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, LZMAError, zlib.error, OSError):
        problem = "the archive is damaged or incomplete. Delete it and download it again."
        raise InputError.at(path, None, problem) from None
    return sorted(files, key=lambda file: file.name)


def is_archive(path: Path) -> bool:
    return path.is_file() and path.name.lower().endswith(ARCHIVE_SUFFIXES)


def _members(path: Path) -> Iterator[tuple[str, int, Callable[[], bytes]]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            for info in archive.infolist():
                if not info.is_dir():
                    yield info.filename, info.file_size, archive.open(info).read
    else:
        with tarfile.open(path) as tar:
            for member in tar:
                stream: IO[bytes] | None = tar.extractfile(member) if member.isfile() else None
                if stream:
                    yield member.name, member.size, stream.read


def _visible(parts: Iterable[str]) -> bool:
    return not any(part.startswith((".", "__MACOSX")) and part != ".." for part in parts)


def _check_size(source: str | Path, size: int) -> None:
    if size > MAX_BYTES:
        limit = f"{MAX_BYTES >> 20:,} MiB"
        raise InputError.at(source, None, f"this holds more than {limit}. Split it into parts.")


def check_not_inputs(outputs: Iterable[Any], inputs: Iterable[Any]) -> None:
    """Each may hold paths, names of installed pipelines and None."""
    written, read = ({Path(p).resolve() for p in paths if p} for paths in (outputs, inputs))
    for path in written & read:
        raise InputError.at(path, None, "this is an input too. Give another output.")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a path to write a file or a folder to. It becomes `path` only once complete."""
    path = Path(path).resolve()
    if path.exists() and not (path.is_file() or path.is_dir()):  # A pipe or a device.
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.partial-", dir=path.parent) as folder:
        draft = Path(folder, "draft")
        yield draft
        if draft.is_dir() and path.is_dir():
            shutil.move(path, Path(folder, "old"))
        os.replace(draft, path)


def pack(contents: dict[str, Any]) -> bytes:
    """Serialise plain values and arrays under the current format version."""
    return srsly.msgpack_dumps({"format": FORMAT_VERSION, **contents})


def unpack(data: bytes, source: str | Path) -> dict[str, Any]:
    with reading_saved(source):
        contents: Any = srsly.msgpack_loads(data)
        version = contents.pop("format")
    check_format(version, source)
    return dict(contents)


def check_format(version: int, source: str | Path) -> None:
    if version > FORMAT_VERSION:
        problem = (
            f"saved in format {version}, and this spacy-wsd reads up to {FORMAT_VERSION}. "
            "Upgrade spacy-wsd."
        )
        raise InputError.at(source, None, problem)


@contextmanager
def reading_saved(source: str | Path) -> Iterator[None]:
    """Turn the many ways in which a library fails on a damaged file into one message."""
    try:
        yield
    except (WSDError, MemoryError):
        raise
    except ImportError as error:
        raise InputError.at(source, None, f"this needs another package. {error}") from error
    except Exception as error:
        problem = "this is missing, damaged or incomplete. Copy, install or build it again."
        cause = shorten(f"{type(error).__name__}: {error}", 120)
        raise InputError.at(source, None, f"{problem} ({cause})") from error
