"""`--model episodic` beside HyPhy's MEME and aBSREL, as whole processes on the same genes.

python -m tests.verification.branch_peers WORK_FOLDER
"""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from Bio import Phylo

from fdr_plugin.selection.pvalues import benjamini_hochberg
from tests.peers import cpu_seconds, run_hyphy
from tests.verification import dna
from tests.verification.branches import ALPHA, SELECTED

GENES = 10


def hyphy(folder, gene, analysis):
    """The result, and the CPU time that it took."""
    timed = folder / f"{analysis}.seconds"
    if not timed.exists():
        timed.write_text(f"{run_hyphy(folder, gene.fasta, gene.newick, analysis)[1]}\n")
    return json.loads((folder / f"gene.fasta.{analysis}.json").read_text()), float(
        timed.read_text()
    )


def meme_sites(result):
    column = [name for name, _ in result["MLE"]["headers"]].index("p-value")
    p_values = np.array(result["MLE"]["content"]["0"])[:, column]
    return np.flatnonzero(benjamini_hochberg(p_values, len(p_values)) <= ALPHA)


def absrel_branches(result):
    """The tips on one side of each."""
    tree = Phylo.read(io.StringIO(result["input"]["trees"]["0"]), "newick")
    return [
        [tip.name for tip in next(tree.find_clades(name)).get_terminals()]
        for name, facts in result["branch attributes"]["0"].items()
        if facts["Corrected P-value"] <= ALPHA
    ]


def episodic(folder, gene):
    alignment, tree = gene.write(folder)
    command = [sys.executable, "-m", "fdr_plugin", "fit", alignment, "--tree", tree]
    command += ["--model", "episodic", "--output", folder / "episodic.json"]
    one_core = {min(os.sched_getaffinity(0))}
    os.sched_setaffinity(0, one_core)
    seconds, status = cpu_seconds(command, stderr=subprocess.DEVNULL)
    assert status == 0
    return json.loads((folder / "episodic.json").read_text())["results"][0], seconds


def compare(folder, number):
    """For each list: the true entries, the false ones, and the seconds."""
    gene = dna.simulate("fresh-hyphy", "plain", number, episodes=SELECTED[number % len(SELECTED)])
    ours, seconds = episodic(folder, gene)
    meme, meme_seconds = hyphy(folder, gene, "MEME")
    absrel, absrel_seconds = hyphy(folder, gene, "ABSREL")

    def of_branches(sides):
        rows = map(gene.tree.branch, sides)
        return [row is not None and gene.positive_branches[row] for row in rows]

    lists = {
        "episodic sites": (gene.positive[[each["selected"] for each in ours["sites"]]], seconds),
        "MEME sites": (gene.positive[meme_sites(meme)], meme_seconds),
        "episodic branches": (
            of_branches(each["tips"] for each in ours["branches"] if each["selected"]),
            seconds,
        ),
        "aBSREL branches": (of_branches(absrel_branches(absrel)), absrel_seconds),
    }
    return {name: (sum(true), len(true) - sum(true), time) for name, (true, time) in lists.items()}


def main(work):
    found = [compare(Path(work, "hyphy", str(number)), number) for number in range(GENES)]
    for name in found[0]:
        true, false, seconds = np.array([each[name] for each in found]).T
        print(
            f"{name:18} {true.sum():.0f} true, {false.sum():.0f} false, {seconds.mean():.2f} s a "
            f"gene; true by gene: {true.astype(int).tolist()}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
