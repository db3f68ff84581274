"""Simulates replicates from a fit, and scores their sites as the real ones were scored."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.evolve import evolve, with_gaps_of
from ..codon.fitted import FittedModel
from ..codon.fitting.fitter import Fitter
from ..codon.frequencies import FITTED_SCHEMES, observed_frequencies
from ..codon.mixture import Mixture, SiteClasses, SitePosteriors
from ..codon.models import MODELS
from ..core.arrays import Bools, Floats
from ..core.options import Statistic
from ..core.threads import one_blas_thread
from ..core.workers import worker_pool
from ..posterior.empirical_bayes import Prior

# Replicates side by side share their transition matrices and many subtree patterns.
_SITES_AT_ONCE = 5000
_CELLS_AT_ONCE = 1_000_000
# Starting workers takes about a second, so less work than this is done sooner without them.
_SECONDS_WORTH_WORKERS = 4.0


def score(posteriors: SitePosteriors, statistic: Statistic) -> Floats:
    """The posterior, or the log of the likelihood ratio of positive selection to the rest."""
    if statistic == "posterior":
        return posteriors.positive
    chances = np.clip(np.r_[posteriors.positive, posteriors.positive_share], 1e-15, 1 - 1e-15)
    log_odds = np.log(chances / (1 - chances))
    return log_odds[:-1] - log_odds[-1]


@dataclass(frozen=True, eq=False)
class Replicator:
    fitted: FittedModel
    prior_of: Callable[[FittedModel], Prior]
    statistic: Statistic = "posterior"
    refit: bool = False

    @cached_property
    def observed(self) -> SitePosteriors:
        return self.prior_of(self.fitted).posteriors(self.fitted)

    def run(self, replicates: int, seed: int, jobs: int = 1) -> tuple[Floats, Bools]:
        """Replicates x sites: each site's score, and whether it is truly positive."""
        from tqdm import tqdm

        # Batches and their seeds do not depend on `jobs`, so neither does the result.
        data, rng = self.fitted.data, np.random.default_rng(seed)
        fitting = min(_SITES_AT_ONCE // data.n_sites, _CELLS_AT_ONCE // data.symbols.size)
        size = 1 if self.refit else max(fitting, 1)
        done = []
        with (
            one_blas_thread(),
            tqdm(total=replicates, desc="bootstrap", delay=1, disable=None, leave=False) as bar,
        ):
            mixtures = [self.observed.draw(rng) for _ in range(replicates)]
            batches = [mixtures[start : start + size] for start in range(0, replicates, size)]
            for batch in self._each(list(zip(batches, rng.spawn(len(batches)), strict=True)), jobs):
                done.append(batch)
                bar.update(len(batch[0]))
        scores, positive = zip(*done, strict=True)
        return np.vstack(scores), np.vstack(positive)

    def _each(
        self, tasks: list[tuple[list[Mixture], np.random.Generator]], jobs: int
    ) -> Iterator[tuple[Floats, Bools]]:
        started = time.perf_counter()
        yield self._batch(*tasks[0])
        rest = tasks[1:]
        if jobs == 1 or (time.perf_counter() - started) * len(rest) <= _SECONDS_WORTH_WORKERS:
            yield from (self._batch(*task) for task in rest)
            return
        lean = replace(self)  # Without `observed`, which workers do not need.
        pool = worker_pool(jobs)
        try:
            # On Ctrl-C, `map` would cancel futures that the shutdown then fails on.
            futures = [pool.submit(lean._batch, *task) for task in rest]
            yield from (future.result() for future in futures)
        finally:
            pool.shutdown(kill_workers=True)

    def _batch(self, mixtures: list[Mixture], rng: np.random.Generator) -> tuple[Floats, Bools]:
        fitted, n_sites = self.fitted, self.fitted.data.n_sites
        drawn = [m.classes[rng.choice(len(m.weights), n_sites, p=m.weights)] for m in mixtures]
        sites = SiteClasses(
            np.vstack([each.omegas for each in drawn]), np.hstack([each.rates for each in drawn])
        )
        states = evolve(fitted.rates, fitted.kappa, fitted.topology, fitted.times, sites, rng)
        data = with_gaps_of(fitted.data, states)
        if self.refit:
            fitted = _fit_again(fitted, data)
        prior = self.prior_of(fitted)
        each = np.hsplit(fitted.site_log_likelihoods(prior.classes, data), len(mixtures))
        scores = [score(prior.infer(log_likelihoods), self.statistic) for log_likelihoods in each]
        return np.array(scores), sites.positive.reshape(len(mixtures), n_sites)


def _fit_again(fitted: FittedModel, data: CodonAlignment) -> FittedModel:
    frequencies = fitted.frequencies
    if frequencies.scheme in FITTED_SCHEMES:
        frequencies = observed_frequencies(data, frequencies.scheme)
    kappa = fitted.kappa if fitted.fixed_kappa else None
    fitter = Fitter(
        data, fitted.topology, frequencies, kappa=kappa, fix_lengths=fitted.fixed_lengths
    )
    return fitter.fit(MODELS[fitted.name])
