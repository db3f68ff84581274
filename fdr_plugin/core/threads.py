"""Keeps BLAS to one thread: on 61 x 61 matrices more only slow each other down."""

import os
from contextlib import AbstractContextManager, nullcontext

lazy from threadpoolctl import threadpool_limits

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""The environment for a process that has yet to load NumPy."""


def one_blas_thread() -> AbstractContextManager[object]:
    if ONE_THREAD.items() <= os.environ.items():
        return nullcontext()  # The command line has seen to it, and saves the look-up.
    limit: AbstractContextManager[object] = threadpool_limits(1)
    return limit
