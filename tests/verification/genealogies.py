"""Genes that do not follow the tree that comes with them. msprime draws the genealogies."""

from dataclasses import dataclass, replace

import numpy as np

from tests.verification import dna


@dataclass(frozen=True)
class Case:
    gene: dna.Gene
    newick: str
    """The tree that a user would give."""


def simulate(stream, history, number, *, design="plain", taxa=16, codons=400, **settings):
    """`history` is a key of HISTORIES. Further keywords go to `dna.simulate`."""
    rng = dna.generator(stream, history, number)
    settings.setdefault("length", np.exp(rng.uniform(np.log(0.7), np.log(5.0))))
    ranges, newick = HISTORIES[history](taxa, codons, rng)
    return Case(
        dna.simulate(f"{stream} {history}", design, number, tree=ranges, **settings), newick
    )


def _right_tree(taxa, codons, rng):
    tree = dna.Tree.random(taxa, rng)
    return [(codons, tree)], tree.newick()


def _star(taxa, codons, rng):
    tree = dna.Tree.random(taxa, rng)
    return [(codons, tree)], f"({','.join(tree.tips)});"


def _shuffled(taxa, codons, rng):
    tree = dna.Tree.random(taxa, rng)
    return [(codons, tree)], _exchanged(tree, taxa, rng).newick()


def _two_tips_exchanged(taxa, codons, rng):
    tree = dna.Tree.random(taxa, rng)
    return [(codons, tree)], _exchanged(tree, 2, rng).newick()


def _mosaic(taxa, codons, rng):
    """Six sequences change places in the last quarter of the gene."""
    tree = dna.Tree.random(taxa, rng)
    last = codons // 4
    return [(codons - last, tree), (last, _exchanged(tree, 6, rng))], tree.newick()


def _exchanged(tree, count, rng):
    chosen = rng.choice(tree.tips, count, replace=False).tolist()
    new_name = dict(zip(chosen, chosen[::-1], strict=True))
    return replace(tree, names=tuple(new_name.get(name, name) for name in tree.names))


def _lineage_sorting(taxa, codons, rng):
    """One sequence a species. Speciations are about a coalescent unit apart along a lineage."""
    import msprime

    species = {f"t{tip + 1}": 0.0 for tip in range(taxa)}
    now = 0.0
    while len(species) > 1:
        now += rng.exponential(1 / len(species))
        pair = rng.choice(list(species), 2, replace=False)
        species[f"({','.join(f'{side}:{now - species.pop(side):.9f}' for side in pair)})"] = now
    newick = f"{next(iter(species))};"
    ancestry = msprime.sim_ancestry(
        {f"t{tip + 1}": 1 for tip in range(taxa)},
        demography=msprime.Demography.from_species_tree(newick, initial_size=1),
        ploidy=1,
        sequence_length=codons,
        random_seed=rng.integers(1, 2**31),
    )
    return _ranges(ancestry), newick


def _crossovers(expected):
    """A sample of one population, given with the genealogy of its longest stretch."""

    def draw(taxa, codons, rng):
        import msprime

        mean_tree_length = 2 * (1 / np.arange(1, taxa)).sum()
        ancestry = msprime.sim_ancestry(
            taxa,
            ploidy=1,
            sequence_length=codons,
            recombination_rate=expected / mean_tree_length / codons,
            random_seed=rng.integers(1, 2**31),
        )
        ranges = _ranges(ancestry)
        return ranges, max(ranges, key=lambda part: part[0])[1]

    return draw


def _ranges(ancestry):
    labels = {node: f"t{node + 1}" for node in ancestry.samples()}
    return [(int(tree.span), tree.as_newick(node_labels=labels)) for tree in ancestry.trees()]


# Each gives the true (codons, tree) of every range of columns, and the tree to fit on.
HISTORIES = {
    "right-tree": _right_tree,
    "star": _star,
    "shuffled": _shuffled,
    "two-tips-exchanged": _two_tips_exchanged,
    "lineage-sorting": _lineage_sorting,
    "mosaic": _mosaic,
    "few-crossovers": _crossovers(4),
    "dozens-of-crossovers": _crossovers(50),
    "hundreds-of-crossovers": _crossovers(300),
}
