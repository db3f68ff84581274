"""Bootstrap replicates from the robust branch-site posterior."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...codon.evolve import evolved_again
from ...codon.fitting.process_fit import fit_process
from ...codon.mixture import SiteClasses
from ..inference import Replicate
from . import prior
from .foreground import Foreground, foreground_kinds, foreground_omegas, marks_of
from .hypotheses import ANY_SITES, normalised
from .kinds import support
from .substitution import Substitution


class ForegroundSampler:
    """A draw is a row of ANY_SITES. Replicates are not screened."""

    batch_size = 1

    def __init__(self, model: Substitution, refit: bool) -> None:
        self._model, self._refit = model, refit
        self._found = Foreground.of(model, marks_of(model), len(prior.OMEGAS))

    def draw(self, count: int, rng: np.random.Generator) -> list[int]:
        none = prior.FOREGROUND_KINDS[0]
        log_prior = np.log(np.where(ANY_SITES.has_selection, 1 - none, none))
        chances = normalised(self._found.log_joint + log_prior)[1]
        return list(rng.choice(len(chances), count, p=chances))

    def replicates(self, draws: Sequence[int], rng: np.random.Generator) -> list[Replicate]:
        return [self._replicate(hypothesis, rng) for hypothesis in draws]

    def _replicate(self, hypothesis: int, rng: np.random.Generator) -> Replicate:
        fitted, found = self._model.fitted, self._found
        cells = np.multiply.outer(ANY_SITES.shares[hypothesis], found.classes[hypothesis])
        drawn = rng.choice(cells.size, fitted.data.n_sites, p=cells.ravel() / cells.sum())
        state, rate, own = np.unravel_index(drawn, cells.shape)
        marked = foreground_omegas(len(prior.OMEGAS))[state, own]
        sites = SiteClasses(prior.OMEGAS[np.c_[own, marked]], self._model.rates[rate])
        data = evolved_again(fitted, sites, rng, float(found.stretches[hypothesis]))

        fitted = fit_process(fitted.with_data(data)) if self._refit else fitted.with_data(data)
        model = replace(self._model, fitted=fitted, process=fitted.process)
        kinds = foreground_kinds(model)
        by_pattern = support(kinds, prior.FOREGROUND_KINDS) @ [kind.sites for kind in kinds]
        positive = np.clip(by_pattern[model.pattern_of_site] * model.used, 0, 1)
        truth = (marked >= prior.N_UNSELECTED) & (own < prior.N_UNSELECTED)
        return Replicate(positive, float(positive.mean()), truth)
