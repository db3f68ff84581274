"""Gathers the user's inputs into runs: each main file with its own rst, and no other."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from fdr_plugin import InputError, Source, plain_name

from .files import Folder, folder_of, folders_around, kind_of
from .main_file import parse_main
from .models import BEB_MODELS
from .records import Fit, Posterior, Run
from .rst_file import parse_rst
from .site_tables import LIST_CUTOFF, DamagedRows

_MOST_NOTES = 3
_NAMES_OF_NO_GENE = ("rst", "mlc", "out", "output", "outfile", "results", "codeml")


class RunIndex:
    """Runs by the lnL of their first fit with site classes, which a run's two files share."""

    def __init__(self, runs: Iterable[Run] = ()) -> None:
        self.runs = list(runs)
        self._by_likelihood: dict[float | None, list[Run]] = defaultdict(list)
        for run in self.runs:
            self._by_likelihood[_first_likelihood(run)].append(run)

    def like(self, run: Run) -> list[Run]:
        """Those that may belong with `run`. An rst from before 3.14 has no lnL."""
        if (likelihood := _first_likelihood(run)) is None:
            return self.runs if any(fit.classes for fit in run.fits) else []
        return self._by_likelihood[likelihood] + self._by_likelihood[None]


def find_runs(sources: Sequence[Source], worked_in: Mapping[Source, Path] = {}) -> list[Run]:
    """`worked_in` gives the folder where codeml ran, for main files that it wrote elsewhere."""
    around = folders_around(source for source in sources if not source.is_folder)
    around |= {main: Folder(path, [main]).around(main) for main, path in worked_in.items()}
    named_rsts = {
        source: _rst(source, around.get(source))
        for source in sources
        if not source.is_folder and kind_of(source) == "rst"
    }
    rsts = RunIndex(named_rsts.values())
    paired: set[Run] = set()
    found: dict[Source, list[Run]] = {}
    for source in sources:
        if source.is_folder:
            found[source] = _runs_in(folder_of(source))
        elif source not in named_rsts:
            found[source] = [_main_with_rst(_main(source, around.get(source)), rsts, paired)]
    for source, rst in named_rsts.items():
        found[source] = [] if rst in paired else [_rst_with_main(rst)]
    runs = _without_copies([run for source in sources for run in found[source]])
    for run in runs:
        run.unfinished = run.unfinished or _shortfall(run)
        run.gene = run.gene or _gene_name(run.source)
    return runs


def _rst(source: Source, folder: Folder | None) -> Run:
    run = parse_rst(source)
    run.folder = folder
    return run


def _main(source: Source, folder: Folder | None) -> Run:
    run = parse_main(source)
    run.folder = folder
    return run


def _main_files(folder: Folder) -> list[Source]:
    """Those in the folder or, failing that, those that its control files sent elsewhere."""
    if inside := folder.files("main"):
        return inside
    controls = [control for group in folder.controls.values() for control in group]
    sent = [Source.of(path) for control in controls if (path := control.file("outfile"))]
    return [source for source in sent if kind_of(source) == "main"]


def readable_mains(folder: Folder | None) -> list[Run]:
    return _mains_and_refusals(folder)[0] if folder else []


def _mains_and_refusals(folder: Folder) -> tuple[list[Run], list[str]]:
    mains, refusals = [], []
    for source in _main_files(folder):
        try:
            mains.append(_main(source, folder))
        except InputError as error:
            refusals.append(str(error))
    return _without_copies(mains), refusals


def _runs_in(folder: Folder) -> list[Run]:
    mains, refusals = _mains_and_refusals(folder)
    rsts = [_rst(source, folder) for source in folder.files("rst")]
    if refusals and not mains and not any(rst.fits for rst in rsts):
        raise InputError(refusals[0])
    rst_index, main_index = RunIndex(rsts), RunIndex(mains)
    taken = {_take_rst(main, rst_index, main_index) for main in mains}
    runs = mains or rsts
    if len(runs) == 1:
        runs[0].gene = folder.name
    if mains and not any(main.notes for main in mains):
        refusals += [
            f"{rst.source.name}: belongs to none of the main files beside it."
            for rst in rsts
            if rst.fits and rst.source.text not in taken
        ]
    if runs:
        runs[0].unread_neighbours = [f"Left out: {cause}" for cause in refusals]
    return runs


def _main_with_rst(main: Run, named_rsts: RunIndex, paired: set[Run]) -> Run:
    if own := next((rst for rst in named_rsts.like(main) if belong_together(main, rst)), None):
        paired.add(own)
        join(main, own)
    elif main.folder:
        rivals = readable_mains(main.folder) if _is_branch_site(main) else []
        _take_rst(main, RunIndex(map(parse_rst, main.folder.files("rst"))), RunIndex(rivals))
    return main


def _rst_with_main(rst: Run) -> Run:
    """The main file adds the version, the model's name and the number of codons."""
    mains = [main for main in readable_mains(rst.folder) if belong_together(main, rst)]
    if len(mains) != 1:
        return rst
    join(mains[0], rst)
    if any(fit.classes and not fit.tables for fit in mains[0].fits):
        rst.unfinished = rst.unfinished or f"it lacks a fit of {mains[0].source.name}"
        return rst
    return mains[0]


def _take_rst(main: Run, rsts: RunIndex, mains: RunIndex) -> str | None:
    """Returns the text of the rst that was taken."""
    for rst in rsts.like(main):
        if belong_together(main, rst) and not _is_contested(main, rst, mains):
            join(main, rst)
            return rst.source.text
    main.notes += [
        f"{rst.source.name} is not used: it is cut short, or is not provably from the run that"
        f" wrote {main.source.name}. Each run overwrites the rst in its folder."
        for rst in rsts.runs[:_MOST_NOTES]
    ]
    return None


def _is_contested(main: Run, rst: Run, mains: RunIndex) -> bool:
    """Runs on different foreground branches may print all that pairing looks at alike."""
    return _is_branch_site(main) and any(
        other.source.text != main.source.text and belong_together(other, rst)
        for other in mains.like(rst)
        if _is_branch_site(other)
    )


def _is_branch_site(run: Run) -> bool:
    return any(fit.model == "bsA" for fit in run.fits)


def _without_copies(runs: list[Run]) -> list[Run]:
    """Drop a file that was reached twice, or lies in its folder under a second name."""
    if len(runs) == 1:
        return runs
    seen: dict[Hashable, set[str]] = defaultdict(set)
    kept = []
    for run in runs:
        texts = seen[run.folder.identity if run.folder else None]
        if run.source.text not in texts:
            texts.add(run.source.text)
            kept.append(run)
    return kept


def _shortfall(run: Run) -> str | None:
    """A run killed between two fits looks whole; only its control file tells."""
    header = run.data_sets[-1].header if run.fits else None
    if not header or not (header.is_batch or header.is_one_of_several):
        return None
    if len(controls := run.own_controls) != 1:
        return None
    settings = controls[0].settings
    models = [word for word in settings.get("NSsites", "").split() if word.isdigit()]
    done = sum(fit.data is run.data_sets[-1] and fit.tree_number == 1 for fit in run.fits)
    if header.is_batch and done < len(models):
        return f"it holds {done} of the {len(models)} models in its control file"
    number = re.match(r"\d{1,9}", settings.get("ndata", ""))
    wanted = int(number[0]) if number else 1
    if header.is_one_of_several and len(run.data_sets) < wanted:
        return f"it holds {len(run.data_sets)} of the {wanted} data sets in its control file"
    return None


def _gene_name(source: Source) -> str:
    if source.path is None:
        return source.name
    stem = Path(plain_name(source.path.name)).stem
    return source.path.resolve().parent.name if stem in _NAMES_OF_NO_GENE else stem


def _first_likelihood(run: Run) -> float | None:
    return next((fit.lnL for fit in run.fits if fit.classes), None)


def belong_together(main: Run, rst: Run) -> bool:
    pairs = _pairs(main, rst)
    return bool(pairs) and all(_same_fit(fit, tabled) for fit, tabled in pairs)


def join(main: Run, rst: Run) -> None:
    """Give the main file's fits their tables."""
    main.treefile = rst.treefile
    for fit, tabled in _pairs(main, rst):
        if tabled.n_sites != fit.n_sites:
            raise InputError(
                f"{rst.source.name}: has {tabled.n_sites} rows for {fit.n_sites} codons, as when"
                " the input is site patterns (option P) or the rst is from a run with another"
                " cleandata. Run codeml on the alignment itself, in a folder of its own."
            )
        fit.tables = tabled.tables


def _pairs(main: Run, rst: Run) -> list[tuple[Fit, Fit]]:
    tabled = rst.fits[:-1] if rst.unfinished and _awaits_beb(main, rst) else rst.fits
    return list(zip((fit for fit in main.fits if fit.classes), tabled, strict=False))


def _awaits_beb(main: Run, rst: Run) -> bool:
    """Whether the last fit of the rst is cut off just before a table that the main file lists."""
    listed = [fit for fit in main.fits if fit.classes][len(rst.fits) - 1 :]
    return bool(rst.fits and listed) and listed[0].has_beb and not rst.fits[-1].has_beb


def _same_fit(fit: Fit, tabled: Fit) -> bool:
    if not (fit.classes and tabled.classes and fit.classes.agrees_with(tabled.classes)):
        return False
    if tabled.lnL is None:  # Before 3.14.
        return tabled.n_sites == fit.n_sites and _lists_agree(fit, tabled, "neb")
    # An alternative that ends at omega = 1 has its null's lnL and classes, and differs only in BEB.
    return fit.lnL == tabled.lnL and _same_beb(fit, tabled)


def _same_beb(fit: Fit, tabled: Fit) -> bool:
    if fit.model in BEB_MODELS and fit.has_beb != tabled.has_beb:
        return False
    # Other foreground branches can give the same lnL too.
    return fit.model != "bsA" or _lists_agree(fit, tabled, "beb")


def _lists_agree(fit: Fit, tabled: Fit, kind: Posterior) -> bool:
    """Whether the main file's list, if it has one, is the top of the rst's table."""
    if kind not in fit.lists:
        return True
    positive = fit.classes.positive if kind == "neb" and fit.classes else [2, 3]
    try:
        listed, every = fit.lists[kind].posteriors(), tabled.tables[kind].posteriors(positive)
    except DamagedRows:
        return False
    is_listed = np.isin(every.sites, listed.sites)
    slack = listed.rounding + 2 * every.rounding
    return bool(
        is_listed.sum() == len(listed.sites)
        and (np.abs(every.values[is_listed] - listed.values) <= slack).all()
        and (every.values[~is_listed] <= LIST_CUTOFF + slack).all()
    )
