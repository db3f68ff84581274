"""Hands genes to an executor in batches, and finds out which of them kills its worker."""

import errno
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from .. import __version__
from ..core.options import Options
from ..errors import InputError
from .executors import Executor
from .worker import Failure, Job, Outcome, run_batch

_LARGEST_BATCH = 64
_DIED = "its worker died, also when the gene ran alone; it may need more memory"


class Dispatch:
    """After a death, a batch's genes run singly. One that dies then runs last, with no other."""

    def __init__(self, jobs: Sequence[Job], options: Options, executor: Executor) -> None:
        self._options, self._executor = options, executor
        self._waiting = deque(jobs)
        self._singly: deque[Job] = deque()
        self._suspects: list[Job] = []
        self._running: dict[Future[list[Outcome]], list[Job]] = {}

    def __iter__(self) -> Iterator[list[Outcome]]:
        self._fill()
        while self._running:
            done, _ = wait(self._running, return_when=FIRST_COMPLETED)
            outcomes = [outcome for future in done for outcome in self._collect(future)]
            self._fill()  # First, so that no worker waits for the disk.
            yield outcomes
        for job in self._suspects:
            yield self._result(self._submit([job])) or [Failure(job.task.gene, _DIED)]

    def _fill(self) -> None:
        slots = self._executor.slots()
        while len(self._running) < slots and (self._singly or self._waiting):
            batch = self._next_batch(slots)
            self._running[self._submit(batch)] = batch

    def _next_batch(self, slots: int) -> list[Job]:
        if self._singly:
            return [self._singly.popleft()]
        is_fit = not self._waiting[0].task.results
        size = 1 if is_fit else min(len(self._waiting) // (2 * slots) + 1, _LARGEST_BATCH)
        return [self._waiting.popleft() for _ in range(size)]

    def _submit(self, batch: list[Job]) -> Future[list[Outcome]]:
        return self._executor.submit(run_batch, batch, self._options, __version__)

    def _collect(self, future: Future[list[Outcome]]) -> list[Outcome]:
        batch, outcomes = self._running.pop(future), self._result(future)
        if outcomes:
            self._waiting.extendleft(reversed(batch[len(outcomes) :]))
        else:
            (self._singly if len(batch) > 1 else self._suspects).extend(batch)
        return outcomes

    def _result(self, future: Future[list[Outcome]]) -> list[Outcome]:
        """Empty if the worker died."""
        try:
            return future.result()
        except self._executor.death:
            return []
        except InputError:
            raise
        except Exception as error:
            cause = (
                f"lost, or unable to run fdr-plugin ({error!r}); run the command again to resume"
            )
            raise OSError(errno.EIO, cause, "workers") from error
