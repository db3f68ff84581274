"""Genes whose bases mutate as bases. Nothing here is shared with the product's model.

    gene = simulate("tuning", "cpg", 7, selection=True)
    gene.fasta, gene.newick, gene.positive

The root has a protein's make-up, so the process is not at equilibrium. A change to a stop is
lethal. Lengths are expected changes a codon at the root, and rates are relative to the gene's
neutral rate.
"""

import functools
import io
import itertools
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from Bio.Data import CodonTable

BASES = "ACGT"
A, C, G, T = range(4)
CODONS = np.array(["".join(bases) for bases in itertools.product(BASES, repeat=3)])
CODON_BASES = np.array(list(itertools.product(range(4), repeat=3)))
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY*"
# Swiss-Prot's composition, in tenths of a percent.
MAKE_UP = np.array([83, 14, 55, 67, 39, 71, 23, 59, 58, 97, 24, 41, 47, 39, 55, 66, 54, 69, 11, 29])
# Bases in neighbouring codons are held still for this many changes a codon.
CONTEXT_STEP = 0.04
RUN_CODONS = 20


@dataclass(frozen=True)
class Design:
    name: str
    omegas: tuple = (0.01, 0.08, 0.25, 0.55, 1.0)
    selected_omega: float = 5.0
    selected_share: float = 0.05
    episode_omega: float = 15.0
    rate_shape: float | None = None  # Gamma rates, on both kinds of change.
    synonymous_shape: float | None = None  # Gamma rates, on synonymous changes alone.
    slow_share: float = 0.0  # Of the gene, in runs, with slow synonymous change.
    slow_rate: float = 0.15
    cpg: float = 1.0
    codon_fitness: float = 0.0  # The spread of scaled fitness among synonymous codons.
    amino_acid_fitness: float = 0.0  # The same among amino acids, drawn for each site.
    doubles: float = 0.0  # Shares of all mutations.
    triples: float = 0.0


DESIGNS = {
    design.name: design
    for design in (
        Design("plain"),
        Design("gamma", rate_shape=2.0),
        Design("cpg", cpg=10.0),
        Design("codon-usage", codon_fitness=0.8),
        Design("slow-runs", slow_share=0.25),
        Design("preferences", amino_acid_fitness=1.0),
        Design("multiple", doubles=0.05, triples=0.01),
        Design("synonymous-gamma", synonymous_shape=2.0),
    )
}


@dataclass(frozen=True)
class Tree:
    """Branch i leads from node parents[i] to node i. Parents come first, and the root is -1."""

    parents: tuple
    lengths: np.ndarray
    names: tuple  # None for an inner node.

    @classmethod
    def random(cls, taxa, rng):
        """Random joins up to a root of three, with exponential lengths that sum to 1."""
        groups = [f"t{number + 1}" for number in range(taxa)]
        while len(groups) > 3:
            groups.append([groups.pop(rng.integers(len(groups))) for _ in range(2)])
        parents, names, waiting = [], [], [(-1, group) for group in groups]
        while waiting:
            parent, group = waiting.pop()
            if isinstance(group, list):
                waiting += [(len(parents), child) for child in group]
            parents.append(parent)
            names.append(group if isinstance(group, str) else None)
        return cls(tuple(parents), rng.dirichlet(np.ones(len(parents))), tuple(names))

    @classmethod
    def read(cls, newick):
        from Bio import Phylo

        root = Phylo.read(io.StringIO(newick), "newick").root
        rows, waiting = [], [(-1, clade) for clade in root]
        while waiting:
            parent, clade = waiting.pop()
            waiting += [(len(rows), child) for child in clade.clades]
            rows.append((parent, clade.branch_length, None if clade.clades else clade.name))
        parents, lengths, names = zip(*rows, strict=True)
        return cls(parents, np.array(lengths, dtype=float), names)

    @functools.cached_property
    def below(self):
        """The tips under each branch."""
        tips = [{name} - {None} for name in self.names]
        for node, parent in reversed(list(enumerate(self.parents))):
            if parent >= 0:
                tips[parent] |= tips[node]
        return [frozenset(names) for names in tips]

    @property
    def tips(self):
        return sorted(filter(None, self.names), key=lambda name: (len(name), name))

    def branch(self, side):
        """The branch with these tips on one side, or None."""
        sides = {frozenset(side), frozenset(self.tips) - set(side)}
        return next((node for node, tips in enumerate(self.below) if tips in sides), None)

    def newick(self, marked=()):
        parts = {node: [] for node in range(-1, len(self.parents))}
        for node, parent in reversed(list(enumerate(self.parents))):
            text = self.names[node] or f"({','.join(parts[node])})"
            mark = " #1" if node in marked else ""
            parts[parent].append(f"{text}{mark}:{self.lengths[node]:.6f}")
        return f"({','.join(parts[-1])});"


@dataclass(frozen=True)
class Gene:
    sequences: dict
    segments: list  # Of (codons, Tree), from the gene's start.
    synonymous_rate: np.ndarray  # A site.
    nonsynonymous_rate: np.ndarray  # A site, outside any episode.
    branch_rates: np.ndarray  # Nonsynonymous, branches of the first tree x sites.
    positive_pairs: np.ndarray  # Branches x sites.
    foreground: tuple  # Branches.
    code: int
    process: Process
    speed: float  # Changes a codon in unit time, under the process and the rates.

    @property
    def tree(self):
        return self.segments[0][1]

    @property
    def fasta(self):
        return "".join(f">{name}\n{bases}\n" for name, bases in self.sequences.items())

    @property
    def newick(self):
        return self.tree.newick()

    @property
    def marked_newick(self):
        return self.tree.newick(self.foreground)

    @property
    def positive(self):
        return self.positive_pairs.any(axis=0)

    @property
    def positive_branches(self):
        return self.positive_pairs.any(axis=1)

    def write(self, folder, name="gene"):
        """Returns the paths of the alignment and the tree."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        alignment, tree = Path(folder, f"{name}.fasta"), Path(folder, f"{name}.nwk")
        alignment.write_text(self.fasta)
        tree.write_text(self.newick + "\n")
        return alignment, tree


def generator(*key):
    """Random numbers that depend on the key alone."""
    return np.random.default_rng([zlib.crc32(str(part).encode()) for part in key])


def simulate(
    stream,
    design="plain",
    number=0,
    *,
    selection=False,
    episodes=None,
    taxa=16,
    codons=400,
    length=None,
    tree=None,
    code=1,
    **changes,
):
    """One gene. Further keywords replace fields of the design.

    `selection` acts on the whole tree. `episodes` is a key of EPISODES, or a function like those.
    `tree` is a Newick text, a Tree, or a list of (codons, tree), one for each range of columns.
    Given trees keep their lengths, unless `length` sets their mean total.
    """
    design = replace(DESIGNS.get(design, design), **changes)
    shapes, chemistry, sites, bursts, history = generator(stream, design.name, number).spawn(5)
    segments = _segments(tree, taxa, codons, length, shapes)
    codons = sum(count for count, _ in segments)
    first_tree = segments[0][1]

    process = Process(design, code, codons, chemistry)
    local_rate, synonymous, omegas = _site_rates(design, codons, selection, sites)
    branch_omegas = np.tile(omegas, (len(first_tree.parents), 1))
    foreground = EPISODES.get(episodes, episodes)(branch_omegas, first_tree, design, bursts)
    if episodes and len(segments) > 1:
        raise ValueError("Episodes need one tree for the whole gene.")
    nonsynonymous, branch_rates = local_rate * omegas, local_rate * branch_omegas

    root = process.draw_root(history)
    every = np.arange(codons)
    speed = process.rates(root, every, every, synonymous, nonsynonymous).sum() / codons
    rows = {name: np.empty(codons, dtype=int) for name in first_tree.tips}
    start = 0
    for count, part in segments:
        columns = every[start : start + count]
        states = {-1: root[columns]}
        for node, parent in enumerate(part.parents):
            rates = branch_rates[node] if episodes else nonsynonymous
            states[node] = process.evolve(
                states[parent],
                columns,
                part.lengths[node],
                synonymous / speed,
                rates / speed,
                history,
            )
            if part.names[node]:
                rows[part.names[node]][columns] = states[node]
        start += count
    sequences = {name: "".join(CODONS[row].tolist()) for name, row in rows.items()}
    # Slow synonymous change alone makes no site positive.
    positive = branch_rates > np.maximum(synonymous, local_rate)
    return Gene(
        sequences,
        segments,
        synonymous,
        nonsynonymous,
        branch_rates,
        positive,
        foreground,
        code,
        process,
        speed,
    )


def _segments(tree, taxa, codons, length, rng):
    if tree is None:
        drawn = np.exp(rng.uniform(np.log(0.7), np.log(5.0)))
        tree, length = Tree.random(taxa, rng), length or drawn
    ranges = tree if isinstance(tree, list) else [(codons, tree)]
    ranges = [(count, Tree.read(part) if isinstance(part, str) else part) for count, part in ranges]
    if length is None:
        return ranges
    totals = [part.lengths.sum() for _, part in ranges]
    factor = length / np.average(totals, weights=[count for count, _ in ranges])
    return [(count, replace(part, lengths=part.lengths * factor)) for count, part in ranges]


def _site_rates(design, codons, selection, rng):
    """Each site's mutation rate, its synonymous rate, and its omega."""

    def gamma(shape):
        return rng.gamma(shape, 1 / shape, codons) if shape else np.ones(codons)

    local_rate = gamma(design.rate_shape)
    synonymous = local_rate * gamma(design.synonymous_shape)
    runs = -(-codons // RUN_CODONS)
    slow_runs = rng.choice(runs, round(design.slow_share * runs), replace=False)
    synonymous[np.isin(np.arange(codons) // RUN_CODONS, slow_runs)] *= design.slow_rate
    omegas = rng.choice(design.omegas, codons)
    if selection:
        omegas[_selected_sites(design, codons, rng)] = design.selected_omega
    return local_rate, synonymous, omegas


def _selected_sites(design, codons, rng):
    return rng.choice(codons, round(design.selected_share * codons), replace=False)


def longest_tip(tree):
    return (int(np.argmax(tree.lengths * [name is not None for name in tree.names])),)


def quarter_clade(tree):
    """The branches, stem included, of the clade that is nearest to a quarter of the tips."""
    wanted = max(len(tree.tips) / 4, 2)
    stem = min(tree.below, key=lambda tips: abs(len(tips) - wanted))
    return tuple(node for node, tips in enumerate(tree.below) if tips <= stem)


def _nowhere(omegas, tree, design, rng):
    return longest_tip(tree)


def _selected(choose, omegas, tree, design, rng):
    sites = _selected_sites(design, omegas.shape[1], rng)
    omegas[np.ix_(choose(tree), sites)] = design.episode_omega
    return choose(tree)


def _relaxed(choose, omegas, tree, design, rng):
    branches = list(choose(tree))
    omegas[branches] = np.maximum(omegas[branches], 1.0)
    return choose(tree)


def _scattered(omegas, tree, design, rng):
    branches, codons = omegas.shape
    for site in _selected_sites(design, codons, rng):
        omegas[rng.choice(branches, round(branches / 5), replace=False), site] = (
            design.episode_omega
        )
    return longest_tip(tree)


# Each changes the omegas, branches x sites, in place, and returns the branches to test.
EPISODES = {
    None: _nowhere,
    "lineage": functools.partial(_selected, longest_tip),
    "clade": functools.partial(_selected, quarter_clade),
    "scattered": _scattered,
    "relaxed": functools.partial(_relaxed, longest_tip),
    "relaxed-clade": functools.partial(_relaxed, quarter_clade),
}


class Process:
    """A gene's mutations, and the fitness of each codon at each site."""

    def __init__(self, design, code, codons, rng):
        table = CodonTable.unambiguous_dna_by_id[code].forward_table
        self.amino_acids = np.array([AMINO_ACIDS.index(table.get(codon, "*")) for codon in CODONS])
        self.is_sense = self.amino_acids < 20
        self.is_synonymous = self.amino_acids[:, None] == self.amino_acids
        self.feels_neighbours = design.cpg != 1

        gc = rng.uniform(0.35, 0.65)
        frequencies = np.array([1 - gc, gc, gc, 1 - gc]) / 2
        exchange = np.triu(rng.lognormal(0, 0.3, (4, 4)), 1)
        exchange[[A, C], [G, T]] *= rng.uniform(2, 5)
        self.mutation = _codon_mutation((exchange + exchange.T) * frequencies, frequencies, design)
        self.mutation *= self.is_sense

        usage = rng.normal(0, design.codon_fitness, 64)
        preferences = rng.normal(0, design.amino_acid_fitness, (codons, 21))[:, self.amino_acids]
        self.fitness = usage + preferences if usage.any() or preferences.any() else None
        within = frequencies[CODON_BASES].prod(axis=1) * np.exp(usage)
        within /= np.bincount(self.amino_acids, within)[self.amino_acids]
        self.root_weights = np.append(MAKE_UP, 0)[self.amino_acids] * within * np.exp(preferences)

    def draw_root(self, rng):
        return _draw(self.root_weights, rng)

    def rates(self, states, chosen, columns, synonymous, nonsynonymous):
        """From the chosen codons of a stretch, which lies at `columns`, to all 64."""
        now, sites = states[chosen], columns[chosen]
        after_c = (chosen > 0) & (CODON_BASES[states[chosen - 1], 2] == C)
        following = np.minimum(chosen + 1, len(states) - 1)
        before_g = (following > chosen) & (CODON_BASES[states[following], 0] == G)
        rates = self.mutation[after_c.astype(int), before_g.astype(int), now]
        rates *= np.where(
            self.is_synonymous[now], synonymous[sites, None], nonsynonymous[sites, None]
        )
        if self.fitness is not None:
            # Kimura's chance of fixation, relative to a neutral change's.
            gain = self.fitness[sites] - self.fitness[sites, now][:, None] + 1e-9
            rates *= gain / -np.expm1(-gain)
        return rates

    def evolve(self, states, columns, length, synonymous, nonsynonymous, rng):
        """Gillespie's algorithm along one branch, at all sites at once."""
        states = states.copy()
        steps = int(length / CONTEXT_STEP) + 1 if self.feels_neighbours else 1
        for _ in range(steps):
            moving, left = np.arange(len(states)), np.full(len(states), length / steps)
            while moving.size:
                rates = self.rates(states, moving, columns, synonymous, nonsynonymous)
                left -= rng.exponential(size=moving.size) / (rates.sum(axis=1) + 1e-300)
                changed = left > 0
                moving, left = moving[changed], left[changed]
                states[moving] = _draw(rates[changed], rng)
        return states


def _codon_mutation(base_rates, frequencies, design):
    """Indexed by: the base before is C, the base after is G, from, to."""
    old, new = CODON_BASES[:, None, :], CODON_BASES[None, :, :]
    differs = old != new
    count = differs.sum(axis=2)
    single = np.where(differs & (count == 1)[..., None], base_rates[old, new], 0.0)
    mutation = np.empty((2, 2, 64, 64))
    for after_c, before_g in itertools.product((0, 1), repeat=2):
        follows_c = np.insert(old[..., :2] == C, 0, after_c, axis=2)
        precedes_g = np.insert(old[..., 1:] == G, 2, before_g, axis=2)
        deaminated = ((old == C) & (new == T) & precedes_g) | ((old == G) & (new == A) & follows_c)
        mutation[after_c, before_g] = (single * np.where(deaminated, design.cpg, 1.0)).sum(axis=2)

    per_share = single.sum() / (1 - design.doubles - design.triples)
    targets = np.where(differs, frequencies[new], 1.0).prod(axis=2)
    adjacent_pair = (count == 2) & differs[..., 1]
    for kind, share in ((adjacent_pair, design.doubles), (count == 3, design.triples)):
        mutation += kind * targets * (share * per_share / targets[kind].sum())
    return mutation


def _draw(weights, rng):
    """One column of each row, in proportion to its weight."""
    totals = weights.cumsum(axis=1)
    return (totals <= rng.random((len(totals), 1)) * totals[:, -1:]).sum(axis=1)
