"""The results in one gene's file or folder."""

import os
from contextlib import suppress
from pathlib import Path

from .. import registry
from ..io.source import Source, plain_name
from ..options import Options
from ..pipeline.file_names import declared, role_of
from ..pipeline.folder_contents import adapter_of, listing
from .entries import kind_of


def sources_in(path: Path, options: Options) -> list[Source]:
    """A gene's folder may hold a run, result files, or folders of runs."""
    source = Source.of(path)
    if not source.is_folder:
        return [source]
    with os.scandir(path) as entries:
        if not any(entry.is_dir() or _is_document(entry.name) for entry in entries):
            return [source]
    files, folders = listing(path)
    documents = [file for file in files if _is_document(file.name)]
    reader = adapter_of(source, options)
    if reader and reader.run_files and not reader.endings and not documents:
        return [source]
    is_run = any(plain_name(file.name) in declared("run_files") for file in files)
    inside = map(Source.of, (*of_model(documents, options), *folders))
    found = [each for each in inside if _is_result(each, options)]
    if (is_run or not documents) and _is_result(source, options):
        found.insert(0, source)
    return found or [source]


def holds_results(folder: Path, options: Options) -> bool:
    with suppress(OSError):
        files, _ = listing(folder)
        # Looking at names first spares a large study from being read twice.
        named = (file for file in files if role_of(f"_.{file.name}") == "result")
        if any(kind_of(file, options) == "result" for file in named):
            return True
        return is_sound_result(folder, options)
    return True  # Reading it will name the cause.


def is_sound_result(path: Path, options: Options) -> bool:
    with suppress(OSError):
        return any(_is_result(source, options) for source in sources_in(path, options))
    return False


def of_model(paths: list[Path], options: Options) -> list[Path]:
    """Where a name says --model, files named after other analyses need not even be sound."""
    tags = {path: set(path.name.lower().split(".")[1:]) & set(declared("tags")) for path in paths}
    wanted = (options.model or "").lower()
    if not any(wanted in own for own in tags.values()):
        return paths
    return [path for path, own in tags.items() if wanted in own or not own]


def _is_document(name: str) -> bool:
    """Whether the name is of a result that stands alone, and not as part of a run's folder."""
    alone = (a for a in registry.adapters() if a.priority >= 0 and not a.run_files)
    return any(f".{ending}" in name.lower() for adapter in alone for ending in adapter.endings)


def _is_result(source: Source, options: Options) -> bool:
    # Other adapters of low priority, such as that for tables, take nearly any text.
    adapter = adapter_of(source, options)
    return bool(adapter and (adapter.run_files or adapter.priority >= 0))
