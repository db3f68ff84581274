"""Native fits against codeml, and how the engine's cost grows.

    python -m tests.benchmarks.fitting WORK_FOLDER [codeml] [bootstrap] [growth] [robust]

codeml takes hours, so its runs and times are kept in the folder. Times are CPU seconds.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

import fdr_plugin
from fdr_plugin.phylo.encoding import decode
from fdr_plugin.phylo.export import to_fasta, to_newick
from fdr_plugin.simulation.genes import simulate
from tests.benchmarks.timing import PROGRAM
from tests.peers import cpu_seconds, real_gene, run_codeml, run_hyphy, simulated_gene

CASES = [("lysin", "M2a"), ("lysin", "M8"), ("30x500", "M2a"), ("30x500", "M8"), ("mhc", "M2a")]
# From random branch lengths, codeml's M2a stalls on MHC even further from the optimum.
GENE_SETTINGS = {"mhc": {"fix_blength": 1}}
# Stopping codeml only understates our gain.
MOST_SECONDS = 2100
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def gene_texts(name):
    return simulated_gene(simulate("w4", tree_length=2.5)) if name == "30x500" else real_gene(name)


def fit_command(folder, *options):
    return [PROGRAM, "fit", folder / "alignment.txt", "--tree", folder / "tree.txt", *options]


def written(folder, alignment, tree):
    Path(folder, "alignment.txt").write_text(alignment)
    Path(folder, "tree.txt").write_text(tree)
    return Path(folder)


def timed(command, repeats=5):
    runs = [cpu_seconds(command, **QUIET) for _ in range(repeats)]
    assert not any(status for _, status in runs), command
    return median(seconds for seconds, _ in runs)


def against_codeml(work):
    """Whole processes: the null, the alternative and BEB. A + marks a run that was stopped."""
    ratios = []
    for name, model in CASES:
        given, settings = (*gene_texts(name), model), GENE_SETTINGS.get(name, {})
        by_branch = run_codeml(
            work / f"{name}-{model}-method1", *given, limit=MOST_SECONDS, **settings
        )
        # Method 0 is stopped once it has lost the race, unless told to give up sooner.
        limit = min(by_branch.seconds, float(os.environ.get("METHOD_0_SECONDS", "inf")))
        at_once = run_codeml(
            work / f"{name}-{model}-method0", *given, method=0, noisy=9, limit=limit, **settings
        )
        runs = {by_branch: len(by_branch.lnLs) == 2, at_once: len(at_once.lnLs) == 2}
        theirs = min(by_branch.seconds, at_once.seconds) if runs[at_once] else by_branch.seconds
        ours = timed(fit_command(by_branch.folder, "--model", model, "--posterior", "beb"))
        ratios.append(theirs / ours)
        times = " and ".join(f"{run.seconds:.0f}{'+' * (not done)}" for run, done in runs.items())
        print(
            f"{name:7}{model:4} codeml methods 1 and 0: {times}; ours {ours:.2f}: {ratios[-1]:.0f}x"
        )
    print(f"geometric mean {geometric_mean(ratios):.0f}x")


def bootstrap(_):
    """In one process, so that start-up does not flatter the ratio; then by the clock."""

    def cost(function, *args, **options):
        started = time.process_time()
        return function(*args, **options), time.process_time() - started

    for name in ("hiv", "lysin", "30x500", "mhc"):
        with tempfile.TemporaryDirectory() as scratch:
            folder = written(scratch, *gene_texts(name))
            given = {"tree": folder / "tree.txt", "posterior": "beb"}
            fdr_plugin.fit(folder / "alignment.txt", method="bootstrap", replicates=1, **given)
            results, fit = cost(fdr_plugin.fit, folder / "alignment.txt", **given)
            _, replicates = cost(fdr_plugin.select, results, method="bootstrap", posterior="neb")
            print(
                f"{name:7}fit {fit:.2f}, 100 PB + EB {replicates:.2f}: {replicates / fit:.2f} fits"
            )
            if name == "30x500":
                for posterior in ("neb", "beb"):
                    command = fit_command(folder, "--method", "bootstrap", "--posterior", posterior)
                    one, two = (wall_seconds([*command, "--jobs", jobs]) for jobs in "12")
                    print(f"  PB + {posterior}: {one:.2f} s on one worker, {two:.2f} s on two")


def wall_seconds(command):
    started = time.perf_counter()
    subprocess.run(command, check=True, **QUIET)
    return time.perf_counter() - started


def growth(_):
    sizes = [(30, 500), (30, 2000), (30, 8000), (120, 500), (480, 500), (2000, 100)]
    for taxa, codons, model in [*((*size, "M2a") for size in sizes), (500, 1000, "M8")]:
        gene = simulate("w4", taxa=taxa, codons=codons, tree_length=taxa / 12, seed=7)
        with tempfile.TemporaryDirectory() as scratch:
            folder = written(scratch, gene.fasta, gene.newick)
            command = fit_command(folder, "--model", model, "--posterior", "beb")
            with subprocess.Popen(command, **QUIET) as process:
                _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        seconds = usage.ru_utime + usage.ru_stime
        print(f"{taxa:5} x {codons:5} {model:4}{seconds:7.1f} s {usage.ru_maxrss / 1024:6.0f} MB")


def robust(_):
    for name in ("lysin", "30x500"):
        with tempfile.TemporaryDirectory() as scratch:
            folder = written(scratch, *gene_texts(name))
            beb, default = (timed(fit_command(folder, *o)) for o in (["--posterior", "beb"], []))
            (result,) = fdr_plugin.fit(folder / "alignment.txt", tree=folder / "tree.txt")
            path, fubar = run_hyphy(folder, *for_hyphy(result.evidence.reading.model))
            select = [PROGRAM, "select", path]
            reported, again = timed([*select, "--posterior", "reported"]), timed(select)
            print(
                f"{name:7}robust fit {default:.2f}: {default / beb:.2f} times BEB's, "
                f"{fubar / default:.1f} times as fast as FUBAR; select on FUBAR "
                f"{again / reported:.2f} times that on its reported posteriors, with "
                f"{fdr_plugin.select(path)[0].selected.sum()} sites"
            )


def for_hyphy(fitted):
    """FASTA and Newick under names that HyPhy accepts."""
    names = tuple(f"t{tip}" for tip in range(len(fitted.data.names)))
    return to_fasta(decode(replace(fitted.data, names=names))), to_newick(fitted.topology, names)


PARTS = {"codeml": against_codeml, "bootstrap": bootstrap, "growth": growth, "robust": robust}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
