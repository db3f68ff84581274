"""Writes files whole or not at all, and never over an input."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError
from .source import Source

_REPORT_OPENING = b"<!DOCTYPE html>\n<!-- Report by fdr-plugin"
# How the built-in formats begin, by which an earlier result is told from a file of the user's.
_OUR_OPENINGS = (
    b'{\n  "schema": ',
    b"gene\tmodel\tsite\tsource_site\t",
    b"Positive selection in ",
    b"<h4>Positive selection in ",
    b"# Positive selection in ",
    b"JALVIEW_ANNOTATION\n# Positive selection in ",
    _REPORT_OPENING,
)
_FIGURE_OPENINGS = (b"\x89PNG", b"%PDF", b"<?xml")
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


def check_destination(path: Path, inputs: Iterable[object], also_read: Iterable[Path] = ()) -> None:
    """Refuse an output that has no folder to go in, or that would replace an input.

    Files in an input folder, and others that were opened on the way, count as inputs too, unless
    they are results of ours: running a command twice must work.
    """
    _check_writable(path)
    if not path.is_file():
        return
    sources = [Source.of(given) for given in inputs if given is not None]
    folders = (path.parent, path.resolve().parent)
    is_near = any(_is_file_of(folder, source) for folder in folders for source in sources)
    is_near = is_near or any(_is_file_of(path, Source.of(read)) for read in also_read)
    if any(_is_file_of(path, source) for source in sources) or (is_near and not _is_ours(path)):
        raise InputError(f"{path}: is part of the input; choose another name for the output")


def check_report_destination(path: Path, inputs: Iterable[object]) -> None:
    """For a study, whose inputs may lie anywhere: only a web page may be replaced."""
    check_destination(path, inputs)
    if path.is_file() and path.resolve().suffix.lower() not in (".html", ".htm"):
        with path.open("rb") as stream:
            if stream.read(len(_REPORT_OPENING)) not in (b"", _REPORT_OPENING):
                raise InputError(
                    f"{path}: is not a report, and may be part of the input; choose another name"
                )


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


def _is_ours(path: Path) -> bool:
    with path.open("rb") as stream:
        opening = stream.read(64)
        if opening.startswith(_FIGURE_OPENINGS):
            return FIGURE_MARK.encode() in opening + stream.read()
    # An empty file has nothing to lose.
    return not opening or opening.startswith(_OUR_OPENINGS)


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
