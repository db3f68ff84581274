"""Holds a scan's folder against other scans."""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

lazy from filelock import FileLock, SoftFileLock, Timeout

from ..errors import InputError

_LOCK = ".lock"
_MARKER = ".running"
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Where the file system has no locks, as on some Lustre and NFS mounts, a file marks it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file; --out takes a folder")
    folder.mkdir(parents=True, exist_ok=True)
    busy = f"{folder}: another scan is writing here; wait for it, or choose another --out"
    with ExitStack() as held:
        try:
            lock = FileLock(folder / _LOCK, fallback_to_soft=False)
            held.enter_context(lock.acquire(blocking=False))
        except Timeout:
            raise InputError(busy) from None
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            try:
                # The wait lets it clear the marker of a process that has died on this machine.
                held.enter_context(SoftFileLock(folder / _MARKER).acquire(timeout=0.3))
            except Timeout:
                raise InputError(f"{busy}. If it was killed, delete {folder / _MARKER}") from None
        yield
