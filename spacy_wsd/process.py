"""What holds for a whole process: its threads, forking, and the speed of serialising."""

import os
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import catalogue
import srsly
import torch

_threads_before_fork = 0


def thread_count() -> int:
    """PyTorch's setting, which follows OMP_NUM_THREADS, as it was before any fork."""
    return _threads_before_fork or torch.get_num_threads()


def set_thread_count(count: int) -> None:
    global _threads_before_fork
    _threads_before_fork = 0
    torch.set_num_threads(count)


@cache
def make_fork_safe() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_after_fork)


def _after_fork() -> None:
    global _threads_before_fork
    _threads_before_fork = thread_count()
    # PyTorch's thread pool does not survive a fork, and a child that waits for it hangs.
    torch.set_num_threads(1)


@cache
def remember_msgpack_plugins() -> None:
    """Have srsly search for its plugins when a registry changes, and not for every value.

    That search is most of the time that it takes to save, load or send a short Doc.
    """
    for registry in (srsly.msgpack_encoders, srsly.msgpack_decoders):
        registry.get_all = _until_registries_change(registry.get_all)


def _until_registries_change(search: Callable[[], Any]) -> Callable[[], Any]:
    remembered = lru_cache(1)(lambda state: search())
    return lambda: remembered(tuple(map(id, list(catalogue.REGISTRY.values()))))
