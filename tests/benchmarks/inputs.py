"""One input of every kind at each size, simulated, run through codeml and HyPhy, and kept."""

import json
import os
import shutil
from dataclasses import dataclass

import numpy as np
import pandas as pd

import fdr_plugin
from tests.peers import run_codeml, run_hyphy, simulated_gene

SEED = 2027
# The peers only have to write long files, so they get few sequences.
PEER_TAXA = 5


@dataclass(frozen=True)
class Size:
    name: str
    taxa: int
    codons: int
    genes: int


SIZES = (Size("small", 6, 50, 2), Size("usual", 20, 400, 20), Size("large", 20, 4000, 200))


def prepare(work, size):
    folder = work / size.name
    if not (folder / "ready").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for write in (_alignments, _peer_results, _tables, _studies):
            write(folder, size)
        (folder / "ready").touch()
    return folder


def _gene(scenario, taxa, codons, number=0):
    return fdr_plugin.simulate(
        scenario, taxa=taxa, codons=codons, tree_length=3, seed=[SEED, number]
    )


def write_gene(gene, stem):
    stem.with_suffix(".fasta").write_text(gene.fasta)
    stem.with_suffix(".nwk").write_text(gene.newick)


def _alignments(folder, size):
    write_gene(_gene("w4", size.taxa, size.codons), folder / "native")
    write_gene(_gene("branch-site", size.taxa, size.codons), folder / "marked")
    fdr_plugin.fit(folder / "native.fasta", tree=folder / "native.nwk").write(folder / "fit.json")


def _peer_results(folder, size):
    gene, short = _gene("w10", PEER_TAXA, size.codons), _gene("w10", PEER_TAXA, 25)
    run_codeml(folder / "codeml", *simulated_gene(gene), "M2a", method=0, fix_blength=2)
    (scratch := folder / "hyphy").mkdir()
    run_hyphy(scratch, gene.fasta, gene.newick)[0].rename(folder / "FUBAR.json")
    for analysis in ("FEL", "MEME", "SLAC"):
        document = json.loads(
            run_hyphy(scratch, short.fasta, short.newick, analysis)[0].read_text()
        )
        (folder / f"{analysis}.json").write_text(json.dumps(lengthened(document, size.codons)))


def lengthened(document, codons):
    """A HyPhy result with its sites repeated, for analyses that take hours on a long gene."""
    content = document["MLE"]["content"]
    tables = content if isinstance(content["0"], list) else content["0"]["by-site"]
    for name, rows in tables.items():
        tables[name] = [rows[site % len(rows)] for site in range(codons)]
    document["data partitions"]["0"]["coverage"] = [list(range(codons))]
    document["input"]["number of sites"] = codons
    return document


def _tables(folder, size):
    rng, sites = np.random.default_rng(SEED), np.arange(1, size.codons + 1)
    posteriors = pd.DataFrame({"site": sites, "posterior": rng.beta(0.2, 1, size.codons)})
    posteriors.to_csv(folder / "posteriors.csv", index=False)
    posteriors.to_excel(folder / "posteriors.xlsx", index=False)
    p_values = pd.DataFrame({"site": sites, "one-sided p-value": rng.beta(0.6, 1, size.codons)})
    p_values.to_csv(folder / "p-values.csv", index=False)


def _studies(folder, size):
    (folder / "genes").mkdir()
    for number in range(size.genes):
        write_gene(_gene("w4", 6, 100, number), folder / "genes" / f"g{number}")
    # The small run stands for every gene, so that only their number grows.
    run = prepare(folder.parent, SIZES[0]) if size != SIZES[0] else folder
    for number in range(10 * size.genes):
        shutil.copytree(run / "codeml", folder / "runs" / f"g{number}", copy_function=os.link)
