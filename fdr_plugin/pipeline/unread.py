"""Names the results in a folder that its adapter does not read."""

import os
from contextlib import suppress
from pathlib import Path

from .. import registry
from ..hookspecs import Adapter
from ..io.source import Source, as_text, plain_name
from ..options import Options
from .file_names import declared, role_of

_MOST_NAMED = 5


def listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files and the subfolders that are not hidden, by name."""
    with os.scandir(folder) as entries:
        shown = [entry for entry in entries if not entry.name.startswith((".", "~$", "__MACOSX"))]
    shown.sort(key=lambda entry: entry.name)
    files = [folder / entry.name for entry in shown if not entry.is_dir()]
    return files, [folder / entry.name for entry in shown if entry.is_dir()]


def adapter_of(source: Source, options: Options) -> Adapter | None:
    for adapter in registry.adapters():
        with suppress(Exception):  # Reading the input will name the cause.
            if adapter.recognises(source, options):
                return adapter
    return None


def some_names(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return as_text(", ".join(names[:_MOST_NAMED])) + more


def unread_in(source: Source, reader: Adapter, options: Options) -> list[str]:
    """A note, if the folder also holds results of another kind, or more of them further down."""
    if not (source.path and source.is_folder):
        return []
    files, folders = listing(source.path)
    unread = [
        file
        for file in files
        if _may_be_another_result(file.name, reader)
        and (other := adapter_of(Source.of(file), options))
        and other.read is not reader.read
        and other.endings
    ]
    own = adapter_of(source, options) if folders else None
    if own and own.endings:  # An adapter without files of its own reads the subfolders.
        unread += [folder for folder in folders if adapter_of(Source.of(folder), options)]
    if not unread:
        return []
    names = some_names([path.name for path in unread])
    return [f"Not read with {source.name}, as each is an input of its own: {names}."]


def _may_be_another_result(name: str, reader: Adapter) -> bool:
    if reader.run_files and plain_name(name).rpartition(".")[2] in reader.run_files:
        return False
    return name in declared("run_files") or role_of(name) in ("result", "table")
