"""Ways to map a function over work: here, in several processes, or on Dask."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Thread
from typing import Any

from ..errors import WSDError, require_extra
from ..threads import set_thread_count, thread_count

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


@contextmanager
def local_workers(count: int) -> Iterator[Mapper]:
    """Results come in order, and only a few items are ever in flight."""
    if count == 1:
        yield map
        return
    threads = max(1, thread_count() // count)
    pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(threads,))
    try:
        yield partial(_ordered, pool, 4 * count)
    except BrokenExecutor:
        raise WSDError("A worker process died, perhaps out of memory. Run again.") from None
    finally:
        for worker in multiprocessing.active_children():
            worker.terminate()
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_workers(address: str) -> Iterator[Mapper]:
    """Workers need spacy-wsd and the same paths. Dask reruns the work of one that dies."""
    require_extra("dask", "distributed")
    from distributed import Client, KilledWorker, as_completed

    def spread(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        for future in as_completed(client.map(function, list(items), pure=False)):
            yield future.result()

    with Client(address) as client:
        try:
            yield spread
        except KilledWorker as error:
            raise WSDError(
                f"One file keeps killing workers, perhaps by its size: {error}"
            ) from None


def _ordered(
    pool: ProcessPoolExecutor, depth: int, function: Callable[[Any], Any], items: Iterable[Any]
) -> Iterator[Any]:
    pending: deque[Future[Any]] = deque()
    for item in items:
        pending.append(pool.submit(function, item))
        if len(pending) >= depth:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _start_worker(threads: int) -> None:
    set_thread_count(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
