"""Writes files whole or not at all, and never over an input."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError
from .source import Source

FIGURE_MARK = "Figure by fdr-plugin"


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step. If anything fails, what was there stays as it was."""
    write_together({path: content})


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """Replace no file until all are written, so that a full disk leaves no mixed set."""
    partials: dict[Path, Path] = {}
    try:
        for path, text in contents.items():
            data = text.encode(errors="backslashreplace") if isinstance(text, str) else text
            with _naming(path):
                if _is_stream(path):
                    with path.open("ab") as stream:
                        stream.write(data)
                else:
                    partials[path] = path.resolve().with_name(f".{os.urandom(8).hex()}.partial")
                    _write_durably(partials[path], data)
        for path, partial in partials.items():
            with _naming(path):
                if path.exists():
                    partial.chmod(path.stat().st_mode)
                partial.replace(path.resolve())
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()


def check_destination(path: Path, inputs: Iterable[object]) -> None:
    """Refuse an output that has no folder to go in, or that is one of the inputs."""
    _check_writable(path)
    if path.is_file() and is_among(path, inputs):
        raise InputError(f"{path}: is part of the input; choose another name for the output")


def check_report_destination(path: Path, inputs: Iterable[object]) -> None:
    """For a study, whose inputs may lie anywhere: only a web page may be replaced."""
    check_destination(path, inputs)
    if (
        path.is_file()
        and path.stat().st_size
        and path.resolve().suffix.lower() not in (".html", ".htm")
    ):
        raise InputError(
            f"{path}: is not a report, and may be part of the input; choose another name"
        )


def is_among(path: Path, inputs: Iterable[object]) -> bool:
    """By whatever name or link either is reached."""
    return any(_is_file_of(path, Source.of(given)) for given in inputs if given is not None)


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path}: is a folder; give a file name for the output")
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist; create it first")
    if _is_stream(path):
        return
    # Unlike Path.resolve, realpath raises nothing on a loop of links.
    target = Path(os.path.realpath(path))
    if target.is_symlink() or not target.parent.is_dir():
        raise InputError(f"{path}: is a link that leads nowhere; choose another name")
    if not all(os.access(each, os.W_OK) for each in (target, target.parent) if each.exists()):
        raise InputError(f"{path}: the file or its folder is read-only; choose another place")


def _is_file_of(path: Path, source: Source) -> bool:
    if source.obj is not None or (source.path is None and sys.stdin is None):
        return False
    with suppress(OSError, ValueError):
        status = source.path.stat() if source.path else os.fstat(sys.stdin.fileno())
        return os.path.samestat(path.stat(), status)
    return False


def _is_stream(path: Path) -> bool:
    is_descriptor = str(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return is_descriptor or (path.exists() and not path.is_file())


def _write_durably(path: Path, data: bytes) -> None:
    with path.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Errors name the file that was asked for, not the partial one."""
    try:
        yield
    except OSError as error:
        error.filename = os.fspath(path)
        raise
