"""Finds a fit's null among the inputs, and tests the fit against it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from fdr_plugin import GeneTest, InputError, likelihood_ratio_test
from fdr_plugin.codon.models import MODELS

from .fit_index import Copies, FitIndex
from .records import Fit
from .tree_files import foreground_of, same_foreground

_SAME_LNL = 1e-3


@dataclass(frozen=True)
class Tested:
    test: GeneTest | None = None
    notes: tuple[str, ...] = ()


class NullFinder:
    def __init__(self, fits: Iterable[Fit], asked: str | None = None) -> None:
        self._fits = list(fits)
        self._foreground = cache(foreground_of)
        self._index = FitIndex(self._fits, self._foreground)
        self._used: set[Copies] = set()
        self._asked = asked
        if asked and not any(asked in _nulls_of(fit.model) for fit in self._fits):
            held = ", ".join(dict.fromkeys(fit.model for fit in self._fits))
            raise InputError(f"--null {asked} is the null of none of the fits ({held}). Drop it.")

    def test(self, fit: Fit) -> Tested:
        if self._asked and self._asked in _nulls_of(fit.model):
            return self._as_asked(fit, self._asked)
        notes: tuple[str, ...] = ()
        for model in _nulls_of(fit.model) if fit.lnL is not None else ():
            tested = self._against(fit, model)
            notes += tested.notes
            if tested.test:
                return Tested(tested.test, notes)
        return Tested(None, notes)

    def _as_asked(self, fit: Fit, model: str) -> Tested:
        tested = self._against(fit, model) if fit.lnL is not None else Tested()
        if tested.test:
            return tested
        others = [null for null in self._fits if null.model == model]
        absent = f"Add a run of {model} on the same data, with its main file."
        cause = " ".join(tested.notes) or self._doubt(fit, others) or absent
        raise InputError(f"{fit.run.source.name}: cannot be tested against --null {model}. {cause}")

    def used(self) -> set[Fit]:
        return {fit for copies in self._used for fit in copies.fits}

    def _against(self, fit: Fit, model: str) -> Tested:
        nulls = self._index.nearest(fit, model, lambda null: not self._difference(null, fit))
        if not nulls:
            doubt = self._doubt(fit, self._index.similar(fit, model))
            return Tested(None, (doubt,) if doubt else ())
        if _differ([copies.fits[0] for copies in nulls]):
            return Tested(None, (f"Several fits of {model} could be the null. Give only one.",))
        null = nulls[0].fits[0]
        notes: tuple[str, ...] = ()
        if fit.model == "bsA" and not self._foregrounds(fit, null):
            if self._has_rival(fit, null):
                return Tested(None, (f"{model} could be the null of several fits. Give one pair.",))
            notes = ("The test takes it that both runs had the same foreground branches.",)
        self._used.update(nulls)
        return _tested(fit, null, notes)

    def _has_rival(self, fit: Fit, null: Fit) -> bool:
        found = self._index.nearest(
            null, fit.model, lambda other: not self._difference(null, other)
        )
        return [copies.fits for copies in found] != [[fit]]

    def _doubt(self, fit: Fit, nulls: Sequence[Fit]) -> str | None:
        cause = self._difference(nulls[0], fit) if nulls else None
        return cause and f"{nulls[0].model} is not used as the null: {cause}."

    def _difference(self, null: Fit, fit: Fit) -> str | None:
        """What keeps one fit from being the other's null."""
        if null.data is not fit.data and (cause := _difference_in_data(null, fit)):
            return cause
        same_file = null.data is fit.data
        if null.tree_number != fit.tree_number if same_file else fit.shape != null.shape:
            return "its tree differs"
        if fit.model == "bsA" and self._foregrounds(fit, null) is False:
            return "its foreground branches differ"
        return _why_not_nested(null, fit)

    def _foregrounds(self, fit: Fit, null: Fit) -> bool | None:
        same_number = fit.tree_number == null.tree_number
        return same_foreground(self._foreground(fit), self._foreground(null), same_number)


def _nulls_of(model: str) -> tuple[str, ...]:
    """The strictest first: M7 is also rejected by genes that only have many neutral sites."""
    if model == "M2":  # Of PAML before 3.14.
        return ("M1",)
    return MODELS[model].nulls[::-1] if model in MODELS else ()


def _is_on_boundary(null: Fit) -> bool:
    return null.model in MODELS and MODELS[null.model].on_boundary


def _tested(fit: Fit, null: Fit, notes: tuple[str, ...]) -> Tested:
    assert fit.lnL is not None and null.lnL is not None
    if null.lnL > fit.lnL + 0.01:
        notes += (f"{fit.model} ended below its null, at a local optimum. Run it again.",)
    if fit.model in MODELS and not MODELS[fit.model].tests_selection:
        notes += (f"{fit.model} against {null.model} tests for more classes, not for omega > 1.",)
    test = likelihood_ratio_test(
        fit.lnL,
        null.lnL,
        null_model=null.model,
        df=_degrees_of_freedom(fit, null),
        boundary=_is_on_boundary(null),
    )
    return Tested(test, notes)


def _degrees_of_freedom(fit: Fit, null: Fit) -> int:
    if fit.model == "M3":
        return 2 * (_n_classes(fit) - 1)
    return 1 if _is_on_boundary(null) else 2


def _n_classes(fit: Fit) -> int:
    return len(fit.classes.omegas) if fit.classes else 1


def _why_not_nested(null: Fit, fit: Fit) -> str | None:
    if _is_on_boundary(null) and null.classes and null.classes.omegas[-1] != 1:
        return f"it holds omega at {null.classes.omegas[-1]:g}, not at 1"
    ours, theirs = _n_classes(fit) - 1, _n_classes(null) - (null.model != "M7")
    if fit.model == "M8" and ours != theirs:
        return f"it has {theirs} beta classes (ncatG), and M8 has {ours}"
    if fit.n_parameters is None or null.n_parameters is None:
        return None
    wanted = fit.n_parameters - _degrees_of_freedom(fit, null)
    if null.n_parameters != wanted:
        return f"it has {null.n_parameters} parameters, where a null would have {wanted}"
    return None


def _difference_in_data(null: Fit, fit: Fit) -> str | None:
    ours, theirs = fit.data.header, null.data.header
    if not (ours and theirs and ours.codon_usage):
        return "the files do not show that the data are the same"
    if null.model == "M8a" and theirs.version == "4.9f":
        return "codeml 4.9f computed its likelihood wrongly"
    if null.model == "M0" and "One dN/dS ratio" not in theirs.settings:
        return "it is a branch model"
    has_distances = ours.distances and theirs.distances
    if ours.codon_usage != theirs.codon_usage or (
        has_distances and ours.distances != theirs.distances
    ):
        return "its alignment, cleandata or genetic code differs"
    if ours.codon_freq != theirs.codon_freq:
        return f"its codon frequencies are {theirs.codon_freq}, not {ours.codon_freq}"
    return "it differs in fix_kappa" if ours.fixed("kappa") != theirs.fixed("kappa") else None


def _differ(fits: list[Fit]) -> bool:
    likelihoods = [fit.lnL for fit in fits if fit.lnL is not None]
    return max(likelihoods) - min(likelihoods) > _SAME_LNL
