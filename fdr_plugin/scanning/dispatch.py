"""Runs genes in batches, locally or on Dask, and finds out which of them kills its worker."""

import errno
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import Any, Protocol

lazy import loky

from ..core.version import __version__
from ..core.workers import worker_pool
from ..errors import InputError
from ..options import Options
from .worker import Failure, Job, Outcome, run_batch

# Waiting tasks tell an adaptive cluster to grow.
_SPARE_DASK_TASKS = 16
_LARGEST_BATCH = 64
_DIED = "its worker died, also when the gene ran alone; it may need more memory"


class Executor(Protocol):
    @property
    def death(self) -> type[Exception]:
        """What a future raises if its worker died."""

    def slots(self) -> int:
        """How many calls may be unfinished at once."""

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]: ...


def open_executor(jobs: int | None, scheduler: object) -> AbstractContextManager[Executor]:
    return closing(_Local(jobs)) if scheduler is None else _dask(scheduler)


class _Local:
    """A pool for each worker, since a death breaks every call in its pool."""

    death = BrokenExecutor

    def __init__(self, jobs: int | None) -> None:
        self._size: int = jobs or loky.cpu_count()
        self._latest: dict[Any, Future[Any]] = {}

    def slots(self) -> int:
        return self._size

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        idle = next((pool for pool, future in self._latest.items() if future.done()), None)
        pool = idle or worker_pool(1)
        try:
            self._latest[pool] = pool.submit(function, *args)
        except BrokenExecutor:
            del self._latest[pool]
            pool.shutdown(kill_workers=True)
            return self.submit(function, *args)
        return self._latest[pool]

    def close(self) -> None:
        for pool, future in self._latest.items():
            pool.shutdown(kill_workers=not future.done())


class _Dask:
    def __init__(self, client: Any, death: type[Exception]) -> None:
        self.death = death
        self._client = client
        self._executor = client.get_executor(pure=False)

    def slots(self) -> int:
        return 2 * int(sum(self._client.nthreads().values())) + _SPARE_DASK_TASKS

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(_Call(function, args))
        return future

    def close(self) -> None:
        self._executor.shutdown(wait=False)


class _Call:
    """Keeps Dask from searching the arguments for its own objects, and rebuilding them."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.__name__ = "fdr_plugin_scan"
        self._function, self._args = function, args

    def __call__(self) -> Any:
        return self._function(*self._args)


@contextmanager
def _dask(scheduler: object) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask; in the checkout, pip install '.[dask]'"
        ) from error
    dask: Any = distributed
    if scheduler == "":
        raise InputError("--scheduler is empty; give the address that `dask scheduler` prints")
    with ExitStack() as stack:
        client = scheduler
        if not isinstance(client, dask.Client):
            try:
                client = stack.enter_context(dask.Client(scheduler, set_as_default=False))
            except (OSError, ValueError) as error:
                raise InputError(
                    f"--scheduler {scheduler}: no Dask scheduler answers ({error}); give the "
                    "address that `dask scheduler` prints"
                ) from error
        yield stack.enter_context(closing(_Dask(client, dask.KilledWorker)))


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
        is_fit = self._waiting[0].task.is_fit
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
