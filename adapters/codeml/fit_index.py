"""Finds the fits of the same data that lie nearest to a fit, without looking at all of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from .records import DataSet, Fit


@dataclass(eq=False)
class Copies:
    """Fits that pairing cannot tell apart, so that the first stands for all."""

    fits: list[Fit] = field(default_factory=list)


class FitIndex:
    def __init__(self, fits: Iterable[Fit], foreground: Callable[[Fit], Hashable]) -> None:
        self._foreground = foreground
        self._of_model: dict[str, list[Fit]] = defaultdict(list)
        self._of_data: dict[tuple[str, DataSet], list[Fit]] = defaultdict(list)
        self._outlines: dict[str, dict[Hashable, list[Fit]]] = {}
        self._circles: dict[Hashable, dict[Hashable, dict[Hashable, Copies]]] = {}
        for fit in fits:
            if fit.lnL is not None:
                self._of_model[fit.model].append(fit)
                self._of_data[fit.model, fit.data].append(fit)

    def nearest(self, fit: Fit, model: str, suits: Callable[[Fit], bool]) -> list[Copies]:
        """Those that suit in the same file, else folder, else a folder above, else anywhere."""
        for circle in self._widening(fit, model):
            if found := [copies for copies in circle if suits(copies.fits[0])]:
                return found
        return []

    def _widening(self, fit: Fit, model: str) -> Iterator[Iterable[Copies]]:
        yield [Copies([own]) for own in self._of_data[model, fit.data]]
        if not (similar := self.similar(fit, model)):
            return
        key = (model, _outline(fit))
        if key not in self._circles:
            self._circles[key] = self._by_circle(similar)
        for circle in _circles(fit):
            yield self._circles[key].get(circle, {}).values()

    def similar(self, fit: Fit, model: str) -> list[Fit]:
        if model not in self._outlines:
            self._outlines[model] = defaultdict(list)
            for other in self._of_model[model]:
                self._outlines[model][_outline(other)].append(other)
        return self._outlines[model][_outline(fit)] if self._of_model[model] else []

    def _by_circle(self, fits: list[Fit]) -> dict[Hashable, dict[Hashable, Copies]]:
        circles: dict[Hashable, dict[Hashable, Copies]] = defaultdict(lambda: defaultdict(Copies))
        for fit in fits:
            identity = self._identity(fit) if len(fits) > 1 else fit
            for circle in _circles(fit):
                circles[circle][identity].fits.append(fit)
        return circles

    def _identity(self, fit: Fit) -> Hashable:
        header = fit.data.header
        setup = header and (header.settings.replace(header.seqfile, "", 1), header.statistics)
        foreground = self._foreground(fit) if fit.model.startswith("bs") else None
        return setup, foreground, fit.tree_number, fit.text.partition("Time used")[0]


def _outline(fit: Fit) -> Hashable:
    """Equal for fits of the same data, and mostly unequal otherwise. A lone rst is its own."""
    header = fit.data.header
    return (header.n_sequences, header.n_sites, header.base_table) if header else fit.data


def _circles(fit: Fit) -> list[Hashable]:
    """Keys shared by fits on the same tree: in a folder, under those above, and anywhere."""
    folder = fit.run.folder.real_path if fit.run.folder else None
    return [
        (fit.shape, "in", folder),
        (fit.shape, "under", folder and folder.parent),
        (fit.shape, "two under", folder and folder.parent.parent),
        (fit.shape, "anywhere"),
    ]
