"""A codon model with its estimates and its data, whichever program fitted it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats, Ints
from .alignment import CodonAlignment
from .frequencies import CodonFrequencies
from .kernel.plan import Plan
from .likelihood import Likelihood
from .mixture import Mixture, SiteClasses, mix
from .rates import RateMatrix
from .topology import Topology


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedModel:
    name: str
    """M0, M1a, M2a, M3, M7, M8, M8a, bsA or bsA-null."""
    data: CodonAlignment
    """The columns that were analysed. Site n of the evidence's `source_sites` is column n."""
    topology: Topology
    frequencies: CodonFrequencies
    kappa: float
    mixture: Mixture
    columns: Ints | None = None
    """Where some of the user's columns were dropped, the numbers of those kept, from 1."""
    fixed_kappa: bool = False
    fixed_lengths: bool = False

    @property
    def sites(self) -> Ints:
        return np.arange(1, self.data.n_sites + 1) if self.columns is None else self.columns

    @cached_property
    def rates(self) -> RateMatrix:
        return RateMatrix(self.data.code, self.frequencies)

    @cached_property
    def times(self) -> Floats:
        """Branch lengths in the units of the unscaled rate matrix, shared by all classes."""
        tree = self.topology
        return self.rates.times(tree.lengths, tree.foreground, self.kappa, self.mixture.mean_omegas)

    @cached_property
    def lnL(self) -> float:
        by_site, _ = mix(self._in_own_classes, self.mixture.weights)
        return float(by_site.sum())

    @cached_property
    def _in_own_classes(self) -> Floats:
        return self._pruned(self.mixture.classes, None)

    @cached_property
    def _plan(self) -> Plan:
        return Plan(self.data, self.topology)

    def with_every_column(self) -> CodonAlignment:
        """The data, with gaps in the columns that were dropped."""
        symbols = np.full((len(self.data.names), self.sites[-1]), self.data.gap)
        symbols[:, self.sites - 1] = self.data.symbols
        return replace(self.data, symbols=symbols)

    def site_log_likelihoods(
        self, classes: SiteClasses, data: CodonAlignment | None = None
    ) -> Floats:
        """Classes x sites, with kappa, frequencies and synonymous lengths held as fitted."""
        is_own = data is None and classes is self.mixture.classes
        return self._in_own_classes if is_own else self._pruned(classes, data)

    def _pruned(self, classes: SiteClasses, data: CodonAlignment | None) -> Floats:
        plan = None if data else self._plan
        likelihood = Likelihood(data or self.data, self.topology, self.rates, plan=plan)
        return likelihood.by_class(self.kappa, classes, self.times)[:, likelihood.pattern_of_site]
