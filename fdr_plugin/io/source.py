"""One input, whether a file, a folder, standard input or a Python object."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

lazy import webencodings
lazy from xopen import xopen

from ..errors import InputError

MAX_BYTES = 2**30
"""The most that one input may hold, before or after decompression."""

PACKED = (".gz", ".bz2", ".xz", ".zst")
_CHUNK_BYTES = 2**16
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_files_read: ContextVar[list[Path] | None] = ContextVar("files_read", default=None)


def as_text(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return name.encode(errors="backslashreplace").decode()


def plain_name(name: str) -> str:
    """The file's name before it was compressed."""
    return name.rpartition(".")[0] if name.lower().endswith(PACKED) else name


@contextmanager
def recording_reads() -> Iterator[list[Path]]:
    """Collect the files that are read meanwhile, so that no output can replace one of them."""
    seen: list[Path] = []
    token = _files_read.set(seen)
    try:
        yield seen
    finally:
        _files_read.reset(token)


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    """What messages call the input."""
    path: Path | None = None
    obj: object = None
    """The Python object that was given in place of a file."""

    @classmethod
    def of(cls, given: object) -> Source:
        if isinstance(given, Source):
            return given
        if not isinstance(given, str | os.PathLike):
            return cls(type(given).__name__, obj=given)
        return cls("stdin") if given == "-" else cls(os.fspath(given), Path(given))

    @cached_property
    def is_folder(self) -> bool:
        # Path raises on a long name, as Newick text is when it stands in a path's place.
        return self.path is not None and os.path.isdir(self.path)  # noqa: PTH112

    @cached_property
    def data(self) -> bytes:
        """The content, decompressed. Empty for a folder or an object."""
        if self.obj is not None or self.is_folder:
            return b""
        try:
            raw = self._read_raw()
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror or error}") from error
        # Importing xopen costs a third as much as importing NumPy, so plain files skip it.
        return self._decompress(raw) if raw.startswith(_COMPRESSED) else raw

    def _read_raw(self) -> bytes:
        if self.path is None:
            return self._read_within_limit(sys.stdin.buffer) if sys.stdin else b""
        with self.path.open("rb", buffering=0) as stream:
            if (seen := _files_read.get()) is not None:
                seen.append(self.path)
            self._check_size(size := os.fstat(stream.fileno()).st_size)
            # Pipes and devices have no size, and may have no end.
            return stream.read() if size else self._read_within_limit(stream)

    def _decompress(self, raw: bytes) -> bytes:
        try:
            with xopen(io.BytesIO(raw), "rb", threads=0) as stream:
                return self._read_within_limit(stream)
        except InputError, MemoryError:
            raise
        except Exception as error:  # Each codec has error classes of its own.
            raise InputError(
                f"{self.name}: the compressed data is damaged or cut short ({error}); "
                "copy the file again"
            ) from error

    def _read_within_limit(self, stream: IO[bytes]) -> bytes:
        content = io.BytesIO()
        while chunk := stream.read(_CHUNK_BYTES):
            content.write(chunk)
            self._check_size(content.tell())
        return content.getvalue()

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise InputError(
                f"{self.name}: holds more than {MAX_BYTES / 2**30:g} GiB, the limit for one "
                "input; check that it is the right file, or split it by gene"
            )

    @cached_property
    def text(self) -> str:
        """The content as text, with every line ending in a bare newline."""
        # Escapes keep apart names that differ in a byte that is not UTF-8.
        text: str = webencodings.decode(self.data, "utf-8", errors="backslashreplace")[0]
        # Joined files and pasted web pages bring invisible marks that would change a name.
        text = text.replace("\N{BYTE ORDER MARK}", "").replace("\N{ZERO WIDTH SPACE}", "")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
