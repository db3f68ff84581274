"""The trees that a gene is fitted on: given, in the alignment's file, or else built."""

from dataclasses import replace

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.fitting.surface import LENGTH
from ..codon.models import Model
from ..codon.segments import Segment
from ..codon.topology import Topology
from ..errors import InputError
from ..evidence.sites import Step
from ..options import FitOptions
from ..phylo.alignment import Alignment
from ..phylo.export import to_newick
from ..phylo.matching import match_tree
from ..phylo.name_table import load_names
from ..phylo.partitions import Partition, load_partitions
from ..phylo.tree import Node, Tree
from ..phylo.trees import load_tree
from ..screen.columns import Columns
from ..screen.tree_search import build_tree


def segments_for(
    alignment: Alignment, data: CodonAlignment, model: Model, options: FitOptions
) -> tuple[list[Segment], list[str], list[Step]]:
    """One segment for each partition, with notes and what a methods paragraph must say."""
    if options.foreground and not (model.branch_site or model.episodic):
        raise InputError("--foreground applies to branch models: add --model bsA or episodic")
    if model.episodic and len(data.names) < 3:
        raise InputError(f"{alignment.source}: --model episodic needs at least three sequences")
    given = alignment.newick if options.tree is None else options.tree
    if given is None:
        partitions = [Partition(data.n_sites, _built_tree(data, alignment.source))]
    else:
        partitions = load_partitions(given, data.n_sites)
        if options.names is not None:
            tip_of = load_names(options.names)
            partitions = [Partition(last, replace(t, tip_of=tip_of)) for last, t in partitions]
    segments: list[Segment] = []
    notes: list[str] = []
    start = 0
    for last, tree in partitions:
        topology, own_notes = _matched(tree, alignment, model, options)
        segments.append(Segment(np.arange(start, last), topology))
        notes, start = notes + own_notes, last
    if len(segments) > 1 and not model.episodic:
        notes.append(
            f"Each of {len(segments)} partitions has its own tree. codeml's models take one, so "
            "their test and posteriors are on the tree of the longest."
        )
    return segments, list(dict.fromkeys(notes)), ["parsimony_tree"] if given is None else []


def _built_tree(data: CodonAlignment, where: str) -> Tree:
    source = f"the tree built from {where}"
    if len(data.names) <= 3:
        return Tree([Node(-1), *(Node(0, name) for name in data.names)], source, inferred=True)
    # Ties between trees are then broken alike, whatever the order of the sequences.
    rows = sorted(range(len(data.names)), key=data.names.__getitem__)
    topology = build_tree(Columns.of(data).sets[rows])
    numbered = load_tree(to_newick(topology, [str(row) for row in rows]))
    nodes = [
        replace(node, name=node.name and data.names[int(node.name)]) for node in numbered.nodes
    ]
    return Tree(
        nodes, source, ("No tree was given, so one was built by parsimony.",), inferred=True
    )


def _matched(
    tree: Tree, alignment: Alignment, model: Model, options: FitOptions
) -> tuple[Topology, list[str]]:
    has_foreground = model.branch_site or bool(options.foreground)
    topology, notes = match_tree(
        tree,
        alignment.names,
        options.foreground,
        titles=alignment.titles,
        needs_foreground=has_foreground,
    )
    if topology.foreground.any() and not has_foreground:
        notes.append(f"{model.name} ignores the tree's branch labels; --model bsA uses them.")
        topology = replace(topology, foreground=np.zeros_like(topology.foreground))
    at_root = topology.parents == len(topology.parents)
    if model.episodic and at_root.sum() == 2:
        # They are one branch, which is a candidate if either half is.
        topology = replace(topology, foreground=topology.foreground | at_root)
    if options.fix_lengths:
        topology = _with_usable_lengths(topology, tree.source)
    return topology, notes


def _with_usable_lengths(topology: Topology, where: str) -> Topology:
    if np.isnan(topology.lengths).any() or not topology.lengths.any():
        raise InputError(f"{where}: --fix-lengths needs a length on every branch; leave it out")
    if topology.lengths.max() > LENGTH.high:
        raise InputError(
            f"{where}: a branch of length {topology.lengths.max():g} cannot be in changes per "
            "codon; leave out --fix-lengths to have the lengths estimated"
        )
    # A length of zero would make any difference across the branch impossible.
    return replace(topology, lengths=np.maximum(topology.lengths, LENGTH.low))
