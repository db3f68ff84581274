"""Gets an alignment and a tree ready for a fit."""

from dataclasses import replace

import numpy as np

from fdr_plugin.codon.alignment import CodonAlignment
from fdr_plugin.codon.fitting.surface import KAPPA, LENGTH
from fdr_plugin.codon.frequencies import CodonFrequencies, observed_frequencies
from fdr_plugin.codon.models import Model
from fdr_plugin.codon.rates import RateMatrix
from fdr_plugin.codon.topology import Topology
from fdr_plugin.core.evidence import Step
from fdr_plugin.core.options import Options
from fdr_plugin.errors import InputError
from fdr_plugin.phylo.alignment import Alignment
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.trees import load_tree


def check_kappa(kappa: float | None) -> None:
    if kappa is not None and not KAPPA.low <= kappa <= KAPPA.high:
        raise InputError(f"--fix-kappa takes {KAPPA.low:g} to {KAPPA.high:g}, not {kappa:g}")


def frequencies_for(data: CodonAlignment, scheme: str, where: str) -> CodonFrequencies:
    """The observed frequencies, unless their zeros make a column impossible."""
    frequencies = observed_frequencies(data, scheme)
    if frequencies.codons.all():
        return frequencies
    fits_island = data.fits @ RateMatrix(data.code, frequencies).islands().T
    impossible = np.flatnonzero(~np.any(fits_island[data.symbols].all(axis=0), axis=1))
    if len(impossible):
        raise InputError(
            f"{where}: under {scheme}, the codons of column {impossible[0] + 1} cannot change into "
            "one another, as those between them have a frequency of 0; use --codon-freq Fequal"
        )
    return frequencies


def topology_for(
    alignment: Alignment, tree: object, model: Model, options: Options
) -> tuple[Topology, list[str], list[Step]]:
    """The tree that was given, else the alignment's own, else an inferred one; with notes."""
    if options.foreground and not model.branch_site:
        raise InputError("--foreground applies to the branch-site model only: add --model bsA")
    if tree is None:
        tree = alignment.newick
    if tree is None:
        from fdr_plugin.phylo.inference import infer_tree

        tree = infer_tree(alignment, options.seed)
    loaded = load_tree(tree)
    topology, notes = match_tree(
        loaded,
        alignment.names,
        options.foreground,
        titles=alignment.titles,
        needs_foreground=model.branch_site,
    )
    if topology.foreground.any() and not model.branch_site:
        notes.append(f"{model.name} ignores the tree's branch labels; --model bsA uses them.")
        topology = replace(topology, foreground=np.zeros_like(topology.foreground))
    if options.fix_lengths:
        topology = _with_usable_lengths(topology, loaded.source)
    return topology, notes, ["inferred_tree"] if loaded.searched else []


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
