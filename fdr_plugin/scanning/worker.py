"""What a worker does: turn genes into records, or into reasons."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.cores import one_core
from ..core.threads import one_blas_thread
from ..core.version import __version__
from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..hookspecs import Adapter
from ..io.source import Source, as_text, recording_reads
from ..options import Options
from ..output.gene_view import gene_view
from ..pipeline.adapters import claims
from ..pipeline.stages import completed, read_fits, select_sites
from ..posterior.stage import study_summary
from ..selection.level import within_level
from ..selection.site_list import SiteList
from .result_files import sources_in
from .stamps import file_states, runs_with_the_fit, stamp_of
from .store import Record, record_of
from .task import Task

_SECONDS_A_BATCH = 0.5


class Job(NamedTuple):
    task: Task
    key: str


class Failure(NamedTuple):
    gene: str
    reason: str


Outcome = Record | Failure


def run_batch(jobs: Sequence[Job], options: Options, version: str) -> list[Outcome]:
    """Outcomes for the first jobs. Slow genes end a batch early, so that they are saved."""
    if version != __version__:
        raise InputError(f"a worker has fdr-plugin {__version__}; install {version} on every one")
    deadline = time.monotonic() + _SECONDS_A_BATCH
    outcomes = []
    with one_blas_thread(), one_core():
        for job in jobs:
            outcomes.append(_outcome(job, options))
            if time.monotonic() > deadline:
                break
    return outcomes


def claims_of(task: Task, options: Options) -> dict[Adapter, dict[int, Source]]:
    sources = [source for path in task.results for source in sources_in(path, options)]
    return claims(sources or [Source.of(task.alignment)], options, to_fit=task.is_fit)


def _outcome(job: Job, options: Options) -> Outcome:
    try:
        return _record(job, options)
    except InputError as error:
        reason = str(error)
    except MemoryError:
        reason = "out of memory"
    except OSError as error:
        reason = f"{error.filename}: cannot be read: {error.strerror or error}"
    except (Exception, SystemExit) as error:
        reason = f"unexpected error ({type(error).__name__}: {error})"
    return Failure(job.task.gene, as_text(" ".join(job.task.shorten(reason).split())))


def _record(job: Job, options: Options) -> Record:
    task = job.task
    before = file_states(task)
    alignment = task.alignment if task.results else None
    options = replace(options, alignment=alignment, tree=task.tree or options.tree, jobs=1)
    # Finding the sources reads them too, and a Source reads its file only once.
    with recording_reads() as read:
        found = list(task.evidence) or read_fits(
            claims_of(task, options), options, to_fit=task.is_fit
        )
        [evidence] = completed([_only_fit(found, task)], [options])
        family, method, decision = select_sites(evidence, options)
        summary = study_summary(family, options)
        # Looking for an alignment that nothing else needs would slow a scan of results.
        has_data = "residues" in family.details or summary is not None
        view = gene_view(family, options) if has_data else None
    selection = SiteList(family, method, options.alpha, decision)
    notes, columns, q_values = family.notes, family.columns, None
    if runs_with_the_fit(options):
        notes, columns = selection.notes, {**columns, **decision.columns}
        q_values = _reusable_q_values(selection)
    notes = tuple(as_text(task.shorten(note)) for note in notes)
    return record_of(
        replace(family, gene=task.gene, notes=notes, columns=columns),
        # Unknown columns mean that the alignment was looked for, anywhere, and may yet turn up.
        stamp="null"
        if family.sites is None or task.evidence
        else stamp_of(task, job.key, read, before),
        summary=summary,
        q_values=q_values,
        view=view,
    )


def _only_fit(found: list[SiteEvidence], task: Task) -> SiteEvidence:
    first = found[0]
    if all(_is_copy(other, first) for other in found[1:]):
        return first
    genes_in: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    for evidence in found:
        genes_in[evidence.source, evidence.model].append(evidence.gene)
    if len(genes := max(genes_in.values(), key=len)) > 1:
        raise InputError(
            f"{task.paths[0]}: holds several genes, data sets or trees ({_some(genes)}), and a "
            "scan takes one from each file or run; split it by gene, or give it to `select`"
        )
    if len(models := sorted({evidence.model or "unnamed" for evidence in found})) > 1:
        raise InputError(
            f"{task.paths[0]}: has several fits ({', '.join(models)}), and a gene may count "
            "once; choose with --model"
        )
    raise InputError(
        f"{task.paths[0]}: has different fits of one model ({_some([e.source for e in found])}), "
        "and a gene may count once; keep one"
    )


def _is_copy(other: SiteEvidence, first: SiteEvidence) -> bool:
    """As a compressed file is of the plain one, or a HyPhy result that was written back."""
    return (
        other.source != first.source
        and (other.model, other.lrt) == (first.model, first.lrt)
        and np.array_equal(other.source_sites, first.source_sites)
        and np.array_equal(other.values, first.values)
    )


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")


def _reusable_q_values(selection: SiteList) -> Floats:
    """These stand for the method at any alpha, so they must give its list."""
    q_values = selection.q_values
    if q_values is None or not np.array_equal(
        within_level(np.array(q_values, dtype=float), selection.alpha), selection.selected
    ):
        raise InputError(
            f"--method {selection.method.name} does not list sites by q-value, which a scan "
            "needs; use `select` or `fit`"
        )
    return q_values
