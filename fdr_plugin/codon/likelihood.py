"""The likelihood under codeml's kind of process, as a function of kappa and the omegas."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from .alignment import CodonAlignment
from .kernel.kernel import Kernel
from .kernel.plan import Plan
from .kernel.pruning import Precision
from .mixture import Mixture, SiteClasses, mix
from .rates import RateMatrix
from .topology import Topology


@dataclass(frozen=True, eq=False)
class Gradient:
    lnL: float
    by_kappa: float
    by_omegas: Floats
    """Classes x 2. Where no class has a foreground omega of its own, the first has it all."""
    by_weights: Floats
    by_times: Floats


class Likelihood:
    """Branches are given as `times`: lengths in the units of the unscaled rate matrix."""

    def __init__(
        self,
        data: CodonAlignment,
        topology: Topology,
        rates: RateMatrix,
        precision: Precision = np.float64,
        plan: Plan | None = None,
    ) -> None:
        self.rates = rates
        self.foreground = topology.foreground
        self.kernel = Kernel(data, topology, precision, plan)
        self.pattern_counts = self.kernel.pattern_counts
        self.pattern_of_site = self.kernel.pattern_of_site

    def by_class(self, kappa: float, classes: SiteClasses, times: Floats) -> Floats:
        """Classes x patterns: the log-likelihood of each pattern in each class."""
        generators = self._generators(kappa, classes)
        return self.kernel.log_likelihoods(self.rates.equilibrium, generators, times)

    def by_pattern(self, kappa: float, mixture: Mixture, times: Floats) -> Floats:
        mixture, _ = mixture.merged()
        return mix(self.by_class(kappa, mixture.classes, times), mixture.weights)[0]

    def gradient(self, kappa: float, mixture: Mixture, times: Floats) -> Gradient:
        merged, places = mixture.merged()
        classes, generators = merged.classes, self._generators(kappa, merged.classes)
        slopes = self.kernel.gradient(self.rates.equilibrium, generators, times, merged.weights)
        groups, by_omegas = generators.shape[1], np.zeros_like(classes.omegas)
        by_entry = slopes.by_generators * classes.rates[:, None, None, None]
        by_kappa, by_omegas[:, :groups] = self.rates.slopes(
            kappa, classes.omegas[:, :groups], by_entry
        )
        sites = slopes.posteriors @ self.pattern_counts
        shares = mixture.weights / (merged.weights[places] + 1e-300)
        return Gradient(
            lnL=float(slopes.by_pattern @ self.pattern_counts),
            by_kappa=by_kappa,
            by_omegas=by_omegas[places] * shares[:, None],
            by_weights=(sites / (merged.weights + 1e-300))[places],
            by_times=slopes.by_times,
        )

    def _generators(self, kappa: float, classes: SiteClasses) -> Floats:
        differ = self.foreground.any() and (classes.omegas[:, 0] != classes.omegas[:, 1]).any()
        omegas = classes.omegas if differ else classes.omegas[:, :1]
        return self.rates.generator(kappa, omegas) * classes.rates[:, None, None, None]
