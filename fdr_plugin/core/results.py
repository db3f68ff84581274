"""What `select` and `fit` return."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from ..errors import InputError
from ..hookspecs import Decision, Method
from ..io.files import check_destination, write_atomically
from ..io.source import Source
from ..selection.estimates import Estimates, estimate
from ..selection.posteriors import local_fdr
from . import registry
from .arrays import Bools, Floats, Ints
from .evidence import VALUE_COLUMN, SiteEvidence
from .options import Options

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_FIXED_COLUMNS = (
    "gene",
    "model",
    "site",
    "source_site",
    "posterior",
    "p_value",
    "q_value",
    "selected",
    "local_fdr",
)


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """The list for one family: one fit of one gene."""

    evidence: SiteEvidence
    method: Method
    alpha: float
    decision: Decision

    @property
    def selected(self) -> Bools:
        return np.asarray(self.decision.selected, dtype=np.bool_)

    @property
    def q_values(self) -> Floats | None:
        return self.decision.q_values

    @property
    def threshold(self) -> float | None:
        return self.decision.threshold

    @property
    def selected_sites(self) -> list[int]:
        """The selected alignment columns, from 1."""
        if self.evidence.sites is None:
            raise InputError(
                f"{self.evidence.label}: the alignment columns are not known; give `alignment`, "
                "or use `selected_source_sites` for the source's own numbers"
            )
        return sorted(self.evidence.sites[self.selected].tolist())

    @property
    def selected_source_sites(self) -> list[int]:
        """The selected sites as the source program numbered them."""
        return sorted(self.evidence.source_sites[self.selected].tolist())

    def fitted_tree(self) -> Any:
        """The ete3 tree of a native fit or of a codeml run, with its estimated lengths."""
        from ..fitted_models import fitted_model
        from ..phylo.export import to_ete3

        fitted = fitted_model(self.evidence, Options(), "the fitted tree")
        return to_ete3(fitted.topology, fitted.data.names)

    @cached_property
    def estimates(self) -> Estimates:
        return estimate(self.evidence, self.decision)

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.evidence.notes, *self.decision.notes)

    @property
    def source_columns(self) -> dict[str, Sequence[Any]]:
        """The evidence's further columns, renamed where they would hide one of ours."""
        taken = {*_FIXED_COLUMNS, *self.decision.columns}
        return {
            f"input_{name}" if name in taken else name: column
            for name, column in self.evidence.columns.items()
        }

    def table(self, rows: Ints | None = None) -> dict[str, list[Any]]:
        """Every site, or those at the given indexes, by column, as plain Python values."""
        evidence, decision = self.evidence, self.decision
        chances = decision.local_fdr
        if chances is None and evidence.kind == "posterior":
            chances = local_fdr(evidence.values)
        columns = {
            "site": evidence.sites,
            "source_site": evidence.source_sites,
            VALUE_COLUMN[evidence.kind]: evidence.values,
            "q_value": decision.q_values,
            "selected": self.selected,
            "local_fdr": chances,
            **{name: c for name, c in decision.columns.items() if name not in _FIXED_COLUMNS},
            **self.source_columns,
        }
        rows = np.arange(len(evidence.values)) if rows is None else rows
        return {name: _picked(column, rows) for name, column in columns.items()}

    def to_pandas(self) -> pd.DataFrame:
        """One row a site, with the columns of the TSV output."""
        import pandas as pd

        names = {"gene": self.evidence.gene, "model": self.evidence.model}
        # Left to pandas, a column of unknowns would hold objects where numbers are expected.
        numeric = {"q_value": float, "local_fdr": float, "site": "Int64"}
        if "residues" in self.evidence.details and "residue" in self.evidence.columns:
            numeric["residue"] = "Int64"
        return pd.DataFrame({**names, **self.table()}).astype(numeric)

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """As `Results.plot`, for this fit alone."""
        return Results((self,), Options(alpha=self.alpha)).plot(path)

    def __repr__(self) -> str:
        return (
            f"<Selection {self.evidence.label}: {self.selected.sum()} of {len(self.selected)} "
            f"sites by {self.method.name} at alpha {self.alpha:g}>"
        )

    def _repr_html_(self) -> str:
        return Results((self,), Options(alpha=self.alpha)).render("html")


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
        self.check_destination(path)
        write_atomically(path, self.render(format or format_by_ending(path)))

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """A Matplotlib figure of each fit, also saved if `path` names a PNG, SVG or PDF file."""
        from ..output.figures.draw import draw
        from ..output.figures.formats import figure_format
        from ..output.figures.save import figure_bytes

        figure = draw(self)
        if path is not None:
            self.check_destination(path := Path(path))
            write_atomically(path, figure_bytes(figure, figure_format(path)))
        return figure

    def report(self, path: str | os.PathLike[str]) -> None:
        """Save the self-contained HTML report."""
        self.write(path, format="report")

    def check_destination(self, path: Path) -> None:
        """Refuse a path that cannot be written, or that holds something these results came from."""
        named = (selection.evidence.source or None for selection in self)
        given = (*self.sources, *named, self.options.alignment, self.options.tree)
        check_destination(path, given, also_read=self.files_read)

    def to_pandas(self) -> pd.DataFrame:
        """One row a site, with the columns of the TSV output."""
        import pandas as pd

        return pd.concat([selection.to_pandas() for selection in self], ignore_index=True)

    def __repr__(self) -> str:
        return f"Results({list(self.selections)})"

    def _repr_html_(self) -> str:
        return self.render("html")


def format_by_ending(path: Path | None) -> str:
    ending = path.suffix.lower() if path else None
    return next((writer.name for writer in registry.writers() if ending in writer.suffixes), "text")


def _picked(column: Any, rows: Ints) -> list[Any]:
    if column is None:
        return [None] * len(rows)
    if isinstance(column, np.ndarray):
        return list(column[rows].tolist())
    return [column[row] for row in rows.tolist()]
