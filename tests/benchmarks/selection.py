"""Times `select`, the readers and the engine against their yardsticks, in CPU seconds.

Run as `python -m tests.benchmarks.selection [--run FOLDER ...] [--fubar FILE]`. Exits with 1 if a
target is missed. A run is a codeml folder with mlc, rst and a tree file named tree.*; each gets
its own row against ete3, and the first also times start-up and growth.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import fdr_plugin
from fdr_plugin.selection.posteriors import direct_rule
from tests.benchmarks.inputs import PEER_TAXA, SEED
from tests.benchmarks.timing import PROGRAM, cpu_time
from tests.peers import run_hyphy

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BULK_RUNS = 300
FUBAR_SITES = 3000
NUMPY = sys.executable, "-c", "import numpy"
read = partial(fdr_plugin.select, posterior="beb")


def race(ours, yardstick, rounds):
    """Median times, taken in turns after a round to warm up."""
    times = [(cpu_time(ours), cpu_time(yardstick)) for _ in range(rounds + 1)][1:]
    return tuple(map(median, zip(*times, strict=True)))


def start_up(run, yardstick, *options):
    # Both sides get one BLAS thread, or idle threads would pad the yardstick's CPU time.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def command(*words):
        return lambda: subprocess.run(words, env=environment, check=True, capture_output=True)

    return race(command(PROGRAM, "select", run, *options), command(*yardstick), 15)


def copies(run, scratch, count):
    parent = Path(tempfile.mkdtemp(dir=scratch))
    return [shutil.copytree(run, parent / f"gene{number}") for number in range(count)]


def bulk(run, scratch, count):
    """ete3 is given its tree ready-made, and neither checks the alignment nor selects sites."""
    runs = copies(run, scratch, count)
    newick = re.search(r"\([^;]*;", next(run.glob("tree.*")).read_text())[0]
    with warnings.catch_warnings():
        # ete3 warns as it is compiled, and when it renumbers the tree's nodes.
        warnings.filterwarnings("ignore", category=SyntaxWarning)
        warnings.filterwarnings("ignore", module="ete3")
        from ete3 import EvolTree
        from ete3.evol.model import Model
        from ete3.evol.parser.codemlparser import parse_paml, parse_rst

        tree = EvolTree(re.sub(r"[#$] *\d+|\s", "", newick), format=1)

        def with_ete3():
            for folder in runs:
                parse_paml(str(folder / "mlc"), Model("M2", tree))
                assert parse_rst(str(folder / "rst"))["sites"]

        return race(lambda: read(runs), with_ete3, 3)


def growth(run, scratch, count):
    runs = copies(run, scratch, 4 * count)
    quarters = [runs[start::4] for start in range(4)]
    return race(lambda: read(runs), lambda: list(map(read, quarters)), 3)


def size_of(run):
    return sum((run / name).stat().st_size for name in ("mlc", "rst")) // 1000


def large_fubar(scratch):
    gene = fdr_plugin.simulate("w10", taxa=PEER_TAXA, codons=FUBAR_SITES, tree_length=3, seed=SEED)
    return run_hyphy(scratch, gene.fasta, gene.newick)[0]


def fubar(path):
    return race(
        lambda: fdr_plugin.select(path, posterior="reported").render(),
        lambda: json.loads(path.read_bytes()),
        3,
    )


def engine():
    posteriors = np.random.default_rng(1).beta(0.2, 1.5, size=10_000_000)
    return race(lambda: direct_rule(posteriors, 0.05), lambda: np.argsort(posteriors), 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", type=Path, nargs="+", default=[EXAMPLES / "codeml"])
    parser.add_argument("--copies", type=int, default=BULK_RUNS, help="of each run, for bulk")
    parser.add_argument("--fubar", type=Path, help="an uncompressed FUBAR result")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch, count, first = Path(folder), given.copies, given.run[0]
        rows = [
            ("select with BEB / import numpy", start_up(first, NUMPY, "--posterior", "beb"), 2.0),
            ("select with robust / fit", start_up(first, (PROGRAM, "fit", first)), 1.0),
            *(
                (
                    f"{count} runs of {size_of(run)} kB / ete3's parser",
                    bulk(run, scratch, count),
                    0.5,
                )
                for run in given.run
            ),
            (f"{4 * count} runs / 4 times {count}", growth(first, scratch, count), 1.5),
            ("large FUBAR file / json.load", fubar(given.fubar or large_fubar(scratch)), 1.25),
            ("10 million posteriors / argsort", engine(), 3.0),
        ]
    print(f"{'':36}{'ours':>8}{'theirs':>8}{'ratio':>8}{'target':>8}")
    for name, (ours, theirs), target in rows:
        print(f"{name:36}{ours:8.3f}{theirs:8.3f}{ours / theirs:8.2f}{target:8.2f}")
    return int(any(ours / theirs > target for _, (ours, theirs), target in rows))


if __name__ == "__main__":
    sys.exit(main())
