"""Maximum-likelihood fits of a model and its null."""

from dataclasses import replace

import numpy as np

from ...core.gene_test import GeneTest, likelihood_ratio_test
from ..alignment import CodonAlignment
from ..fitted import FittedModel
from ..frequencies import CodonFrequencies
from ..likelihood import Likelihood
from ..models import MODELS, Model
from ..rates import RateMatrix
from ..topology import Topology
from .first_estimates import first_estimates
from .starts import starts
from .surface import Point, Problem, highest

# Posteriors move with the square root of a shortfall in lnL; a null gives only its lnL.
_TOLERANCE = 4e-6
_NULL_TOLERANCE = 3e-4
# A gain in lnL this small is no reason to call a class positive.
_NO_GAIN = 1e-3


class Fitter:
    """Fits models to one gene. Each starts from the simpler ones, which are fitted once."""

    def __init__(
        self,
        data: CodonAlignment,
        topology: Topology,
        frequencies: CodonFrequencies,
        *,
        kappa: float | None = None,
        fix_lengths: bool = False,
    ) -> None:
        self._data, self._topology, self._frequencies = data, topology, frequencies
        exact = Likelihood(data, topology, RateMatrix(data.code, frequencies))
        single = Likelihood(data, topology, exact.rates, np.float32, exact.kernel.plan)
        self._problem = Problem(single, exact, fix_lengths, kappa is not None)
        self._first = first_estimates(
            self._problem, topology.lengths, 2.0 if kappa is None else kappa
        )
        self._best: dict[str, Point] = {}

    def fit(self, model: Model) -> FittedModel:
        point = self._maximum(model)
        return FittedModel(
            name=model.name,
            data=self._data,
            topology=replace(self._topology, lengths=point.lengths),
            frequencies=self._frequencies,
            kappa=point.kappa,
            mixture=point.mixture.in_order() if model.name == "M3" else point.mixture,
            fixed_kappa=self._problem.fixed_kappa,
            fixed_lengths=self._problem.fixed_lengths,
        )

    def fit_and_test(self, model: Model, null: Model) -> tuple[FittedModel, GeneTest]:
        simpler = self._maximum(null)
        fitted = self.fit(model)
        df = model.degrees_of_freedom(null)
        return fitted, likelihood_ratio_test(
            self._best[model.name].lnL,
            simpler.lnL,
            null_model=null.name,
            df=df,
            boundary=null.on_boundary,
        )

    def estimates(self, model: Model) -> dict[str, float]:
        return dict(self._maximum(model).named_values)

    def _maximum(self, model: Model) -> Point:
        if model.name in self._best:
            return self._best[model.name]
        base = self._first if model.within is None else self._maximum(MODELS[model.within])
        tolerance = _TOLERANCE if "w2" in model.names else _NULL_TOLERANCE
        best = highest(self._problem, starts(self._problem, model, base), tolerance)
        best = self._without_idle_excess(best)
        for simpler in self._best.values():
            values = model.holding(simpler.model, simpler.named_values)
            if values is not None and simpler.lnL > best.lnL - _NO_GAIN:
                best = replace(simpler, model=model, values=values)
        self._best[model.name] = best
        return best

    def _without_idle_excess(self, point: Point) -> Point:
        """Put on 1 an omega that is only a hair above it for want of convergence."""
        named = point.named_values
        if not 1 < named.get("w2", 0) < 1.05:
            return point
        neutral = self._problem.evaluated(
            replace(point, values=point.model.values({**named, "w2": 1}))
        )
        return neutral if neutral.lnL > point.lnL - _NO_GAIN else point
