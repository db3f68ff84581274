"""One gene of a study, and what the names of its files say."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..io.file_names import HYPHY_TAGS, as_text, gene_of

# M1 and M2 are left out, as they are also the names of genes.
_ANALYSES = f"{HYPHY_TAGS}|m0|m1a|m2a|m3|m7|m8|m8a|bsa|alt|null|fdr"
_MODEL_TAIL = re.compile(rf"(?<=.)(?:[._-](?:{_ANALYSES}))+$", re.I)


@dataclass(frozen=True, kw_only=True)
class Task:
    gene: str
    root: Path
    """The study's folder, as an absolute path. Messages and the store count paths from it."""
    results: tuple[Path, ...] = ()
    """Another program's files or folders. Without any, the alignment is fitted."""
    alignment: Path | None = None
    tree: Path | None = None
    problem: str | None = None
    """Why the gene cannot be run, where that is plain from the file names."""

    @property
    def paths(self) -> list[Path]:
        return [path for path in (*self.results, self.alignment, self.tree) if path]

    def shorten(self, text: str | Path) -> str:
        return str(text).replace(f"{self.root}{os.sep}", "")


def gene_in_study(name: str) -> str:
    """Results also lose their model, so that a fit meets its null."""
    return as_text(gene_of(name, _ANALYSES))


def without_model(gene: str) -> str:
    """GENE of GENE_M8 or GENE-null. Such an ending may also be part of a gene's own name."""
    return _MODEL_TAIL.sub("", gene)


def listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files and the subfolders that are not hidden, by name."""
    with os.scandir(folder) as entries:
        shown = [entry for entry in entries if not entry.name.startswith((".", "~$", "__MACOSX"))]
    shown.sort(key=lambda entry: entry.name)
    files = [folder / entry.name for entry in shown if not entry.is_dir()]
    return files, [folder / entry.name for entry in shown if entry.is_dir()]
