"""The command line: options in, one API call, one error boundary.

A command is a module in `commands` that defines a click command named `command`.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from ..core.threads import ONE_THREAD
from ..core.version import __version__
from ..errors import InputError

_FAILED, _UNUSABLE_INPUT, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


class PipeClosed(Exception):
    """The reader of our output has gone. click would report that as a plain failure."""


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError as error:
            raise PipeClosed from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[!_]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f".commands.{cmd_name}", __package__).command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
def program() -> None:
    """List positively selected codon sites at the false discovery rate that you ask for."""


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
    except KeyboardInterrupt, click.Abort:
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
