"""Tells whether a stored result still stands: same settings, same files, same content."""

import hashlib
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import msgspec

from .. import registry
from ..core.version import __version__
from ..io.json import dumps
from ..options import Options, RuleOptions
from ..phylo.tree import Tree
from ..pipeline.file_names import declared
from ..pipeline.folder_contents import listing
from .task import Task

_PRESENTATION = ("cli", "output")


def runs_with_the_fit(options: RuleOptions) -> bool:
    """Whether the method may need the model, as the bootstrap does, and not just the values."""
    return options.method is not None and registry.method_named(options.method).needs_model


class Stamper:
    """Gives each gene a key, from all that can be known without opening a file."""

    def __init__(self, options: Options) -> None:
        ignored = {"alpha", "jobs"}
        if not runs_with_the_fit(options):
            ignored |= {each.name for each in fields(RuleOptions)}
        settings = {f.name: getattr(options, f.name) for f in fields(options)}
        settings |= {"sites": options.site_ranges}
        if isinstance(options.tree, Tree):
            settings["tree"] = options.tree.nodes
        kept = {name: value for name, value in settings.items() if name not in ignored}
        self._settings = _digest(repr((__version__, _engine(), kept)).encode())
        self._by_stem: dict[Path, dict[str, str]] = {}

    def key(self, task: Task) -> str:
        # A file that was missing or not yet written, such as a null or an rst, may have come since.
        nearby = [digest for path in task.results for digest in self._nearby(path)]
        named = (*task.results, task.is_fit, task.alignment, task.tree, *nearby)
        return _digest(repr((self._settings, [task.shorten(str(n)) for n in named])).encode())

    def _nearby(self, path: Path) -> list[str]:
        if os.path.isdir(path):  # noqa: PTH112 (Path raises on a long name)
            return [_names_and_sizes(path, _files_under(path))]
        if path.parent not in self._by_stem:
            self._by_stem[path.parent] = _outline_by_stem(path.parent)
        outlines = self._by_stem[path.parent]
        return [
            outlines.get(stem, "") for stem in (path.name.split(".")[0], *declared("run_files"))
        ]


def _outline_by_stem(folder: Path) -> dict[str, str]:
    files = defaultdict(list)
    with suppress(OSError, ValueError):
        for file in listing(folder)[0]:
            files[file.name.split(".")[0]].append(str(file))
    return {stem: _names_and_sizes(folder, each) for stem, each in files.items()}


def _names_and_sizes(folder: Path, files: Iterable[str]) -> str:
    found, prefix = [], str(folder)
    for file in files:
        with suppress(OSError):
            size = os.stat(file).st_size  # noqa: PTH116 (Path objects cost more than the call)
            found.append((file.removeprefix(prefix), size))
    return _digest(repr(found).encode())


def _engine() -> list[str | None]:
    """The code behind a result, ours and the plugins', since a version number can stay put."""
    modules = [plugin.module for plugin in registry.plugins() if not plugin.error]
    code: list[Path] = []
    for name in sorted({"fdr_plugin", *(re.split("[.:]", module)[0] for module in modules)}):
        path = Path(getattr(sys.modules.get(name), "__file__", None) or os.devnull)
        if path.name != "__init__.py":
            code.append(path)
            continue
        files = sorted(path.parent.rglob("*.py"))
        code += [f for f in files if f.relative_to(path.parent).parts[0] not in _PRESENTATION]
    return [_content(file) for file in code]


def stamp_of(task: Task, key: str, read: Iterable[Path], before: object) -> str:
    """`before` is the gene's `file_states`. A gene that changed as it ran gets no valid stamp."""
    files = {
        os.fsencode(task.shorten(p)).hex(): _content(p) for p in dict.fromkeys(read)
    }  # A name need not be UTF-8.
    return dumps({"key": key, "files": files} if file_states(task) == before else None)


def is_current(stored_stamp: str | None, task: Task, key: str) -> bool:
    stamp = msgspec.json.decode(stored_stamp or "null")
    if stamp is None or stamp["key"] != key:
        return False
    return all(
        digest is not None and _content(task.root / os.fsdecode(bytes.fromhex(name))) == digest
        for name, digest in stamp["files"].items()
    )


def file_states(task: Task) -> object:
    states = []
    for path in task.paths:
        for file in _files_under(path) or [str(path)]:
            with suppress(OSError, ValueError):
                status = os.stat(file)  # noqa: PTH116 (Path objects cost more than the call)
                states.append((status.st_ino, status.st_size, status.st_ctime_ns))
    return states


def _files_under(folder: str | Path, depth: int = 4) -> list[str]:
    found = []
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                found.append(entry.path)
            elif depth > 1:
                found += _files_under(entry.path, depth - 1)
    return sorted(found)


def _content(path: Path) -> str | None:
    try:
        return _digest(path.read_bytes())
    except OSError:
        return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
