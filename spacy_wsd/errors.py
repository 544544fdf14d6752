from importlib.util import find_spec
from pathlib import Path


class WSDError(ValueError):
    """A fault that the user can repair. The message says how."""


class InputError(WSDError):
    """A fault in a file, named with its place."""

    @classmethod
    def at(cls, source: str | Path, line: int | None, problem: str) -> "InputError":
        return cls(f"{source}, line {line}: {problem}" if line else f"{source}: {problem}")


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise WSDError(
            f"This needs the `{extra}` extra. In a clone of spacy-wsd, run: "
            f'pip install ".[{extra}]"'
        )


def check_range(low: float, high: float, **settings: float) -> None:
    for name, value in settings.items():
        if not low <= value <= high:
            raise WSDError(f"{name} is {value}. It must be from {low} to {high}.")
