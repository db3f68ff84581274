"""The default analysis against another release, and large genes. Needs two idle cores.

python -m tests.benchmarks.release OTHER_PROGRAM [scan] [large] [virus] [kernel]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np

import fdr_plugin
from fdr_plugin.codon.frequencies import observed_frequencies
from fdr_plugin.codon.kernel.kernel import Kernel
from fdr_plugin.codon.rates import RateMatrix
from fdr_plugin.core.cores import one_core
from tests.benchmarks.inputs import SEED, write_gene
from tests.benchmarks.timing import PROGRAM, cpu_time

SCAN_SCENARIOS = ("null", "w4", "rates-null", "sparse") * 8


def measured(command, cores):
    """Seconds by the clock, and gigabytes at the peak."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss / 1e6


def fit_of(work, **design):
    write_gene(fdr_plugin.simulate("w4", kappa=3, seed=SEED, **design), work / "gene")
    return ["fit", work / "gene.fasta", "--tree", work / "gene.nwk"]


def scan(work, other):
    (genes := work / "genes").mkdir()
    for number, scenario in enumerate(SCAN_SCENARIOS):
        write_gene(fdr_plugin.simulate(scenario, seed=[SEED, number]), genes / f"g{number}")
    theirs, ours = (
        3600
        * len(SCAN_SCENARIOS)
        / measured([program, "scan", genes, "--out", work / out, "--jobs", "1"], 1)[0]
        for program, out in ((other, "theirs"), (PROGRAM, "ours"))
    )
    print(f"scan of 30 x 500: {ours:.0f} genes an hour against {theirs:.0f}: {ours / theirs:.2f}")


def large(work, other):
    fit = fit_of(work, taxa=500, codons=600, tree_length=40)
    theirs, one, two = (
        measured([program, *fit], cores)[0]
        for program, cores in ((other, 2), (PROGRAM, 1), (PROGRAM, 2))
    )
    print(
        f"fit of 500 x 600: {two:.1f} s on two cores, {one / two:.2f} times one core, and "
        f"{theirs / two:.2f} times the other release's {theirs:.1f} s"
    )


def virus(work, _):
    for taxa in (1250, 5000):
        fit = fit_of(work, taxa=taxa, codons=1000, tree_length=taxa / 1000)
        seconds, gigabytes = measured([PROGRAM, *fit], 2)
        print(f"fit of {taxa} x 1,000, near-identical: {seconds:.0f} s, {gigabytes:.1f} GB")


def kernel(*_):
    """Only the products of pruning count as work, and not those that make the matrices."""
    gene = fdr_plugin.simulate("w4", taxa=400, tree_length=32, seed=SEED)
    rates = RateMatrix(gene.data.code, observed_frequencies(gene.data, "F3x4"))
    omegas, tree = np.array([0.05, 1, 4]), gene.topology
    times = rates.times(tree.lengths, tree.foreground, 1, np.ones(2))
    given = rates.equilibrium, rates.generator(1, omegas), times, np.ones(3) / 3
    engine, square = Kernel(gene.data, tree, np.float32), np.ones((1000, 1000), np.float32)
    rows = sum(
        int((s.sides != engine.plan.ones).any(0).sum()) for s in engine.plan.steps if s.slots
    )
    with one_core():
        seconds = min(cpu_time(engine.gradient, *given) for _ in range(10))
    ours = 3 * len(omegas) * rows * 2 * gene.data.gap**2 / seconds / 1e9
    machine = 2 * 1000**3 / min(cpu_time(np.dot, square, square) for _ in range(10)) / 1e9
    print(f"kernel at 400 x 500: {ours:.0f} of {machine:.0f} Gflop/s: {ours / machine:.2f}")


PARTS = {part.__name__: part for part in (scan, large, virus, kernel)}

if __name__ == "__main__":
    for name in sys.argv[2:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder), sys.argv[1])
