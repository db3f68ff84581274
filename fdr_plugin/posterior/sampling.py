"""Inference and bootstrap replicates from a fitted mixture and a prior on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.evolve import evolve, with_gaps_of
from ..codon.fitted import FittedModel
from ..codon.frequencies import FITTED_SCHEMES, observed_frequencies
from ..codon.mixture import Mixture, SiteClasses
from ..codon.models import MODELS, NULLS
from ..errors import InputError
from .empirical_bayes import Prior
from .inference import Inference, Replicate
lazy from ..codon.fitting.fitter import Fitter

# Replicates side by side share their transition matrices and many subtree patterns.
_SITES_AT_ONCE = 5000
_CELLS_AT_ONCE = 1_000_000


def under_prior(fitted: FittedModel, prior_of: Callable[[FittedModel], Prior]) -> Inference:
    found = prior_of(fitted).posteriors(fitted)
    data = fitted.data
    # The prior alone would speak for a column that masks have emptied.
    emptied = data.in_masks & ~data.known.any(axis=0)
    return Inference(
        sites=fitted.sites,
        masked=data.masks,
        positive=np.where(emptied, 0, found.positive),
        positive_share=found.positive_share,
        columns={"mean_omega": found.mean_omega},
        sampler=partial(MixtureSampler, fitted, prior_of),
    )


@dataclass(frozen=True, eq=False)
class MixtureSampler:
    fitted: FittedModel
    prior_of: Callable[[FittedModel], Prior]
    refit: bool = False

    def __post_init__(self) -> None:
        name, classes = self.fitted.name, len(self.fitted.mixture.classes)
        if self.refit and name not in NULLS:
            raise InputError(f"--refit fits {', '.join(NULLS)} only; leave it out")
        if self.refit and name == "M3" and classes != 3:
            raise InputError(f"--refit fits M3 with 3 classes, not {classes}; leave it out")

    @property
    def batch_size(self) -> int:
        data = self.fitted.data
        fitting = min(_SITES_AT_ONCE // data.n_sites, _CELLS_AT_ONCE // data.symbols.size)
        return 1 if self.refit else max(fitting, 1)

    def draw(self, count: int, rng: np.random.Generator) -> list[Mixture]:
        observed = self.prior_of(self.fitted).posteriors(self.fitted)
        return [observed.draw(rng) for _ in range(count)]

    def replicates(self, draws: Sequence[Mixture], rng: np.random.Generator) -> list[Replicate]:
        fitted, n_sites = self.fitted, self.fitted.data.n_sites
        drawn = [m.classes[rng.choice(len(m.weights), n_sites, p=m.weights)] for m in draws]
        sites = SiteClasses(
            np.vstack([each.omegas for each in drawn]), np.hstack([each.rates for each in drawn])
        )
        generators = fitted.rates.generator(fitted.kappa, np.arange(2.0))
        states = evolve(
            generators, fitted.rates.equilibrium, fitted.topology, fitted.times, sites, rng
        )
        data = with_gaps_of(fitted.data, states)
        if self.refit:
            fitted = _fit_again(fitted, data)
        prior = self.prior_of(fitted)
        each = np.hsplit(fitted.site_log_likelihoods(prior.classes, data), len(draws))
        truths = sites.positive.reshape(len(draws), n_sites)
        return [
            Replicate(found.positive, found.positive_share, truth)
            for found, truth in zip(map(prior.infer, each), truths, strict=True)
        ]


def _fit_again(fitted: FittedModel, data: CodonAlignment) -> FittedModel:
    frequencies = fitted.frequencies
    if frequencies.scheme in FITTED_SCHEMES:
        frequencies = observed_frequencies(data, frequencies.scheme)
    kappa = fitted.kappa if fitted.fixed_kappa else None
    fitter = Fitter(
        data, fitted.topology, frequencies, kappa=kappa, fix_lengths=fitted.fixed_lengths
    )
    return fitter.fit(MODELS[fitted.name])
