"""Finds the genes in a folder."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from ..errors import InputError
from ..io.source import Source, plain_name
from ..options import Options
from ..output.scan_folder import OWN_FILES, STORE
from ..pipeline.file_names import declared
from ..pipeline.folder_contents import adapter_of, listing
from .data_sets import fits_in, gene_of_alignment
from .entries import UNUSED, Kind, Unused, by_kind
from .result_files import holds_results, is_sound_result, of_model
from .table_genes import split_by_gene
from .task import Task, gene_in_study, without_model

_ByGene = dict[str, list[Path]]
_JOB_LOG = re.compile(r"slurm-|nohup\.")


def tasks_in(root: Path, options: Options, out: Path, *, fit: bool) -> tuple[list[Task], list[str]]:
    """The genes, and notes. Results are read if there are any; else alignments are fitted."""
    files, folders = _inputs_in(root, options, out)
    kinds, unused = by_kind(files, options), Unused(root)
    runs = [] if fit else [folder for folder in folders if holds_results(folder, options)]
    of_one_run = [
        file for file in kinds["result"] if plain_name(file.name) in declared("run_files")
    ]
    kinds["result"] = _without(kinds["result"], of_one_run)
    if of_one_run and not (fit or runs or kinds["result"]):
        raise InputError(
            f"{root}: is one run; give it to `select`, or scan a folder of such folders"
        )
    unused.add("files of a run, named after no gene", of_one_run)
    if not fit and _reads_results([*kinds["result"], *runs], kinds, options):
        tasks = _readings(root, kinds, runs, _without(folders, runs), options, unused)
        unused.add("the folder's results are read; --fit fits its alignments", kinds["alignment"])
        unused.add("the folder's results are read; --fit uses its trees", kinds["tree"])
    elif tasks := fits_in(root, kinds, folders, options, unused):
        unused.add("the folder's alignments are fitted", kinds["result"])
    elif not fit:
        unused = Unused(root)  # The search for alignments has counted the rest for its own reasons.
        tasks = _tables(root, kinds, folders, options, unused)
    if not tasks:
        wanted = "alignments" if fit else "alignments, codeml runs or HyPhy results"
        raise InputError(
            f"{root}: holds no {wanted}; name them as in GENE.fasta, GENE/mlc or "
            "GENE.FUBAR.json, or list them in a manifest"
        )
    unused.add("tables count only in a folder without alignments or results", kinds["table"])
    for kind, reason in UNUSED.items():
        unused.add(reason, kinds[kind])
    return tasks, unused.notes()


def _inputs_in(root: Path, options: Options, out: Path) -> tuple[list[Path], list[Path]]:
    """Without the files that options name, and without the output of scans."""
    files, folders = listing(root)
    named = (Source.of(given).path for given in (options.tree, options.names))
    skipped = {path.resolve() for path in named if path}
    if (root / STORE).exists():
        skipped |= {root / name for name in OWN_FILES}
    return (
        _without(files, skipped),
        [each for each in folders if each != out and not (each / STORE).exists()],
    )


def _without(paths: list[Path], others: Iterable[Path]) -> list[Path]:
    dropped = set(others)
    return [path for path in paths if path not in dropped]


def _reads_results(results: list[Path], kinds: dict[Kind, list[Path]], options: Options) -> bool:
    """Files that are only named like results give way to alignments and tables."""
    if not (kinds["alignment"] or kinds["table"]):
        return bool(results)
    return any(is_sound_result(path, options) for path in results)


def _by_gene(paths: Iterable[Path], rename: Callable[[str], str] = str) -> _ByGene:
    grouped: _ByGene = defaultdict(list)
    for path in paths:
        grouped[rename(gene_in_study(path.name))].append(path)
    return dict(sorted(grouped.items()))


def _readings(
    root: Path,
    kinds: dict[Kind, list[Path]],
    runs: list[Path],
    other_folders: list[Path],
    options: Options,
    unused: Unused,
) -> list[Task]:
    waiting = {gene_of_alignment(path.name): path for path in kinds["alignment"]}
    for folder in other_folders:
        if "alignment" in by_kind(listing(folder)[0], options):
            waiting.setdefault(gene_in_study(folder.name), folder)
        else:
            unused.add("folders without a result", [folder])
    results = [*kinds["result"], *_take_damaged(kinds, "result"), *runs]
    found, joined = _by_gene(results), _by_gene(results, without_model)
    if len({*joined, *waiting}) < len({*found, *waiting}):
        found = joined
    tasks = []
    for gene, paths in found.items():
        wanted = of_model(paths, options)
        unused.add(f"other analyses than --model {options.model}", _without(paths, wanted))
        tasks.append(Task(gene=gene, root=root, results=tuple(wanted)))
    for gene, path in waiting.items():
        if gene not in found:
            where = "in" if path.is_dir() else "beside"
            tasks.append(
                Task(gene=gene, root=root, problem=f"{path.name}: has no result {where} it")
            )
    return sorted(tasks, key=lambda task: task.gene)


def _take_damaged(kinds: dict[Kind, list[Path]], sound: Kind) -> list[Path]:
    """An empty file that ends like the genes' files is a gene whose run failed."""
    endings = {_ending(path) for path in kinds[sound]}
    damaged = [
        path
        for path in kinds["empty"]
        if _ending(path) in endings and not _JOB_LOG.match(path.name)
    ]
    kinds["empty"] = _without(kinds["empty"], damaged)
    return damaged


def _ending(path: Path) -> str:
    return plain_name(path.name).rpartition(".")[2]


def _tables(
    root: Path, kinds: dict[Kind, list[Path]], folders: list[Path], options: Options, unused: Unused
) -> list[Task]:
    holding = [folder for folder in folders if adapter_of(Source.of(folder), options)]
    unused.add("folders without a result", _without(folders, holding))
    unused.add("the folder's tables are read", [*kinds["tree"], *kinds["result"]])
    paths = [*_take_damaged(kinds, "table"), *kinds.pop("table", []), *holding]
    found, joined = _by_gene(paths), _by_gene(paths, without_model)
    tasks = [
        Task(gene=gene, root=root, results=tuple(own))
        for gene, own in min(found, joined, key=len).items()
    ]
    return split_by_gene(tasks, options) if options.gene_column else tasks
