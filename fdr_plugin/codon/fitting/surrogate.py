"""A cheap stand-in for the likelihood, on which to look for its maxima."""

import math
from dataclasses import replace

import numpy as np

from ...core.arrays import Floats
from ..interpolation import Interpolator
from ..mixture import Mixture, SiteClasses, mix
from ..models import Model
from .optimise import Angles, inverse_information, site_scores
from .surface import Point, Problem

_KNOTS = np.array([1e-4, 0.004, 0.04, 0.15, 0.4, 1, 2.2, 5, 12, 35, 150, 1000])
_SATURATING_OMEGA = 6.0
_STEPS = 15


class Surrogate:
    """An approximate likelihood for any mixture, from one table made at a simpler model's fit.

    Site likelihoods are interpolated in the nonsynonymous rate, and synonymous changes are taken
    as one Poisson count. Climbing this costs next to nothing, so that many starts can be tried.
    """

    def __init__(self, problem: Problem, base: Point) -> None:
        likelihood, times, mixture = problem.likelihood, problem.times(base), base.mixture
        self._counts, self.n_sites = likelihood.pattern_counts, problem.n_sites
        self._table = likelihood.by_class(base.kappa, SiteClasses.of(_KNOTS), times)
        self._interpolator = Interpolator(_KNOTS)

        self._silent, self._replacing = likelihood.rates.flows(base.kappa, 1).reshape(2, 2).sum(1)
        self._saturating = np.inf if problem.fixed_lengths else _SATURATING_OMEGA
        self._base_rate = self._rate(mixture)
        slopes = likelihood.gradient(base.kappa, mixture, times)
        excess = slopes.by_times @ times - np.vdot(slopes.by_omegas, mixture.classes.omegas)
        self._expected_silent = self._silent * times.sum()
        self._observed_silent = max(self._expected_silent + excess / problem.n_sites, 0)

    def _rate(self, mixture: Mixture, most: float = np.inf) -> float:
        omegas = np.minimum(mixture.classes.omegas[:, 0], most)
        return float(self._silent + self._replacing * (mixture.weights @ omegas))

    def with_lengths(self, point: Point) -> Point:
        """Lengthen the branches by the changes that saturation hides."""
        stretch = self._rate(point.mixture) / self._rate(point.mixture, self._saturating)
        return replace(point, lengths=point.lengths * stretch)

    def by_pattern(self, model: Model, values: Floats) -> Floats:
        mixture = model.mixture(*values)
        omegas = mixture.classes.omegas[:, 0]
        # Visible change stays as it is, so a higher mean omega leaves less synonymous change.
        pace = self._base_rate / self._rate(mixture, self._saturating)
        by_class = self._interpolator.weights(omegas * pace + 1e-7) @ self._table
        silent = self._observed_silent * math.log(pace) - self._expected_silent * (pace - 1)
        return mix(by_class, mixture.weights)[0] + silent

    def height(self, point: Point) -> float:
        return float(self.by_pattern(point.model, point.values) @ self._counts)

    def parted(self, one: Point, other: Point) -> bool:
        """Whether a valley lies between two points."""
        scale = Angles(one.model.parameters)
        path = np.linspace(scale.of(one.values), scale.of(other.values), 5)
        heights = [self.height(replace(one, values=scale.values(at))) for at in path]
        return min(heights[1:-1]) < min(heights[0], heights[-1]) - 0.003

    def climb(self, start: Point) -> Point:
        """Fisher scoring, since a fresh curvature is as cheap here as a gradient."""
        scale = Angles(start.model.parameters)
        angles, best = scale.of(start.values), replace(start, lnL=self.height(start))
        for _ in range(_STEPS):
            scores = site_scores(
                lambda moved: self.by_pattern(start.model, scale.values(moved)), angles, 1e-6
            )
            step = inverse_information(scores, self._counts, angles) @ (scores @ self._counts)
            step *= min(1, 0.2 / (np.abs(step).max() + 1e-300))
            for length in (1, 0.4, 0.1):
                moved = replace(start, values=scale.values(angles + length * step))
                if (gain := self.height(moved) - best.lnL) > 0:
                    angles, best = angles + length * step, replace(moved, lnL=best.lnL + gain)
                    break
            if gain < 0.003:
                break
        return best
