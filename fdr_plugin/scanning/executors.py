"""Where batches run: in local processes, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import Any, Protocol

from ..core.workers import worker_pool
from ..errors import InputError

# Waiting tasks tell an adaptive cluster to grow.
_SPARE_DASK_TASKS = 16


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
        import loky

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
