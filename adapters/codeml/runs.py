"""Gathers the user's inputs into runs: each main file with its own rst, and no other."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from fdr_plugin.errors import InputError
from fdr_plugin.io.file_names import plain_name
from fdr_plugin.io.source import Source

from .files import Folder, folder_of, folders_around, kind_of
from .main_file import parse_main
from .pairing import RunIndex, belong_together, join
from .records import Run
from .rst_file import parse_rst

_MOST_NOTES = 3
_NAMES_OF_NO_GENE = ("rst", "mlc", "out", "output", "outfile", "results", "codeml")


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
    mains = []
    for source in _main_files(folder) if folder else []:
        with suppress(InputError):
            mains.append(_main(source, folder))
    return _without_copies(mains)


def _runs_in(folder: Folder) -> list[Run]:
    mains = readable_mains(folder)
    rsts = [_rst(source, folder) for source in folder.files("rst")]
    if not mains and not any(rst.fits for rst in rsts):
        mains = [_main(source, folder) for source in _main_files(folder)]  # Raises the cause.
    rst_index, main_index = RunIndex(rsts), RunIndex(mains)
    for main in mains:
        _take_rst(main, rst_index, main_index)
    runs = mains or rsts
    if len(runs) == 1:
        runs[0].gene = folder.name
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


def _take_rst(main: Run, rsts: RunIndex, mains: RunIndex) -> None:
    for rst in rsts.like(main):
        if belong_together(main, rst) and not _is_contested(main, rst, mains):
            join(main, rst)
            return
    main.notes += [
        f"{rst.source.name} is not used: it is cut short, or is not provably from the run that"
        f" wrote {main.source.name}. Each run overwrites the rst in its folder."
        for rst in rsts.runs[:_MOST_NOTES]
    ]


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
