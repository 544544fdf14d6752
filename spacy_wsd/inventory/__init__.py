from .core import Entry, Gloss, Inventory
from .sense import Sense

__all__ = ["Entry", "Gloss", "Inventory", "Sense"]
