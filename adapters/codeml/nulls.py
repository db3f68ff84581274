"""Finds a fit's null among the inputs, and tests the fit against it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from fdr_plugin import GeneTest, likelihood_ratio_test
from fdr_plugin.codon.models import MODELS

from .fit_index import Copies, FitIndex
from .records import Fit
from .tree_files import Foreground, foreground_of

_SAME_LNL = 1e-3


@dataclass(frozen=True)
class Tested:
    test: GeneTest | None = None
    notes: tuple[str, ...] = ()


class NullFinder:
    def __init__(self, fits: Iterable[Fit]) -> None:
        self._foreground = cache(foreground_of)
        self._index = FitIndex(fits, self._foreground)
        self._used: set[Copies] = set()

    def test(self, fit: Fit) -> Tested:
        notes: tuple[str, ...] = ()
        for model in _nulls_of(fit.model) if fit.lnL is not None else ():
            tested = self._against(fit, model)
            notes += tested.notes
            if tested.test:
                return Tested(tested.test, notes)
        return Tested(None, notes)

    def used(self) -> set[Fit]:
        return {fit for copies in self._used for fit in copies.fits}

    def _against(self, fit: Fit, model: str) -> Tested:
        nulls = self._index.nearest(fit, model, lambda null: self._is_null_of(null, fit))
        if not nulls:
            doubt = f"{model} is not used as the null: its data, tree or settings differ."
            return Tested(None, (doubt,) if self._index.has_similar(fit, model) else ())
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
        found = self._index.nearest(null, fit.model, lambda other: self._is_null_of(null, other))
        return [copies.fits for copies in found] != [[fit]]

    def _is_null_of(self, null: Fit, fit: Fit) -> bool:
        if not _is_nested(null, fit):
            return False
        if null.data is fit.data:
            return null.tree_number == fit.tree_number
        if fit.model == "bsA" and self._foregrounds(fit, null) is False:
            return False
        return fit.shape == null.shape and _same_data(fit, null)

    def _foregrounds(self, fit: Fit, null: Fit) -> bool | None:
        same_number = fit.tree_number == null.tree_number
        return _same_foreground(self._foreground(fit), self._foreground(null), same_number)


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


def _is_nested(null: Fit, fit: Fit) -> bool:
    if _is_on_boundary(null) and null.classes and null.classes.omegas[-1] != 1:
        return False  # Held below 1, omega is outside the alternative's range.
    if fit.model == "M8" and _n_classes(fit) != _n_classes(null) + (null.model == "M7"):
        return False
    if fit.n_parameters is None or null.n_parameters is None:
        return True
    return fit.n_parameters - null.n_parameters == _degrees_of_freedom(fit, null)


def _same_data(fit: Fit, null: Fit) -> bool:
    ours, theirs = fit.data.header, null.data.header
    assert ours and theirs
    return (
        not (null.model == "M8a" and theirs.version == "4.9f")  # Its likelihood is wrong.
        and not (null.model == "M0" and "One dN/dS ratio" not in theirs.settings)
        and ours.codon_usage is not None
        and ours.codon_usage == theirs.codon_usage
        and (ours.codon_freq, ours.fixed("kappa")) == (theirs.codon_freq, theirs.fixed("kappa"))
        and (ours.distances == theirs.distances or not (ours.distances and theirs.distances))
    )


def _same_foreground(ours: Foreground, theirs: Foreground, same_tree_number: bool) -> bool | None:
    """Whether two branch-site runs had the same foreground; None if their files do not show."""
    if ours.labelled_tree and theirs.labelled_tree:
        if ours.labelled_tree != theirs.labelled_tree:
            return False
        return True if ours.certain and theirs.certain else None
    if not same_tree_number:
        return False
    return False if ours.file_name and theirs.file_name not in ("", ours.file_name) else None


def _differ(fits: list[Fit]) -> bool:
    likelihoods = [fit.lnL for fit in fits if fit.lnL is not None]
    return max(likelihoods) - min(likelihoods) > _SAME_LNL
