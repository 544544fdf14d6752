import re
from pathlib import Path

from ..errors import InputError
from ..files import existing, is_archive, read_file, read_files
from .core import Inventory
from .dictionary import is_dictionary, read_dictionary
from .senses_file import SUFFIXES, read_senses

_LEXICON = re.compile(r"[\w-]{2,}:[\w.+-]+")


def load_inventory(source: str | Path) -> Inventory:
    """Load a senses file, a task's dictionary, a saved inventory or a lexicon in wn."""
    if _LEXICON.fullmatch(str(source)):
        from .wordnet import read_wordnet

        return read_wordnet(str(source))
    path = existing(source)
    if path.suffix == ".inventory":
        return Inventory.from_bytes(read_file(path).data, path)
    if path.suffix.lower() in SUFFIXES:
        return Inventory().extended(read_senses(path))
    files = read_files(path)
    if path.is_dir() or is_archive(path):
        files = [file for file in files if is_dictionary(file)]
    if not files or not (entries := read_dictionary(files[0])):
        problem = "no senses found. Give a .yml or .json senses file, or a SensEval dictionary."
        raise InputError.at(path, None, problem)
    return Inventory().extended(entries)
