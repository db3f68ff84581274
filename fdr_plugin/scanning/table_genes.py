"""A study whose genes share a table."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..io.source import Source
from ..options import Options
from ..pipeline.adapters import claims, read_evidence
from .task import Task


def genes_in_table(source: Source, root: Path, options: Options) -> list[Task]:
    """The table is read once, here, and each task carries its gene's rows."""
    fits: dict[str, list[SiteEvidence]] = defaultdict(list)
    for evidence in read_evidence(claims([source], options, to_fit=False), options):
        fits[evidence.gene].append(evidence)
    paths = (Path(source.name).resolve(),)
    return [
        Task(gene=gene, root=root, results=paths, evidence=tuple(own)) for gene, own in fits.items()
    ]


def split_by_gene(tasks: list[Task], options: Options) -> list[Task]:
    """Of a folder's tables. With several, a gene's name starts with its file's."""
    split = []
    for task in tasks:
        try:
            for path in task.results:
                split += [
                    replace(each, gene=f"{task.gene} ({each.gene})") if tasks[1:] else each
                    for each in genes_in_table(Source.of(path), task.root, options)
                ]
        except InputError as error:
            split.append(replace(task, problem=task.shorten(str(error))))
    if len({task.gene for task in split}) < len(split):
        raise InputError(f"{tasks[0].root}: two tables have the same name and genes; keep one")
    return split
