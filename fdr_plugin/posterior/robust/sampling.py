"""Bootstrap replicates from the robust posterior."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...codon.evolve import evolved_again
from ...codon.fitted_process import FittedProcess
from ...codon.fitting.process_fit import fit_process
from ...codon.mixture import SiteClasses
from ...core.arrays import Bools, Floats
from ..inference import Replicate
from .from_fit import rate_table
from .posterior import RobustPosterior
from .prior import PRIOR, Variation
from .variation import RateClasses

_Draw = tuple[SiteClasses, Bools]


@dataclass(frozen=True, eq=False)
class _Candidate:
    variation: Variation
    classes: RateClasses
    scale: float
    omega_weights: Floats

    def sites(self, count: int, rng: np.random.Generator) -> _Draw:
        classes = self.classes
        rates = rng.choice(len(classes.weights), count, p=classes.weights / classes.weights.sum())
        if self.variation == "runs":
            rates = rates[np.arange(count) // PRIOR.run_codons]
        omegas = rng.choice(len(self.omega_weights), count, p=self.omega_weights)
        drawn = SiteClasses.of(classes.omegas[rates, omegas])
        drawn = replace(drawn, rates=self.scale * classes.synonymous[rates])
        return drawn, classes.positive[rates, omegas]


class RobustSampler:
    """Replicates are not screened: they have no damage, and follow the trees."""

    batch_size = 1

    def __init__(self, fitted: FittedProcess, posterior: RobustPosterior, refit: bool) -> None:
        self._fitted, self._refit = fitted, refit
        self._callable, self._prior = posterior.callable, posterior.prior
        self._support = posterior.support
        self._candidates = [
            _Candidate(variant.hypothesis.variation, variant.classes, variant.scale, weights)
            for part in posterior.parts
            for variant in [part.variant]
            for weights in part.candidates.weights / part.candidates.weights.sum(1, keepdims=True)
        ]

    def draw(self, count: int, rng: np.random.Generator) -> list[_Draw]:
        chosen = rng.choice(len(self._support), count, p=self._support)
        return [self._candidates[each].sites(self._fitted.data.n_sites, rng) for each in chosen]

    def replicates(self, draws: Sequence[_Draw], rng: np.random.Generator) -> list[Replicate]:
        return [self._replicate(*draw, rng) for draw in draws]

    def _replicate(self, sites: SiteClasses, truth: Bools, rng: np.random.Generator) -> Replicate:
        fitted = self._fitted.with_data(evolved_again(self._fitted, sites, rng))
        # Each codon evolved alone, so no CpG spans two.
        table = rate_table(fit_process(fitted) if self._refit else fitted, neighbours=False)
        positive = RobustPosterior(table, self._callable, self._prior).positive
        return Replicate(positive, float(positive.mean()), truth)
