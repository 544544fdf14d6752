from .core import Entry, Gloss, Inventory
from .loading import load_inventory
from .sense import Sense

__all__ = ["Entry", "Gloss", "Inventory", "Sense", "load_inventory"]
