"""A finished list, as writers and figures take it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.branches import at_sites
from ..errors import InputError
from ..evidence.decision import Decision
from ..evidence.sites import VALUE_COLUMN, SiteEvidence
from ..io.source import Source
from ..options import Options, PosteriorOptions, RuleOptions, changed
from .branches import Branch, select_branches
from .estimates import Estimates, estimate
from .method import Method
from .posteriors import local_fdr

FIXED_COLUMNS = {"gene", "model", "site", "source_site", "q_value", "selected", "local_fdr"}
FIXED_COLUMNS.update(VALUE_COLUMN.values())


@dataclass(frozen=True, eq=False, repr=False)
class SiteList:
    """The list for one family: one fit of one gene."""

    evidence: SiteEvidence
    method: Method
    alpha: float
    decision: Decision
    options: Options = field(default_factory=Options)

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

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        """Of the episodic model: every candidate, each with its listed sites."""
        found = at_sites(self.evidence.branch_posteriors, self.evidence.sites)
        return select_branches(found, self.alpha)

    @cached_property
    def estimates(self) -> Estimates:
        return estimate(self.evidence, self.decision)

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.evidence.notes, *self.decision.notes)

    @property
    def source_columns(self) -> dict[str, Sequence[Any]]:
        """The evidence's further columns, renamed where they would hide one of ours."""
        taken = {*FIXED_COLUMNS, *self.decision.columns}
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
            **{name: c for name, c in decision.columns.items() if name not in FIXED_COLUMNS},
            **self.source_columns,
        }
        rows = np.arange(len(evidence.values)) if rows is None else rows
        return {name: _picked(column, rows) for name, column in columns.items()}

    @property
    def settings(self) -> dict[str, Any]:
        """The options that selecting again keeps. The evidence itself keeps its posterior."""
        kept = changed(self.options, RuleOptions, PosteriorOptions)
        kept.pop("posterior", None)
        return kept | {"alpha": self.alpha, "method": self.method.name.casefold()}


class SiteLists(Protocol):
    """The lists of one run."""

    @property
    def options(self) -> Options: ...
    @property
    def sources(self) -> Sequence[Source]: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[SiteList]: ...
    def __getitem__(self, index: int, /) -> SiteList: ...


def _picked(column: Any, rows: Ints) -> list[Any]:
    if column is None:
        return [None] * len(rows)
    if isinstance(column, np.ndarray):
        return list(column[rows].tolist())
    return [column[row] for row in rows.tolist()]
