"""Genes of the independent simulator, damaged in known places."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from Bio import SeqIO
from Bio.Seq import reverse_complement, translate

from tests.verification import dna

STOPS = ("TAA", "TAG", "TGA")
SENSE = np.setdiff1d(dna.CODONS, STOPS)


@dataclass(frozen=True)
class Case:
    names: list
    codons: np.ndarray  # Sequences x sites.
    newick: str
    positive: np.ndarray
    damaged: np.ndarray  # Sequences x sites.

    @classmethod
    def of(cls, gene):
        codons = np.array([triplets(bases) for bases in gene.sequences.values()])
        intact = np.zeros(codons.shape, dtype=bool)
        return cls(list(gene.sequences), codons, gene.newick, gene.positive, intact)

    def put(self, rows, start, codons):
        """Overwrites a stretch, which then counts as damaged."""
        columns = slice(start, start + np.shape(codons)[-1])
        self.codons[rows, columns] = codons
        self.damaged[rows, columns] = True

    def bases(self, row):
        return "".join(self.codons[row])

    def write(self, folder):
        """Returns the paths of the alignment and the tree."""
        alignment, tree = Path(folder, "gene.fasta"), Path(folder, "gene.nwk")
        alignment.write_text("".join(f">{n}\n{self.bases(r)}\n" for r, n in enumerate(self.names)))
        tree.write_text(self.newick + "\n")
        return alignment, tree


def triplets(bases):
    return [bases[at : at + 3] for at in range(0, len(bases), 3)]


def _stretches(case, rng):
    """In each of three sequences, one of 6 to 30 codons."""
    rows, sites = case.codons.shape
    for row in rng.choice(rows, 3, replace=False):
        size = rng.integers(6, 31)
        yield row, rng.integers(1, sites - size), size


def unrelated(case, rng):
    for row, start, size in _stretches(case, rng):
        case.put(row, start, rng.choice(SENSE, size))


def out_of_frame(case, rng):
    """With the stops that this makes, and no gap to give it away."""
    for row, start, size in _stretches(case, rng):
        base = 3 * start + rng.choice([-2, -1, 1, 2])
        case.put(row, start, triplets(case.bases(row)[base : base + 3 * size]))


def in_a_clade(case, rng):
    """The sequences of one small clade share 10 to 30 unrelated codons."""
    clade = min(dna.Tree.read(case.newick).below, key=lambda tips: abs(len(tips) - 2.6))
    size = rng.integers(10, 31)
    start = rng.integers(case.codons.shape[1] - size)
    case.put(np.isin(case.names, list(clade)), start, rng.choice(SENSE, size))


def one_codon_out(case, rng):
    """In two stretches of five codons, a fifth of the sequences are one codon out of line."""
    count, sites = case.codons.shape
    for start in rng.choice(sites - 6, 2):
        rows = rng.choice(count, count // 5, replace=False)
        case.put(rows, start, case.codons[rows, start + 1 : start + 6])


def foreign(case, rng):
    case.put(rng.integers(len(case.names)), 0, rng.choice(SENSE, case.codons.shape[1]))


def reversed_strand(case, rng):
    row = rng.integers(len(case.names))
    case.put(row, 0, triplets(reverse_complement(case.bases(row))))


DAMAGE = {
    "unrelated": unrelated,
    "out-of-frame": out_of_frame,
    "clade": in_a_clade,
    "one-codon-out": one_codon_out,
    "foreign": foreign,
    "reversed": reversed_strand,
}


def damaged(gene, kind, rng):
    case = Case.of(gene)
    DAMAGE[kind](case, rng)
    return case


def with_indels(gene, rng, *, realigned=True):
    """INDELible's gene on this one's tree. MAFFT aligns its proteins, unless the truth is wanted.

    A column is positive if most of its codons are, and a codon is damaged if most of its column
    comes from another site.
    """
    names = list(gene.sequences)
    with tempfile.TemporaryDirectory() as folder:
        true, positive = _indelible(Path(folder), gene, names, rng)
        present = true != "---"
        placed = _mafft(Path(folder), true, present) if realigned else present
    codons, origins = np.full(placed.shape, "---"), np.full(placed.shape, -1)
    codons[placed], origins[placed] = true[present], np.nonzero(present)[1]
    kept = placed.any(axis=0)
    codons, origins, placed = codons[:, kept], origins[:, kept], placed[:, kept]
    usual = np.array([np.bincount(column[column >= 0]).argmax() for column in origins.T])
    mostly = (positive[origins] & placed).sum(axis=0) > placed.sum(axis=0) / 2
    return Case(names, codons, gene.newick, mostly, placed & (origins != usual))


def _indelible(folder, gene, names, rng):
    design = dna.DESIGNS["plain"]
    omegas, shares = [*design.omegas], [1 / len(design.omegas)] * len(design.omegas)
    if gene.positive.any():
        omegas.append(design.selected_omega)
        shares = [share * (1 - design.selected_share) for share in shares] + [design.selected_share]
    (folder / "control.txt").write_text(f"""[TYPE] CODON 1
        [SETTINGS] [randomseed] {rng.integers(1, 2**30)} [printrates] TRUE [output] FASTA
        [MODEL] model [submodel] 3 {" ".join(map(str, shares[:-1] + omegas))}
            [indelmodel] POW 1.8 40 [indelrate] 0.025
        [TREE] tree {gene.newick}
        [PARTITIONS] gene [tree model {len(gene.positive)}]
        [EVOLVE] gene 1 out
        """)
    _run(["indelible"], folder)
    (alignment,) = folder.glob("out_TRUE*")
    rows = _read_fasta(alignment)
    lines = [line.split() for line in (folder / "out_RATES.txt").read_text().splitlines()]
    classes = [int(cells[1]) for cells in lines if cells and cells[0].isdigit()]
    return np.array([triplets(rows[name]) for name in names]), np.array(omegas)[classes] > 1


def _mafft(folder, codons, present):
    """Sequences x columns: where the codons go."""
    proteins = [translate("".join(row[kept])) for row, kept in zip(codons, present, strict=True)]
    (folder / "proteins").write_text("".join(f">{n}\n{p}\n" for n, p in enumerate(proteins)))
    (folder / "aligned").write_bytes(_run(["mafft", "--quiet", "--amino", "proteins"], folder))
    return np.array([list(row) for row in _read_fasta(folder / "aligned").values()]) != "-"


def _run(command, folder):
    return subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL)


def _read_fasta(path):
    return {record.id: str(record.seq) for record in SeqIO.parse(path, "fasta")}
