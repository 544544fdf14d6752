"""Word sense disambiguation for spaCy. The components register through entry points."""

from .annotations import register_extensions, sense_probability, target
from .errors import WSDError
from .inventory import Sense

register_extensions()

__all__ = ["Sense", "WSDError", "sense_probability", "target"]
