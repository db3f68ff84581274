"""The likelihood of an alignment under classes of sites, with its exact gradient."""

from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Bools, Floats
from ..alignment import CodonAlignment
from ..mixture import Mixture, SiteClasses, mix
from ..rates import RateMatrix
from ..topology import Topology
from .pruning import Pruner, Trace
from .transitions import Transitions

# Past this much, a class's forward pass is repeated for the gradient instead of being kept.
_KEPT_BYTES = 600_000_000


class ClassTransitions:
    """One class's transition matrices, where foreground branches may have their own omega."""

    def __init__(
        self,
        rates: RateMatrix,
        kappa: float,
        omegas: Floats,
        times: Floats,
        foreground: Bools,
        out: Floats,
    ) -> None:
        self._rates, self._kappa, self._omegas = rates, kappa, omegas
        self._foreground = foreground
        self._background = Transitions(rates.generator(kappa, omegas[0]), times, out)
        self._marked = None
        if omegas[0] != omegas[1] and foreground.any():
            self._marked = Transitions(rates.generator(kappa, omegas[1]), times[foreground])
            out[foreground] = self._marked.matrices
        self.matrices = out

    def backward(self, by_matrix: Floats) -> tuple[float, Floats, Floats]:
        """The slopes by kappa, by the two omegas and by the times.

        Where the two omegas are equal, the slope of both together comes first.
        """
        by_omegas, by_times, by_kappa = np.zeros(2), np.zeros(len(by_matrix)), 0.0
        if self._marked is not None:
            by_entry, by_times[self._foreground] = self._marked.backward(
                by_matrix[self._foreground]
            )
            by_kappa, by_omegas[1] = self._rates.slopes(self._kappa, self._omegas[1], by_entry)
            by_matrix[self._foreground] = 0
        by_entry, by_background_times = self._background.backward(by_matrix)
        by_shared_kappa, by_omegas[0] = self._rates.slopes(self._kappa, self._omegas[0], by_entry)
        return by_kappa + by_shared_kappa, by_omegas, by_times + by_background_times


@dataclass(frozen=True, eq=False)
class Gradient:
    lnL: float
    by_kappa: float
    by_omegas: Floats
    by_weights: Floats
    by_times: Floats


class Likelihood:
    """Branches are given as `times`: lengths in the units of the unscaled rate matrix."""

    def __init__(self, data: CodonAlignment, topology: Topology, rates: RateMatrix) -> None:
        self.rates = rates
        self.foreground = topology.foreground
        self._pruner = Pruner(data, topology)
        self.pattern_counts = self._pruner.pattern_counts
        self.pattern_of_site = self._pruner.pattern_of_site
        self._shape = (len(topology.parents), data.gap, data.gap)
        self._by_matrix = np.empty(self._shape)
        self._slots: list[tuple[Floats, Trace]] = []
        slot_bytes = self._pruner.trace_bytes + self._by_matrix.nbytes
        self._most_slots = max(_KEPT_BYTES // slot_bytes, 1)

    def by_class(self, kappa: float, classes: SiteClasses, times: Floats) -> Floats:
        """Classes x patterns: the log-likelihood of each pattern in each class."""
        return np.array(
            [
                self._forward(kappa, omegas, times * rate, slot=0)[0]
                for omegas, rate in zip(classes.omegas, classes.rates, strict=True)
            ]
        )

    def by_pattern(self, kappa: float, mixture: Mixture, times: Floats) -> Floats:
        mixture, _ = mixture.merged()
        return mix(self.by_class(kappa, mixture.classes, times), mixture.weights)[0]

    def gradient(self, kappa: float, mixture: Mixture, times: Floats) -> Gradient:
        merged, places = mixture.merged()
        slopes = self._gradient(kappa, merged, times)
        shares = mixture.weights / (merged.weights[places] + 1e-300)
        return replace(
            slopes,
            by_omegas=slopes.by_omegas[places] * shares[:, None],
            by_weights=slopes.by_weights[places],
        )

    def _gradient(self, kappa: float, mixture: Mixture, times: Floats) -> Gradient:
        classes, last_slot = mixture.classes, self._most_slots - 1
        passes = [
            self._forward(kappa, omegas, times * classes.rates[k], min(k, last_slot))
            for k, omegas in enumerate(classes.omegas)
        ]
        by_class = np.array([log_likelihoods for log_likelihoods, _, _ in passes])
        by_pattern, posteriors = mix(by_class, mixture.weights)
        posteriors *= self.pattern_counts

        by_kappa, by_omegas, by_times = 0.0, np.zeros_like(classes.omegas), np.zeros_like(times)
        for k in reversed(range(len(classes))):
            _, transitions, trace = passes.pop()
            rate = classes.rates[k]
            if last_slot <= k < len(classes) - 1:
                _, transitions, trace = self._forward(
                    kappa, classes.omegas[k], times * rate, last_slot
                )
            self._pruner.backward(
                transitions.matrices, self.rates.equilibrium, trace, posteriors[k], self._by_matrix
            )
            class_by_kappa, by_omegas[k], class_by_times = transitions.backward(self._by_matrix)
            by_kappa += class_by_kappa
            by_times += class_by_times * rate
        by_weights = posteriors.sum(axis=1) / (mixture.weights + 1e-300)
        lnL = float(by_pattern @ self.pattern_counts)
        return Gradient(lnL, by_kappa, by_omegas, by_weights, by_times)

    def _forward(
        self, kappa: float, omegas: Floats, times: Floats, slot: int
    ) -> tuple[Floats, ClassTransitions, Trace]:
        if slot == len(self._slots):
            self._slots.append((np.empty(self._shape), self._pruner.new_trace()))
        matrices, trace = self._slots[slot]
        transitions = ClassTransitions(self.rates, kappa, omegas, times, self.foreground, matrices)
        return self._pruner.forward(matrices, self.rates.equilibrium, trace), transitions, trace
