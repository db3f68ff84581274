"""Runs that lie in subfolders, as in GENE/MODEL/START/."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from fdr_plugin import Source

from .files import is_run_folder

START = re.compile(
    r"(?:[_. -]?(?:start|init(?:ial)?|rep(?:licate|eat)?|run|try|trial|seed|omega|kappa|[wksr])*"
    r"[_. =-]?\d[\d.]*)+",
    re.IGNORECASE,
)
_MODEL = re.compile(
    r"(?:(?:model|nssites|m|h)[_. -]?\d+a?|(?:bs|ma|branch.?site|model.?)?a?[_. -]?"
    r"(?:alt(?:ernative)?|null)|bsa1?|(?:model.?|m)a1?)",
    re.IGNORECASE,
)
_DEEPEST = 3


@dataclass
class Below:
    """What a folder holds further down."""

    runs: list[Source] = field(default_factory=list)
    others: list[Source] = field(default_factory=list)
    """The folders that hold no run."""


def _subfolders(source: Source) -> Iterator[Source]:
    inside = source.path.glob("[!.]*/") if source.path and source.is_folder else ()
    return (Source.of(path) for path in sorted(inside) if path.name != "__MACOSX")


def holds_runs(source: Source, depth: int = _DEEPEST) -> bool:
    return depth > 0 and any(
        is_run_folder(folder) or holds_runs(folder, depth - 1) for folder in _subfolders(source)
    )


def runs_below(source: Source, depth: int = _DEEPEST) -> Below:
    found = Below()
    for folder in _subfolders(source) if depth else ():
        if is_run_folder(folder):
            found.runs.append(folder)
        elif (deeper := runs_below(folder, depth - 1)).runs:
            found.runs += deeper.runs
            found.others += deeper.others
        else:
            found.others.append(folder)
    return found


def gene_below(top: Path, folder: Path, *, is_start: bool) -> str:
    """The path from the top, less the folders that name a start or a model."""
    parts = list(folder.relative_to(top).parts)
    if len(parts) == 1 and not is_start:
        return parts[0]
    if is_start or START.fullmatch(parts[-1]):
        parts.pop()
    named = [part for part in parts if not _MODEL.fullmatch(part)]
    return "/".join(named) or top.resolve().name
