"""Finds the genes to fit: each one's alignment, and its own tree."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..io.source import Source, as_text, plain_name
from ..options import Options
from ..pipeline.file_names import role_of, without_endings
from ..pipeline.folder_contents import adapter_of, listing, some_names
from .entries import UNUSED, Kind, Unused, by_kind
from .task import Task
from .tree_files import stems_of_tree, tree_rank
lazy from ..phylo.alignment_files import read_alignments
lazy from ..phylo.trees import load_tree

_ENDING = re.compile(r"(?<=.)\.[A-Za-z][\w-]*[A-Za-z]$")


@dataclass
class _Gene:
    alignments: list[Path] = field(default_factory=list)
    trees: list[Path] = field(default_factory=list)


def gene_of_alignment(name: str) -> str:
    """Programs add endings of their own, as in GENE.fa.best and GENE.fasta-gb."""
    name = plain_name(name)
    if role_of(name) is None:
        cuts = (name[: mark.start()] for mark in re.finditer(r"[._-]", name))
        known = next((cut for cut in cuts if role_of(cut) == "alignment"), None)
        name = known or _ENDING.sub("", name)
    return as_text(without_endings(name))


def fits_in(
    root: Path, files: dict[Kind, list[Path]], folders: list[Path], options: Options, unused: Unused
) -> list[Task]:
    """Of the alignments at the top, and of those that have a folder each."""
    genes: dict[str, _Gene] = defaultdict(_Gene)
    for path in files["alignment"]:
        genes[gene_of_alignment(path.name)].alignments.append(path)
    trees, tasks = list(files["tree"]), []
    for folder in folders:
        name, (inside, deeper) = as_text(folder.name), listing(folder)
        kinds = by_kind(inside, options)
        if name in genes:
            genes[name].trees += kinds.pop("tree", [])
        elif "alignment" in kinds:
            genes[name] = _Gene(kinds.pop("alignment"), kinds.pop("tree", []))
        elif (adapter := adapter_of(Source.of(folder), options)) and adapter.read_data:
            tasks.append(Task(gene=name, root=root, results=(folder,), refits=True))
            continue
        elif "tree" in kinds:
            trees += kinds.pop("tree")
        else:
            unused.add("folders without an alignment", [folder])
            continue
        for kind, paths in kinds.items():
            unused.add(UNUSED.get(kind, "further files in a gene's folder"), paths)
        unused.add("further files in a gene's folder", deeper)
    _hand_out(trees, genes, unused)
    tasks += [_task(root, name, gene, unused) for name, gene in genes.items()]
    return sorted(tasks, key=lambda task: task.gene)


def _hand_out(trees: list[Path], genes: dict[str, _Gene], unused: Unused) -> None:
    # GENE.nwk is also the tree of GENE.codon.fasta.
    shorter = defaultdict(list)
    for name in genes:
        shorter[name.rpartition(".")[0]].append(name)
    loose: dict[str, list[Path]] = defaultdict(list)
    for tree in trees:
        stem, *others = stems_of_tree(tree.name)
        near = [name for name in others if name in genes] or shorter.get(stem, [])
        if stem in genes:
            genes[stem].trees.append(tree)
        elif len(set(near)) == 1:
            loose[near[0]].append(tree)
        else:
            unused.add("trees that are named after no alignment", [tree])
    for name, paths in loose.items():
        if genes[name].trees:
            unused.add("further trees of a gene", paths)
        else:
            genes[name].trees = paths


def _task(root: Path, name: str, gene: _Gene, unused: Unused) -> Task:
    alignments = _distinct(gene.alignments, _sequences, lambda p: role_of(p.name) != "alignment")
    trees = _distinct(gene.trees, _nodes, lambda path: tree_rank(path.name) or 0)
    for what, kept in (("alignments", alignments), ("trees", trees)):
        if len(kept) > 1:
            names = some_names([path.name for path in kept])
            problem = f"{names}: one gene has several {what}; keep one, or write a manifest"
            return Task(gene=name, root=root, problem=problem)
    unused.add("further alignments of a gene", set(gene.alignments).difference(alignments))
    unused.add("further trees of a gene", set(gene.trees).difference(trees))
    return Task(gene=name, root=root, alignment=alignments[0], tree=trees[0] if trees else None)


def _distinct(
    paths: list[Path], content: Callable[[Path], Hashable], rank: Callable[[Path], int]
) -> list[Path]:
    """The files of the best rank that can be read, less copies. Else one that cannot."""
    if len(paths) < 2:
        return paths
    readable: dict[Hashable, Path] = {}
    for path in sorted(paths, key=rank):
        try:
            readable.setdefault(content(path), path)
        except InputError:
            continue
    best = min(map(rank, readable.values()), default=0)
    return [path for path in readable.values() if rank(path) == best] or paths[:1]


def _sequences(path: Path) -> Hashable:
    found = read_alignments(Source.of(path))
    return tuple(frozenset(zip(each.names, each.sequences, strict=True)) for each in found)


def _nodes(path: Path) -> Hashable:
    return repr(load_tree(path).nodes)
