"""Worker processes that use one core each and never outlive their parent."""

import os
import signal
import threading
import time
from typing import Any

lazy import loky

from .threads import ONE_THREAD


def worker_pool(size: int) -> Any:
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    return loky.ProcessPoolExecutor(
        size, env=ONE_THREAD, initializer=_follow_parent, initargs=(os.getpid(),)
    )


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
