"""Word sense disambiguation for spaCy. The components register through entry points."""

from typing import TYPE_CHECKING, Any

from .annotations import register_extensions, sense_probability, target
from .display import render
from .errors import WSDError
from .inventory import Sense

if TYPE_CHECKING:
    from .pipeline.yarowsky_training import bootstrap

__all__ = ["Sense", "WSDError", "bootstrap", "render", "sense_probability", "target"]

register_extensions()


def __getattr__(name: str) -> Any:
    # spaCy imports this package for every pipeline, and SciPy is slow to import.
    if name == "bootstrap":
        from .pipeline.yarowsky_training import bootstrap

        return bootstrap
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
