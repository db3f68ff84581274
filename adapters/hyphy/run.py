"""A HyPhy result, and what it can supply beyond its table."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath

import numpy as np

from fdr_plugin import Composition, InputError, RateGrid, Reading
from fdr_plugin.phylo.alignment import Alignment
lazy from fdr_plugin.phylo.alignment_files import load_alignment

from .analyses import Analysis
from .document import OWN_BLOCK, Document
from .rate_grid import read_rate_grid
from .site_table import SiteTable


@dataclass(kw_only=True, eq=False)
class HyphyRun(Reading):
    path: Path | None
    document: Document
    analysis: Analysis
    table: SiteTable
    is_resampled: bool

    @property
    def family(self) -> str | None:
        """The `--sites` with which the file was written back, if it was."""
        recorded = self.document.get(OWN_BLOCK, "family")
        return None if recorded is None else str(recorded)

    @cached_property
    def composition(self) -> Composition:
        count = self.document.get("input", "number of sequences")
        try:
            bases = self.document.get("fits", "Nucleotide GTR", "Equilibrium frequencies")
            shares = np.array(bases, dtype=float).reshape(4)
        except TypeError, ValueError:
            shares = None
        return Composition(count if isinstance(count, int) else None, shares)

    @cached_property
    def grid(self) -> RateGrid:
        return read_rate_grid(self.document, self.table, self.analysis.column)

    @cached_property
    def alignment(self) -> Alignment | None:
        """The one that the user gave, or else the file beside the result with the recorded name."""
        if self.options.alignment is not None:
            return self._loaded(self.options.alignment)
        # The recorded folder is usually another machine's. Windows paths split on both slashes.
        name = PureWindowsPath(str(self.document.get("input", "file name") or "")).name
        # Path raises on a long name.
        if self.path is None or not os.path.isfile(self.path.parent / name):  # noqa: PTH113
            return None
        try:
            return self._loaded(self.path.parent / name)
        except InputError:
            return None

    def _loaded(self, given: object) -> Alignment:
        alignment = load_alignment(given)
        codons = len(alignment.sequences[0]) // 3
        expected = self.document.get("input", "number of sites")
        if expected is not None and codons != expected:
            raise InputError(
                f"{alignment.source}: has {codons} codons, but the run in {self.name} had "
                f"{expected}. Give the alignment that HyPhy read."
            )
        return alignment
