"""Shows on a terminal that a long piece of work is going on."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

lazy from tqdm import tqdm

from .cores import is_worker

_QUIET_SECONDS = 1.0


@contextmanager
def counted[Input, Output](
    label: str, work: Callable[[Input], Output]
) -> Iterator[Callable[[Input], Output]]:
    """`work`, with its calls counted. Short work does not even import tqdm."""
    started, bar = time.monotonic(), None
    is_watched = not is_worker() and sys.stderr is not None and sys.stderr.isatty()
    with ExitStack() as stack:

        def one_pass(given: Input) -> Output:
            nonlocal bar
            if bar is None and is_watched and time.monotonic() - started > _QUIET_SECONDS:
                bar = stack.enter_context(tqdm(desc=label, unit=" passes", leave=False))
            if bar is not None:
                bar.update()
            return work(given)

        yield one_pass
