"""One pool of processes for work in Python that should use every core."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from app.errors import Unavailable
from app.python_tuning import tune_python

T = TypeVar("T")
R = TypeVar("R")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# So many items are under way, so that a slow one leaves no core idle.
_AHEAD = 4 * CORES
# Pages are answered first.
_NICENESS = 5

_lock = threading.Lock()
_pool: ProcessPoolExecutor | None = None


def in_process(work: Callable[..., R], *args: Any) -> R:
    """Call a module's function in the pool, and wait for its result."""
    return _result(_submit(work, *args))


def in_processes(work: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
    """Yield the results in order. Only a few items are read ahead, so memory stays flat."""
    started: deque[Future[R]] = deque()
    try:
        for item in items:
            started.append(_submit(work, item))
            if len(started) >= _AHEAD:
                yield _result(started.popleft())
        while started:
            yield _result(started.popleft())
    finally:
        for each in started:
            each.cancel()


def _submit(work: Callable[..., R], *args: Any) -> Future[R]:
    global _pool
    with _lock:
        if _pool is not None:
            try:
                return _pool.submit(work, *args)
            except BrokenProcessPool:
                _pool.shutdown(wait=False)
        # A fork would copy this process's connections, and the locks that its threads hold.
        _pool = ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn"), _prepare)
        return _pool.submit(work, *args)


def _result(future: Future[R]) -> R:
    try:
        return future.result()
    except BrokenProcessPool:
        raise Unavailable("A worker process was killed, perhaps for lack of memory.") from None


def _prepare() -> None:
    # Ctrl-C is for the parent to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_python()
    os.nice(_NICENESS)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
