"""How many threads a process may use, before and after a fork."""

import os
from functools import cache

import torch

_threads_before_fork = 0


def thread_count() -> int:
    """PyTorch's setting, which follows OMP_NUM_THREADS, unless only a fork has cut it to one."""
    count = torch.get_num_threads()
    return _threads_before_fork if count == 1 and _threads_before_fork else count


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
