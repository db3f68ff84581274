"""Spreads one large gene's work over the cores, by threads: NumPy lets go of the interpreter."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
lazy from concurrent.futures import ThreadPoolExecutor

_confined: ContextVar[bool] = ContextVar("confined", default=False)


@contextmanager
def one_core() -> Iterator[None]:
    """For a worker, whose siblings have the other cores."""
    token = _confined.set(True)
    try:
        yield
    finally:
        _confined.reset(token)


def is_worker() -> bool:
    return _confined.get()


def usable_cores() -> int:
    return 1 if is_worker() else os.process_cpu_count() or 1


def in_threads[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], most: int
) -> list[Result]:
    """`map`, on at most that many cores."""
    threads = min(most, len(items), usable_cores())
    if threads <= 1:
        return list(map(function, items))
    pool = ThreadPoolExecutor(threads)
    try:
        futures = [pool.submit(copy_context().run, function, item) for item in items]
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
