from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(
    items: Iterable[T], max_items: int, max_size: int, size: Callable[[T], int]
) -> Iterator[list[T]]:
    """Lists that close once they are long enough, or their items' sizes add up to enough."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if len(batch) >= max_items or total >= max_size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
