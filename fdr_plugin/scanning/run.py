"""`scan`: find the genes, run those with no current result, and select over the study."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

lazy from tqdm import tqdm

from ..errors import InputError
from ..hookspecs import Adapter
from ..io.files import check_destination
from ..io.source import Source, as_text
from ..options import Options
from ..output.scan_folder import GENES, OWN_FILES, SITES
from ..pipeline.folder_contents import adapter_of
from ..pipeline.unused_options import refuse, unused_by_input, unused_by_method
from .dispatch import Dispatch, open_executor
from .folders import tasks_in
from .manifest import is_manifest, root_of, tasks_of
from .publish import provenance_of, publish
from .result import Scan, by_reason
from .stamps import Stamper, is_current
from .store import Record, Store, open_store
from .study import RULES
from .table_genes import genes_in_table
from .task import Task
from .worker import Failure, Job, claims_of
lazy from ..phylo.name_table import load_names
lazy from ..phylo.trees import load_tree


def scan(
    genes: str | os.PathLike[str],
    /,
    *,
    out: str | os.PathLike[str],
    rule: str = "auto",
    fit: bool = False,
    jobs: int | None = None,
    scheduler: object = None,
    progress: bool | None = None,
    **options: Any,
) -> Scan:
    """Select sites over a folder or a manifest of genes, and write the tables into `out`.

    `options` are those of `select` and `fit`. `jobs` is the number of local workers, by default
    one a core. `scheduler` is a Dask address, cluster or client. The progress bar shows on a
    terminal unless `progress` says otherwise. A gene that fails becomes a row with a reason;
    InputError is raised if all do. Calling again with the same `out` resumes.
    """
    given = Options(**options, jobs=1 if jobs is None else jobs)
    settled = _settled(given, rule)
    source, folder = Source.of(genes), Path(out).resolve()
    tasks, notes = _find_genes(source, given, folder, fit)
    if not source.is_folder and not tasks[0].evidence:  # The option was the manifest's own.
        given, settled = (replace(each, gene_column=None) for each in (given, settled))
    refuse(unused_by_input(given, _readers(tasks, given)) + unused_by_method(given))
    if folder.is_dir() and not source.is_folder:
        for name in OWN_FILES:
            check_destination(folder / name, [source])
    with open_store(folder) as store:
        failures = {task.gene: as_text(task.problem) for task in tasks if task.problem}
        due = _due([task for task in tasks if not task.problem], store, settled)
        n_reused = len(tasks) - len(failures) - len(due)
        if due:
            failures |= _run(due, store, settled, jobs, scheduler, progress)
        if len(failures) == len(tasks) and _has_results(folder):
            commonest = by_reason(failures)[0][1]
            raise InputError(f"no gene gave a result, so the earlier tables are kept. {commonest}")
        publish(
            folder,
            store,
            [task.gene for task in tasks],
            settled,
            failures=failures,
            rule=rule if len(failures) < len(tasks) else "auto",
            notes=notes,
            provenance=provenance_of(source, given) | {"fit": fit},
        )
        result = replace(Scan.open(folder), n_reused=n_reused)
    if len(failures) == len(tasks):
        _, commonest = result.failures_by_reason()[0]
        raise InputError(f"no gene gave a result (see {Path(out) / GENES}). {commonest}")
    return result


def _settled(options: Options, rule: str) -> Options:
    """Find what would fail in every gene now, and read the species tree once."""
    if rule not in RULES:
        raise InputError(f"--rule must be one of {', '.join(RULES)}, not {rule!r}")
    if len(options.models) > 1:
        raise InputError("a gene counts once in a scan, so --model takes one model")
    if options.alignment is not None:
        raise InputError("--alignment is one gene's; give each gene's in a manifest")
    if options.tree is None and options.names is None:
        return options
    tree = None if options.tree is None else load_tree(options.tree)
    return replace(options, tree=tree, names=load_names(options.names) or None)


def _find_genes(
    source: Source, options: Options, out: Path, fit: bool
) -> tuple[list[Task], list[str]]:
    if source.obj is not None:
        raise InputError(f"scan takes the path of a folder or a manifest, not a {source.name}")
    if source.path and source.is_folder:
        tasks, notes = tasks_in(source.path.resolve(), options, out, fit=fit)
    elif source.path and not fit and not is_manifest(source) and _is_table(source, options):
        tasks, notes = genes_in_table(source, root_of(source), options), []
    else:
        tasks, notes = tasks_of(source, options)
    if own := options.tree is not None and sum(task.tree is not None for task in tasks):
        notes.append(f"Genes with a tree of their own, which is used in place of --tree: {own:,}.")
    if fit:
        tasks = [replace(t, results=() if t.alignment else t.results, refits=True) for t in tasks]
    return tasks, notes


def _is_table(source: Source, options: Options) -> bool:
    adapter = adapter_of(source, options)
    return adapter is not None and adapter.priority < 0


def _readers(tasks: Sequence[Task], options: Options) -> Iterator[Adapter | None]:
    for task in tasks:
        with suppress(InputError, OSError):  # Running the gene will name the cause.
            yield from [None] if task.is_fit else claims_of(task, options)


def _has_results(folder: Path) -> bool:
    try:
        return bool(Scan.open(folder).blocks)
    except InputError:
        return (folder / SITES).exists()


def _due(tasks: Sequence[Task], store: Store, options: Options) -> list[Job]:
    stamper = Stamper(options)
    jobs = (Job(task, stamper.key(task)) for task in tasks)
    return [job for job in jobs if not is_current(store.get(job.task.gene, "stamp"), *job)]


def _run(
    due: Sequence[Job],
    store: Store,
    options: Options,
    jobs: int | None,
    scheduler: object,
    progress: bool | None,
) -> dict[str, str]:
    """Store the genes as they finish, and return the reasons of those that fail."""
    failures: dict[str, str] = {}
    hidden = None if progress is None else not progress
    with (
        open_executor(jobs, scheduler) as executor,
        tqdm(total=len(due), desc="scan", unit="gene", smoothing=0.02, disable=hidden) as bar,
    ):
        for outcomes in Dispatch(due, options, executor):
            store.put(each for each in outcomes if isinstance(each, Record))
            failures.update(each for each in outcomes if isinstance(each, Failure))
            bar.update(len(outcomes))
    return failures
