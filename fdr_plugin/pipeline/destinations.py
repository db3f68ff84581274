"""Keeps an output from replacing the user's data."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from .. import registry
from ..errors import InputError
from ..io.files import check_destination, is_among
from ..io.source import Source
from ..options import Options
from .file_names import declared, role_of

_NEWICK = re.compile(r"[\d\s]*+(?:\[.*?\]\s*)?\(")
# As many characters as all results of one format share.
_OPENING = 20


def check_output(
    path: Path,
    inputs: Sequence[object],
    format: str | None,
    also_read: Iterable[Path] = (),
    render: Callable[[], str] | None = None,
) -> None:
    """Refuse an input, any other data, and a file of an input's folder that is no earlier result.

    An earlier result opens as the text from `render` does. `format` is None for a figure. Before a
    run there is no text, so the folders are left for later.
    """
    check_destination(path, inputs)
    if not path.is_file() or not path.stat().st_size:
        return
    if _is_data(path, format):
        raise InputError(f"{path}: is data, and may be part of the input; choose another name")
    files = [file for given in inputs if (file := Source.of(given).path)]
    folders = [*files, *(file.parent for file in files if file.name in declared("run_files"))]
    real = path.resolve()
    is_near = is_among(path, also_read) or any(is_among(p.parent, folders) for p in (path, real))
    if not is_near or render is None or (format is None and real.suffix == path.suffix):
        return
    if not Source.of(path).text.startswith(render()[:_OPENING]):
        raise InputError(f"{path}: is part of the input; choose another name for the output")


def check_cleaned(path: Path, inputs: Sequence[object], fasta: str) -> None:
    """Refuse an input, and any file but this alignment, with whatever codons masked."""
    check_destination(path, inputs)
    if not path.is_file() or not path.stat().st_size:
        return
    held = Source.of(path).text
    if len(held) != len(fasta) or any(
        "N" not in letters and letters[0] != letters[1] for letters in zip(held, fasta, strict=True)
    ):
        raise InputError(f"{path}: holds something else; choose another name for --cleaned")


def _is_data(path: Path, format: str | None) -> bool:
    """A tree, or what an adapter knows for certain, unless it is of the format to be written."""
    source = Source.of(path)
    with suppress(InputError):
        if role_of(path.name) == "tree" or _NEWICK.match(source.text[:10_000]):
            return True
    for adapter in registry.adapters():
        with suppress(Exception):
            if adapter.priority >= 0 and adapter.recognises(source, Options()):
                return format is None or adapter.reads_format != format
    return False
