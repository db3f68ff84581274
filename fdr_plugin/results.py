"""What `select` and `fit` return."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload

lazy import pandas as pd
lazy from matplotlib.figure import Figure

from . import registry
from .errors import InputError
from .io.files import write_atomically
from .io.source import Source
from .options import Options
from .pipeline.destinations import check_cleaned, check_output
from .selection.site_list import SiteList
lazy from .output.branches import annotated_tree
lazy from .output.cleaned import cleaned
lazy from .output.figures.draw import draw
lazy from .output.figures.formats import figure_format
lazy from .output.figures.save import figure_bytes
lazy from .phylo.export import to_ete3, to_fasta


class Selection(SiteList):
    """The list for one fit of one gene, with its views."""

    def fitted_tree(self) -> Any:
        """The ete3 tree of a fit, with its estimated lengths, and posteriors as node features."""
        return to_ete3(*annotated_tree(self))

    def to_pandas(self) -> pd.DataFrame:
        """One row a site, with the columns of the TSV output."""
        names = {"gene": self.evidence.gene, "model": self.evidence.model}
        # Left to pandas, a column of unknowns would hold objects where numbers are expected.
        numeric = {"q_value": float, "local_fdr": float, "site": "Int64"}
        if "residues" in self.evidence.details and "residue" in self.evidence.columns:
            numeric["residue"] = "Int64"
        return pd.DataFrame({**names, **self.table()}).astype(numeric)

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """As `Results.plot`, for this fit alone."""
        return Results((self,), self.options).plot(path)

    def __repr__(self) -> str:
        return (
            f"<Selection {self.evidence.label}: {self.selected.sum()} of {len(self.selected)} "
            f"sites by {self.method.name} at alpha {self.alpha:g}>"
        )

    def _repr_html_(self) -> str:
        return Results((self,), self.options).render("html")


@dataclass(frozen=True, eq=False, repr=False)
class Results(Sequence[Selection]):
    """One Selection for each fit, in input order."""

    selections: tuple[Selection, ...]
    options: Options
    sources: tuple[Source, ...] = ()
    files_read: tuple[Path, ...] = ()

    def __len__(self) -> int:
        return len(self.selections)

    @overload
    def __getitem__(self, index: int) -> Selection: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Selection]: ...
    def __getitem__(self, index: int | slice) -> Selection | Sequence[Selection]:
        return self.selections[index]

    def render(self, format: str = "text") -> str:
        """The results in one of the registered output formats."""
        return registry.writer_named(format).render(self)

    def write(self, path: str | os.PathLike[str], *, format: str | None = None) -> None:
        """Save whole or not at all. Without `format`, the file's ending chooses; else text."""
        path = Path(path)
        self.check_destination(path, format := format or format_by_ending(path))
        write_atomically(path, self.render(format))

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """A Matplotlib figure of each fit, also saved if `path` names a PNG, SVG or PDF file."""
        figure = draw(self)
        if path is not None:
            self.check_destination(path := Path(path))
            write_atomically(path, figure_bytes(figure, figure_format(path)))
        return figure

    def report(self, path: str | os.PathLike[str]) -> None:
        """Save the self-contained HTML report."""
        self.write(path, format="report")

    def write_cleaned(self, path: str | os.PathLike[str]) -> None:
        """Save the alignment of a `fit` as it was analysed, in FASTA."""
        if len({(each.evidence.source, each.evidence.gene) for each in self}) != 1:
            raise InputError(f"--cleaned writes one alignment, and there are {len(self)} fits")
        fasta = to_fasta(cleaned(self[0].evidence))
        check_cleaned(path := Path(path), [*self._inputs, *self.files_read], fasta)
        write_atomically(path, fasta)

    def check_destination(
        self, path: Path, format: str | None = None, render: Callable[[str], str] | None = None
    ) -> None:
        """Refuse a path that cannot be written, or that holds the user's data."""
        check_output(
            path,
            self._inputs,
            format,
            self.files_read,
            lambda: (render or self.render)(format or "text"),
        )

    @property
    def _inputs(self) -> tuple[object, ...]:
        named = (selection.evidence.source or None for selection in self)
        return (
            *self.sources,
            *named,
            self.options.alignment,
            self.options.tree,
            self.options.names,
        )

    def to_pandas(self) -> pd.DataFrame:
        """One row a site, with the columns of the TSV output."""
        return pd.concat([selection.to_pandas() for selection in self], ignore_index=True)

    def __repr__(self) -> str:
        return f"Results({list(self.selections)})"

    def _repr_html_(self) -> str:
        return self.render("html")


def format_by_ending(path: Path | None) -> str:
    ending = path.suffix.lower() if path else None
    return next((writer.name for writer in registry.writers() if ending in writer.suffixes), "text")
