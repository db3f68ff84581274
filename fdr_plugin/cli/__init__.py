"""The command line: options in, one API call, one error boundary.

A command is a module in `commands` that defines a click command named `command`.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from ..core.threads import ONE_THREAD
from ..errors import InputError
from .group import PipeClosed, program

_FAILED, _UNUSABLE_INPUT, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if argv is None:  # Otherwise the process belongs to a caller.
        _collect_garbage_rarely()
    for name, threads in ONE_THREAD.items():
        os.environ.setdefault(name, threads)
    try:
        status = program.main(argv, prog_name="fdr-plugin", standalone_mode=False)
        if sys.stdout is not None:
            sys.stdout.flush()
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        return error.exit_code
    except InputError as error:
        return _fail(str(error), _UNUSABLE_INPUT)
    except (KeyboardInterrupt, click.Abort):
        return _fail("interrupted", _INTERRUPTED)
    except MemoryError:
        return _fail("out of memory", _FAILED)
    except OSError as error:
        return _fail(f"{error.filename or 'output'}: {error.strerror or error}", _FAILED)
    except PipeClosed:
        return _PIPE_CLOSED
    finally:
        _drop_unwritten_output()
    return status if isinstance(status, int) else 0


def _collect_garbage_rarely() -> None:
    """Searching freshly imported modules for cycles, and again at exit, slows a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _fail(message: str, status: int) -> int:
    with suppress(OSError):  # Standard error may be on the same full disk or closed pipe.
        click.echo(f"fdr-plugin: {message}", err=True)
    return status


def _drop_unwritten_output() -> None:
    """Keep Python from failing on the same bytes again as it exits."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                stream.close()
