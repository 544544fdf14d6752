"""srsly searches every registry for its plugins each time it packs or unpacks a value.

That search is most of the time that it takes to save, load or send a short Doc.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import catalogue
import srsly


@cache
def remember_msgpack_plugins() -> None:
    """Search only when a registry has changed, which finds the same plugins."""
    for registry in (srsly.msgpack_encoders, srsly.msgpack_decoders):
        registry.get_all = _until_registries_change(registry.get_all)


def _until_registries_change(search: Callable[[], Any]) -> Callable[[], Any]:
    remembered = lru_cache(1)(lambda state: search())
    return lambda: remembered(tuple(map(id, list(catalogue.REGISTRY.values()))))
