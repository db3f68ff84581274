"""Of runs that differ only in their starting values, the best fit of each model counts."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

from .nesting import START
from .records import Fit, Run
from .tree_files import foreground_of, same_foreground, tree_path


def best_starts(runs: Sequence[Run]) -> tuple[list[Run], set[Run], list[str]]:
    """The runs that keep a fit, those of them that had rivals, and notes."""
    broken = _broken_starts(runs)
    notes = [f"Left out: {run.source.name} did not finish; other starts did." for run in broken]
    alike: dict[Hashable, list[Fit]] = defaultdict(list)
    for fit in (fit for run in runs if run not in broken for fit in run.fits):
        if fit.data.header and fit.lnL is not None:
            alike[_setup(fit)].append(fit)
    winners: set[Run] = set()
    beaten: set[Run] = set()
    for fits in alike.values():
        while fits:
            best, *others = sorted(fits, key=lambda fit: -(fit.lnL or 0))
            rivals = [fit for fit in others if _are_starts(best, fit)]
            fits = [fit for fit in others if fit not in rivals]
            for rival in rivals:
                rival.run.fits.remove(rival)
                beaten.add(rival.run)
            if rivals:
                winners.add(best.run)
                notes.append(
                    f"Of {len(rivals) + 1} starts of {best.model}, {best.run.source.name} is the "
                    f"best (lnL {best.lnL:.3f}; the worst has {rivals[-1].lnL:.3f})."
                )
    kept = [run for run in runs if run not in broken and (run.fits or run not in beaten)]
    return kept, winners, notes


def _broken_starts(runs: Sequence[Run]) -> list[Run]:
    finished = {_plan(run) for run in runs if not run.unfinished}
    return [
        run for run in runs if run.unfinished and _has_start_name(run) and _plan(run) in finished
    ]


def _plan(run: Run) -> Hashable:
    header = run.data_sets[0].header if run.data_sets else None
    return _parent(run), header and (header.site_model, header.fixed("omega"), header.n_sites)


def _parent(run: Run) -> Path | None:
    return run.place.parent if run.place else None


def _has_start_name(run: Run) -> bool:
    return bool(run.place and START.fullmatch(run.place.name))


def _setup(fit: Fit) -> Hashable:
    header = fit.data.header
    assert header
    data = (header.n_sites, header.base_table, tuple(header.distances), str(header.codon_usage))
    held = (header.codon_freq, header.fixed("kappa"), header.fixed("omega"), header.has_foreground)
    model = (fit.model, fit.n_parameters, len(fit.classes.omegas) if fit.classes else 1)
    return _parent(fit.run), fit.data.number, fit.tree_number, fit.shape, data, held, model


def _are_starts(fit: Fit, other: Fit) -> bool:
    """Where the files cannot tell, only folders named like starts are taken for such."""
    are_named = _has_start_name(fit.run) and _has_start_name(other.run)
    if fit.run.place == other.run.place:
        return False
    if not (fit.data.header and fit.data.header.has_foreground):
        return are_named or fit.lnL != other.lnL
    same = same_foreground(foreground_of(fit), foreground_of(other), same_tree_number=True)
    if same is None:
        path = tree_path(fit.run)
        return are_named or (path is not None and path == tree_path(other.run))
    return same
