"""Finds the genes in a folder."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from .. import registry
from ..errors import InputError
from ..io.source import Source, as_text, plain_name
from ..options import Options
from ..output.scan_folder import OWN_FILES, STORE
from ..pipeline.file_names import Role, declared, role_of
from .task import Task, gene_in_study, listing, without_model

_ByGene = dict[str, list[Path]]


def tasks_in(root: Path, options: Options, out: Path, *, fit: bool) -> tuple[list[Task], list[str]]:
    """The genes, and notes. Results are read if there are any; else alignments are fitted."""
    files, folders = listing(root)
    folders = [each for each in folders if each != out and not (each / STORE).exists()]
    species_tree = Source.of(options.tree).path
    skipped = {species_tree.resolve()} if species_tree else set()
    if (root / STORE).exists():
        skipped |= {root / name for name in OWN_FILES}
    files = [file for file in files if file not in skipped]
    results = [*_with_role(files, "result"), *folders]
    if fit or not _any_is_result(results, options):
        if not fit and any(file.name in declared("run_files") for file in files):
            raise InputError(
                f"{root}: is one run; give it to `select`, or scan a folder of such folders"
            )
        if tasks := _fits(root, files, folders, own_trees=options.tree is None):
            return tasks, []
        results = [] if fit else [*results, *_with_role(files, "table")]
    if not results:
        wanted = "alignments" if fit else "alignments, codeml runs or HyPhy results"
        raise InputError(
            f"{root}: holds no {wanted}; name them as in GENE.fasta, GENE/mlc or "
            "GENE.FUBAR.json, or list them in a manifest"
        )
    return _readings(root, results, _by_gene(_with_role(files, "alignment")))


def sources_in(path: Path, options: Options) -> list[Source]:
    """A gene's folder may hold a run, result files, or a folder for each model."""
    source = Source.of(path)
    if not source.is_folder:
        return [source]
    with os.scandir(path) as entries:
        if not any(entry.is_dir() or _is_document(entry.name) for entry in entries):
            return [source]
    files, folders = listing(path)
    documents = [file for file in files if _is_document(file.name)]
    is_run = any(plain_name(file.name) in declared("run_files") for file in files)
    inside = map(Source.of, (*documents, *folders))
    found = [each for each in inside if _is_result(each, options)]
    if (is_run or not documents) and _is_result(source, options):
        found.insert(0, source)
    return found or [source]


def _is_document(name: str) -> bool:
    """Whether the name is of a result that stands alone, and not as part of a run's folder."""
    alone = (a for a in registry.adapters() if a.priority >= 0 and not a.run_files)
    return any(f".{ending}" in name.lower() for adapter in alone for ending in adapter.endings)


def _any_is_result(paths: Iterable[Path], options: Options) -> bool:
    for path in paths:
        with suppress(OSError):
            if any(_is_result(source, options) for source in sources_in(path, options)):
                return True
    return False


def _is_result(source: Source, options: Options) -> bool:
    # Adapters of low priority, such as that for tables, take nearly any text.
    for adapter in registry.adapters():
        with suppress(Exception):  # Reading the gene will name the cause.
            if adapter.priority >= 0 and adapter.recognises(source, options):
                return True
    return False


def _with_role(files: Iterable[Path], role: Role) -> list[Path]:
    return [file for file in files if role_of(file.name) == role]


def _by_gene(paths: Iterable[Path], rename: Callable[[str], str] = str) -> _ByGene:
    grouped: _ByGene = defaultdict(list)
    for path in paths:
        grouped[rename(gene_in_study(path.name))].append(path)
    return dict(sorted(grouped.items()))


def _readings(root: Path, results: list[Path], alignments: _ByGene) -> tuple[list[Task], list[str]]:
    found, joined = _by_gene(results), _by_gene(results, without_model)
    if len({*joined, *alignments}) < len({*found, *alignments}):
        found = joined
    tasks = [Task(gene=gene, root=root, results=tuple(paths)) for gene, paths in found.items()]
    tasks += [
        Task(gene=gene, root=root, problem=f"{paths[0].name}: has no result beside it")
        for gene, paths in alignments.items()
        if gene not in found
    ]
    note = "The folder's results were read. To fit its alignments instead, add --fit."
    return sorted(tasks, key=lambda task: task.gene), [note] if alignments else []


def _fits(root: Path, files: list[Path], folders: list[Path], *, own_trees: bool) -> list[Task]:
    return [
        _fit(root, gene, alignments, trees if own_trees else [])
        for gene, alignments, trees in _data_sets(files, folders)
    ]


def _data_sets(
    files: list[Path], folders: list[Path]
) -> Iterator[tuple[str, list[Path], list[Path]]]:
    """Alignments at the top or, if there is none, one in each folder."""
    trees = _by_gene(_with_role(files, "tree"))
    if at_top := _by_gene(_with_role(files, "alignment")):
        yield from ((gene, paths, trees.get(gene, [])) for gene, paths in at_top.items())
        return
    for folder in folders:
        inside, _ = listing(folder)
        if alignments := _with_role(inside, "alignment"):
            yield as_text(folder.name), alignments, _with_role(inside, "tree")


def _fit(root: Path, gene: str, alignments: list[Path], trees: list[Path]) -> Task:
    for what, paths in (("alignments", alignments), ("trees", trees)):
        if len(paths) > 1:
            names = ", ".join(path.name for path in paths[:5])
            problem = f"{names}: one gene has several {what}; keep one, or write a manifest"
            return Task(gene=gene, root=root, problem=problem)
    return Task(gene=gene, root=root, alignment=alignments[0], tree=trees[0] if trees else None)
