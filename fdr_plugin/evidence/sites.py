"""What an adapter hands to the selection engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.branches import BranchPosterior
from ..core.gene_test import GeneTest
from ..core.masks import Mask
from ..options import Kind, PosteriorType
from .decision import Earlier
from .reading import Reading

Step = Literal["removed_columns", "inferred_tree", "parsimony_tree", "made_one_sided"]
"""What was done on the way to the values, and belongs in a methods paragraph."""

VALUE_COLUMN: dict[Kind, str] = {"posterior": "posterior", "pvalue": "p_value"}
PLURAL: dict[Kind, str] = {"posterior": "posteriors", "pvalue": "p-values"}
POSTERIOR_NAMES = {"neb": "NEB", "beb": "BEB", "robust": "robust"}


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
    masked: tuple[Mask, ...] = ()
    """The codons that the values take as unknown."""
    breakpoints: tuple[int, ...] = ()
    """The alignment columns after which the tree changes, where a gene has several."""
    branch_posteriors: tuple[BranchPosterior, ...] = ()
    """Of the episodic model."""
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Further values per site, such as `mean_omega` or `posterior_beb`, written beside the rest."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """JSON-ready facts about the fit. They are saved with a result and read back with it."""
    source: str = ""
    program: str | None = None
    assumes: str | None = None
    """The model that the guarantee rests on, in a phrase."""
    notes: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading, repr=False)
    """What else the input can supply. Without one, the plugins' hooks are asked."""
    earlier: Earlier | None = field(default=None, repr=False)
    origin: object = field(default=None, repr=False)
    """The adapter's own record, by which its hooks recognise this evidence."""

    @property
    def posteriors(self) -> dict[str, Floats]:
        """Each type of posterior at hand, with the one in use last. NaN stands for no value."""
        if self.kind != "posterior":
            return {}
        used = self.posterior_type or "reported"
        others = {
            name: np.asarray(self.columns[f"posterior_{name}"], dtype=np.float64)
            for name in get_args(PosteriorType)
            if name != used and f"posterior_{name}" in self.columns
        }
        return {**others, used: self.values}

    @property
    def is_gated(self) -> bool:
        """Whether a list needs the gene's test to pass: under NEB, and BEB that nobody chose."""
        return self.posterior_type == "neb" or (
            self.posterior_type == "beb" and "gated" in self.details
        )

    @property
    def caution(self) -> str:
        """What the level rests on, where the robust posterior could not be had."""
        return str(self.details.get("caution", ""))

    @property
    def is_own_fit(self) -> bool:
        """Whether `fit` made it, so that `details["fit"]` is a FitRecord."""
        return "fit" in self.details and (self.program or "").startswith("fdr-plugin ")

    @property
    def fit_facts(self) -> Mapping[str, Any]:
        """What is known of the fitted model, such as `codon_freq` and `omegas`."""
        facts: Mapping[str, Any] = self.details["fit"] if self.is_own_fit else self.details
        return facts

    @property
    def steps(self) -> list[Step]:
        """As the adapter listed them in `details["steps"]`."""
        return list(self.details.get("steps", ()))

    @property
    def label(self) -> str:
        """What messages call this fit."""
        fit = ", ".join(part for part in (self.gene, self.model) if part)
        return f"{self.source} ({fit})" if self.source else fit
