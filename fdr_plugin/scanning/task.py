"""One gene of a study, and what the names of its files say."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..codon.models import MODELS
from ..evidence.sites import SiteEvidence
from ..io.source import as_text
from ..pipeline.file_names import declared, without_endings

_TAGS = (*MODELS, "alt", "null", "fdr")


@dataclass(frozen=True, kw_only=True)
class Task:
    gene: str
    root: Path
    """The study's folder, as an absolute path. Messages and the store count paths from it."""
    results: tuple[Path, ...] = ()
    """Another program's files or folders. Without any, the alignment is fitted."""
    alignment: Path | None = None
    tree: Path | None = None
    refits: bool = False
    """Whether to fit the data of the results again."""
    evidence: tuple[SiteEvidence, ...] = ()
    """The gene's fits, where they come from a table that many genes share."""
    problem: str | None = None
    """Why the gene cannot be run, where that is plain from the file names."""

    @property
    def paths(self) -> list[Path]:
        return [path for path in (*self.results, self.alignment, self.tree) if path]

    @property
    def is_fit(self) -> bool:
        return self.refits or not (self.results or self.evidence)

    def shorten(self, text: str | Path) -> str:
        return str(text).replace(f"{self.root}{os.sep}", "")


def gene_in_study(name: str) -> str:
    """Results also lose their model, so that a fit meets its null."""
    return as_text(without_endings(name, _TAGS))


def without_model(gene: str) -> str:
    """GENE of GENE_M8 or GENE-null. Such an ending may also be part of a gene's own name."""
    tags = "|".join(map(re.escape, (*declared("tags"), *_TAGS)))
    return re.sub(rf"(?<=.)(?:[._-](?:{tags}))+$", "", gene, flags=re.I)
