"""What `compare` returns."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from matplotlib.figure import Figure

from ..errors import InputError
from ..evidence.sites import VALUE_COLUMN
from ..io.files import write_atomically
from ..output.side_by_side import NO_JOINT_FDR, RENDERERS, SideBySide, render_html
from ..residues.reference import reference_row
from ..results import Results, Selection, format_by_ending
from .same_alignment import SharedAlignment
lazy from ..output.figures.formats import figure_format
lazy from ..output.figures.save import figure_bytes
lazy from ..output.figures.tracks import draw_tracks


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    results: Results
    shared: SharedAlignment | None
    remarks: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.results.options.reference is not None:
            _ = self._reference  # A slip in the name is an error of the call.

    @cached_property
    def methods(self) -> dict[str, Selection]:
        """Each result, by the label that starts its columns."""
        names = [_label(each) for each in self.results]
        programs = [(each.evidence.program or "table").split()[0] for each in self.results]
        names = [
            f"{program}_{name}" if names.count(name) > 1 and len(set(programs)) > 1 else name
            for program, name in zip(programs, names, strict=True)
        ]
        labelled, seen = {}, Counter[str]()
        for name, selection in zip(names, self.results, strict=True):
            seen[name] += 1
            labelled[f"{name}_{seen[name]}" if names.count(name) > 1 else name] = selection
        return labelled

    @property
    def notes(self) -> tuple[str, ...]:
        own = (f"{name}: {note}" for name, each in self.methods.items() for note in each.notes)
        by_input = Counter(
            (each.evidence.source, each.evidence.values.tobytes())
            for each in self.results
            if each.evidence.posterior_type == "robust"
        )
        repeats = (
            f"The robust posterior does not depend on the site model, so the {count} robust lists "
            f"of {source} are one method. To compare models, add --posterior beb."
            for (source, _), count in by_input.items()
            if count > 1
        )
        return (NO_JOINT_FDR, *self.remarks, *repeats, *own)

    def table(self) -> dict[str, list[Any]]:
        """One row for each alignment column that any result has; None where one has no value."""
        tables = {name: each.table() for name, each in self.methods.items()}
        sites = sorted({site for table in tables.values() for site in table["site"]})
        columns: dict[str, list[Any]] = {"site": sites}
        if self.shared:
            rows, offset = np.array(sites, dtype=np.intp), self.results.options.offset
            columns |= self.shared.protein.number(self._reference, rows, offset)
        for name, table in tables.items():
            value = VALUE_COLUMN[self.methods[name].evidence.kind]
            for column in (value, "q_value", "selected"):
                by_site = dict(zip(table["site"], table[column], strict=True))
                columns[f"{name}_{column}"] = [by_site.get(site) for site in sites]
        return columns

    def to_pandas(self) -> pd.DataFrame:
        return pd.DataFrame(self.table()).convert_dtypes()

    def render(self, format: str = "text") -> str:
        """As text, tsv or json."""
        return RENDERERS[comparison_format(format)](self._view)

    def write(self, path: str | os.PathLike[str], *, format: str | None = None) -> None:
        """Save whole or not at all. Without `format`, the file's ending chooses; else text."""
        format = comparison_format(format or format_by_ending(Path(path)))
        self.check_destination(Path(path), format)
        write_atomically(Path(path), self.render(format))

    def check_destination(self, path: Path, format: str | None = None) -> None:
        self.results.check_destination(path, format, self.render)

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """A Matplotlib figure with one track a method, also saved if `path` is given."""
        figure = draw_tracks(self._view)
        if path is not None:
            self.check_destination(path := Path(path))
            write_atomically(path, figure_bytes(figure, figure_format(path)))
        return figure

    @cached_property
    def _reference(self) -> int:
        name = self.results.options.reference
        if name is None:
            return 0
        if self.shared is None:
            raise InputError(
                "--reference needs the alignment, which was not found; give --alignment"
            )
        return reference_row(self.shared.alignment, name)

    @cached_property
    def _view(self) -> SideBySide:
        reference = self.shared.alignment.names[self._reference] if self.shared else None
        return SideBySide(self.results, self.methods, self.table(), reference, self.notes)

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self.methods)}>"

    def _repr_html_(self) -> str:
        return render_html(self._view)


def comparison_format(name: str) -> str:
    if name.casefold() not in RENDERERS:
        raise InputError(f"compare writes {', '.join(RENDERERS)}, not {name}; change --format")
    return name.casefold()


def _label(selection: Selection) -> str:
    evidence = selection.evidence
    posterior = None if evidence.posterior_type == "reported" else evidence.posterior_type
    return "_".join(filter(None, (evidence.model or evidence.gene, posterior)))
