"""A fit's tree, with its lengths from the main file and its foreground from the tree file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fdr_plugin import DataOptions, InputError, Source
from fdr_plugin.phylo.newick import parse_newick
from fdr_plugin.phylo.tree import Tree
from fdr_plugin.phylo.trees import load_tree, read_trees
lazy from fdr_plugin.phylo.foreground import describe_foreground
lazy from fdr_plugin.phylo.matching import match_tree

from .records import Fit
from .tree_files import tree_files

_LABEL = re.compile(r"[#$] *\d+$")
_TIP = re.compile(r"[(,]\s*([^(),]+?):\s*[\d.]+(?=[,)])")


def tree_to_fit(fit: Fit, names: Sequence[str] | None, options: DataOptions) -> Tree:
    """The user's, else the one that the run printed, else that of its tree file."""
    if options.tree is not None:
        return load_tree(options.tree)
    return fitted_tree(fit, names, options) if fit.trees else tree_from_file(fit, options)


def fitted_tree(fit: Fit, names: Sequence[str] | None, options: DataOptions) -> Tree:
    """`names` are those of the run's own alignment, in order."""
    tree = _printed_tree(fit, names)
    if not fit.model.startswith("bs") or options.foreground:
        return tree
    labelled = tree_from_file(fit, options)
    if [node.parent for node in labelled.nodes] != [node.parent for node in tree.nodes]:
        raise InputError(
            f"{labelled.source}: is not the tree of {fit.run.source.name} as codeml read it."
            " Give that file as --tree, or name the branches with --foreground."
        )
    pairs = zip(labelled.nodes, tree.nodes, strict=True)
    return replace(labelled, nodes=[replace(node, length=own.length) for node, own in pairs])


def foreground_in_words(fit: Fit, options: DataOptions) -> str:
    try:
        printed = _printed_tree(fit, None)
        names = [printed.nodes[tip].name for tip in printed.tips]
        labelled = fitted_tree(fit, None, options)
        # The file's tips may be numbers, and its names may carry the labels.
        nodes = [
            replace(node, name=own.name + "".join(_LABEL.findall(node.name)))
            for node, own in zip(labelled.nodes, printed.nodes, strict=True)
        ]
        tree = replace(labelled, nodes=nodes)
        topology, _ = match_tree(tree, names, options.foreground, needs_foreground=True)
    except InputError:
        return "as labelled in the run's tree file"
    return describe_foreground(topology, names)


def _printed_tree(fit: Fit, names: Sequence[str] | None) -> Tree:
    """Tips go by name where the alignment has those names, and else by their place in it."""
    where = fit.run.source.name
    if len(fit.trees) < 2:
        raise InputError(f"{where}: has no fitted tree. Give the main file as codeml wrote it.")
    tree = parse_newick(where, fit.trees[0])[0]
    tips = [tree.nodes[index] for index in tree.tips]
    printed = _TIP.findall(fit.trees[1])
    if names is None and len(printed) != len(tips):
        raise InputError(f"{where}: the names in its tree cannot be read. Give --tree.")
    if names is not None and (len(printed) != len(tips) or not set(printed) <= set(names)):
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        printed = [by_number.get(tip.name, tip.name) for tip in tips]
    for tip, name in zip(tips, printed, strict=True):
        tip.name = name
    return tree


def tree_from_file(fit: Fit, options: DataOptions) -> Tree:
    given = options.tree
    if isinstance(given, str) and given.rstrip().endswith(";"):
        return load_tree(given, options.names)
    labelled = fit.model.startswith("bs") and not options.foreground
    files = tree_files(fit.run, labelled=labelled) if given is None else [Source.of(given)]
    if len(files) != 1:
        lack = "which branches were foreground" if labelled else "the tree"
        raise InputError(
            f"{fit.run.source.name}: does not show {lack}, and the run's tree file was not found."
            " Give it as --tree."
        )
    return _tree_of_fit(read_trees(files[0]), fit)


def _tree_of_fit(trees: list[Tree], fit: Fit) -> Tree:
    """A file holds either several trees for each data set, or one tree for each in turn."""
    several = any(other.tree_number > 1 for other in fit.run.fits)
    return trees[min(fit.tree_number if several else fit.data.number, len(trees)) - 1]
