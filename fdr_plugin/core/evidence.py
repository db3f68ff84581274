"""What an adapter hands to the selection engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from .arrays import Floats, Ints

if TYPE_CHECKING:
    from ..posterior.robust.table import RateTable

Kind = Literal["posterior", "pvalue"]
PosteriorType = Literal["reported", "neb", "beb", "robust"]
Step = Literal["removed_columns", "inferred_tree", "made_one_sided"]
"""What was done on the way to the values, and belongs in a methods paragraph."""

VALUE_COLUMN: dict[Kind, str] = {"posterior": "posterior", "pvalue": "p_value"}
PLURAL: dict[Kind, str] = {"posterior": "posteriors", "pvalue": "p-values"}
POSTERIOR_NAMES = {"neb": "NEB", "beb": "BEB", "robust": "robust"}
DEFAULT_METHOD: dict[Kind, str] = {"posterior": "dp", "pvalue": "bh"}


@dataclass(frozen=True, kw_only=True)
class GeneTest:
    """The likelihood-ratio test of a fit against its null."""

    null_model: str
    null_lnL: float
    statistic: float
    distribution: str
    p_value: float


@dataclass(frozen=True, kw_only=True, eq=False)
class SiteEvidence:
    """One fit of one gene: a posterior of positive selection, or a one-sided p-value, per site."""

    gene: str
    kind: Kind
    values: Floats
    source_sites: Ints
    """Site numbers as the source program gave them."""
    sites: Ints | None
    """Codon columns of the user's alignment, from 1; None where they are not known."""
    model: str | None = None
    posterior_type: PosteriorType | None = None
    complete: bool = True
    """Whether every site of the gene has a value."""
    n_tests: int | None = None
    """The gene's number of sites, where some are left out and it is known."""
    unlisted_at_most: float | None = None
    """A bound on the posteriors that were left out, where the source guarantees one."""
    rounding: float = 0.0
    """How far printing may have moved a value: 0.0005 for three decimals."""
    discrete: bool = False
    """Whether the p-values are known not to be uniform under the null."""
    lnL: float | None = None
    lrt: GeneTest | None = None
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Further values per site, such as `mean_omega` or `posterior_beb`, written beside the rest."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """JSON-ready facts about the fit. They are saved with a result and read back with it."""
    source: str = ""
    program: str | None = None
    assumes: str | None = None
    """The model that the guarantee rests on, in a phrase."""
    notes: tuple[str, ...] = ()
    rate_table: RateTable | None = field(default=None, repr=False)
    """The site likelihoods behind fresh robust posteriors, which let genes share a prior."""
    origin: object = field(default=None, repr=False)
    """The adapter's own record, by which its hooks recognise this evidence."""

    @property
    def steps(self) -> list[Step]:
        """As the adapter listed them in `details["steps"]`."""
        return list(self.details.get("steps", ()))

    @property
    def label(self) -> str:
        """What messages call this fit."""
        fit = ", ".join(part for part in (self.gene, self.model) if part)
        return f"{self.source} ({fit})" if self.source else fit
