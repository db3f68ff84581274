"""What a codeml run holds."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from fdr_plugin import Source, plain_name
from fdr_plugin.phylo.alignment import Alignment
lazy from fdr_plugin.phylo.alignment_files import read_alignments

from .files import Control, Folder, locate
from .header import Header
from .site_tables import ClassTable, SiteList, SiteTable

Posterior = Literal["neb", "beb"]
_FIXED_LENGTHS = re.compile(r"lnL\(ntime: *0 ")


@dataclass(eq=False, kw_only=True)
class Run:
    """A main file with its rst, or either alone."""

    source: Source
    seqfile: str = ""
    treefile: str = ""
    data_sets: list[DataSet] = field(default_factory=list)
    fits: list[Fit] = field(default_factory=list)
    """The finished ones."""
    unfinished: str | None = None
    """Where the output stops short."""
    folder: Folder | None = None
    gene: str = ""
    notes: list[str] = field(default_factory=list)
    unread_neighbours: list[str] = field(default_factory=list)
    """Why other files of codeml's in the folder that was given are not used."""
    _alignments: dict[object, list[Alignment]] = field(default_factory=dict)

    def alignments_in(self, source: Source) -> list[Alignment]:
        """Read a file once, however many fits and data sets refer to it."""
        key = source.path or id(source.obj)
        if key not in self._alignments:
            self._alignments[key] = read_alignments(source, as_codeml=True)
        return self._alignments[key]

    @cached_property
    def named_alignment(self) -> Source | None:
        """The alignment file that the run names, if it is still there."""
        path = locate(self.folder.path, self.seqfile) if self.folder else None
        return self.folder.source(path) if self.folder and path else None

    @property
    def own_controls(self) -> list[Control]:
        """The control files that name this main file as their output."""
        path = self.source.path
        return [c for c in self.controls if path and c.name("outfile") == plain_name(path.name)]

    @property
    def controls(self) -> list[Control]:
        """The control files nearby that name this run's alignment."""
        return self.folder.controls.get(self.seqfile, []) if self.folder else []

    @cached_property
    def data_with_several_trees(self) -> set[DataSet]:
        return {fit.data for fit in self.fits if fit.tree_number > 1}

    @property
    def place(self) -> Path | None:
        return self.folder.path if self.folder else None


@dataclass(eq=False, kw_only=True)
class DataSet:
    run: Run
    number: int
    header: Header | None = None
    """None where there is only an rst."""


@dataclass(eq=False, kw_only=True)
class Fit:
    """One model on one tree."""

    data: DataSet
    model: str
    tree_number: int
    lnL: float | None
    classes: ClassTable | None
    n_parameters: int | None = None
    text: str = ""
    """The fit's part of the main file."""
    lists: dict[Posterior, SiteList] = field(default_factory=dict)
    tables: dict[Posterior, SiteTable] = field(default_factory=dict)

    @property
    def run(self) -> Run:
        return self.data.run

    @property
    def gene(self) -> str:
        run = self.run
        data_set = f"_data{self.data.number}" if len(run.data_sets) > 1 else ""
        several_trees = self.data in run.data_with_several_trees
        return run.gene + data_set + (f"_tree{self.tree_number}" if several_trees else "")

    @cached_property
    def shape(self) -> str:
        """The named tree, with its lengths only where they were not estimated."""
        newick = "".join(self.trees[-1:])
        return newick if _FIXED_LENGTHS.search(self.text) else re.sub(r": *[\d.]+", "", newick)

    @property
    def n_sites(self) -> int:
        return self.data.header.n_sites if self.data.header else self.tables["neb"].n_rows

    @property
    def has_beb(self) -> bool:
        return "beb" in self.lists or "beb" in self.tables

    @property
    def trees(self) -> list[str]:
        """The fitted tree in Newick: with numbered tips, then with names."""
        start = self.text.find("\ntree length =")
        lines = self.text[start:].split("\n", 8)[:8] if start >= 0 else []
        return [line.strip() for line in lines if line.startswith("(")][:2]
