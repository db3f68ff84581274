"""What a folder holds, and notes on the files in it that its adapter does not read."""

import os
from contextlib import suppress
from pathlib import Path

from .. import registry
from ..hookspecs import Adapter
from ..io.source import Source, as_text, plain_name
from ..options import Options
from .file_names import role_of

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


def unread_in(source: Source, reader: Adapter, options: Options, said: str) -> list[str]:
    """Notes on what else a folder holds. `said` names the files that were read or left out."""
    if not (source.path and source.is_folder):
        return []
    files, folders = listing(source.path)
    unread = [
        file for file in files if _may_be_a_result(file.name, reader) and str(file) not in said
    ]
    if reader.run_files:  # A run has many files, and its adapter accounts for its own.
        others = {file: adapter_of(Source.of(file), options) for file in unread}
        unread = [f for f, a in others.items() if a and a.endings and a.read is not reader.read]
    claimant = adapter_of(source, options) if folders else None
    if claimant and claimant.endings:  # An adapter without files of its own reads the subfolders.
        unread += [folder for folder in folders if adapter_of(Source.of(folder), options)]
    if not unread:
        return []
    names = some_names([path.name for path in unread])
    return [f"Not read in {source.name}, as they are not among its {reader.name} files: {names}."]


def _may_be_a_result(name: str, reader: Adapter) -> bool:
    if not reader.run_files:
        return bool(reader.endings) and role_of(name) not in ("alignment", "tree")
    is_its_own = plain_name(name).rpartition(".")[2] in reader.run_files
    return not is_its_own and role_of(name) in ("result", "table")
