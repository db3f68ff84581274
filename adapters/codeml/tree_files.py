"""Finds a run's tree file, the only record of its foreground branches."""

import os
import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

from fdr_plugin import Source

from .files import locate
from .records import Fit, Run

_TREE_FILE = re.compile(r"[\d\s]*\([^,]*,")
_NOT_SHAPE = re.compile(r":\s*[-+\d.eE]+|\s")
_LABEL = re.compile(r"[#$] *1")


@dataclass(frozen=True)
class Foreground:
    file_name: str
    labelled_tree: str | None
    certain: bool
    """Whether the run itself names the file, which is otherwise just the one that lies there."""


def _written_names(run: Run) -> set[str]:
    if run.treefile:
        return {run.treefile}
    return {control.settings.get("treefile", "") for control in run.own_controls}


def _named_file(run: Run) -> Source | None:
    names = _written_names(run)
    path = locate(run.place, names.pop()) if run.place and len(names) == 1 else None
    return Source.of(path) if path else None


def tree_files(run: Run, *, labelled: bool) -> list[Source]:
    """The file that the run names or, failing that, the tree files in its folder."""
    if named := _named_file(run):
        return [named]
    trees = run.folder.others(_TREE_FILE.match) if run.folder else []
    return [file for file in trees if not labelled or _LABEL.search(file.text)]


def foreground_of(fit: Fit) -> Foreground:
    names, files = _written_names(fit.run), tree_files(fit.run, labelled=True)
    trees = re.findall(r"\([^;]*", files[0].text) if len(files) == 1 else []
    tree = trees[fit.tree_number - 1 : fit.tree_number] if len(fit.run.data_sets) == 1 else trees
    return Foreground(
        file_name=PureWindowsPath(names.pop()).name if len(names) == 1 else "",
        labelled_tree=_NOT_SHAPE.sub("", "".join(tree)) or None,
        certain=_named_file(fit.run) is not None,
    )


def same_foreground(ours: Foreground, theirs: Foreground, same_tree_number: bool) -> bool | None:
    """Whether two branch-site runs had the same foreground; None if their files do not show."""
    if ours.labelled_tree and theirs.labelled_tree:
        if ours.labelled_tree != theirs.labelled_tree:
            return False
        return True if ours.certain and theirs.certain else None
    if not same_tree_number:
        return False
    return False if ours.file_name and theirs.file_name not in ("", ours.file_name) else None


def tree_path(run: Run) -> str | None:
    """Where the run's tree file was, even if it is gone."""
    names = _written_names(run)
    return os.path.normpath(run.place / names.pop()) if run.place and len(names) == 1 else None
