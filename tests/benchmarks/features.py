"""Times every feature through the command line and the API, at three sizes, in CPU seconds.

    python -m tests.benchmarks.features WORK_FOLDER [WORD ...]

Words keep the rows whose names hold one of them. The inputs are kept in the folder. Exits with 1 if
ten times the input costs a feature over 15 times as much.
"""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import fdr_plugin
from tests.benchmarks.inputs import SIZES, prepare
from tests.benchmarks.timing import PROGRAM, cpu_time

MOST_GROWTH = 15
NATIVE = {"tree": "native.nwk"}
BEB = {"posterior": "beb"}
BOOTSTRAP = {"method": "bootstrap"}
# Name: the command, its input and its options. OUT stands for a new folder.
FEATURES = {
    "read codeml, robust": ("select", "codeml", {}),
    "read codeml folder, BEB": ("select", "codeml", BEB),
    "read codeml main file, BEB": ("select", "codeml/mlc", BEB),
    "read codeml, residues": ("select", "codeml", BEB | {"reference": "t1"}),
    "read FUBAR, reported": ("select", "FUBAR.json", {"posterior": "reported"}),
    "read FUBAR, robust": ("select", "FUBAR.json", {}),
    **{f"read {name}": ("select", f"{name}.json", {}) for name in ("FEL", "MEME", "SLAC")},
    "read xlsx": ("select", "posteriors.xlsx", {}),
    "read saved fit": ("select", "fit.json", {}),
    **{
        f"CSV, {method}": ("select", "posteriors.csv", {"method": method})
        for method in ("dp", "threshold")
    },
    **{
        f"CSV, {method}": ("select", "p-values.csv", {"method": method})
        for method in ("bh", "by", "storey", "holm", "bonferroni", "kfwer")
    },
    "fit M2a, robust": ("fit", "native.fasta", NATIVE),
    "fit M2a, BEB": ("fit", "native.fasta", NATIVE | BEB),
    "fit with no tree": ("fit", "native.fasta", {}),
    "fit M8, BEB": ("fit", "native.fasta", NATIVE | {"model": "M8", "posterior": "beb"}),
    "fit M3, NEB": ("fit", "native.fasta", NATIVE | {"model": "M3", "posterior": "neb"}),
    "fit bsA": ("fit", "marked.fasta", {"tree": "marked.nwk", "model": "bsA"}),
    "fit episodic": ("fit", "marked.fasta", {"tree": "marked.nwk", "model": "episodic"}),
    "compare": ("compare", ["codeml", "FUBAR.json"], {}),
    "bootstrap NEB": ("select", "fit.json", BOOTSTRAP | {"posterior": "neb"}),
    "bootstrap BEB, 10": ("select", "fit.json", BOOTSTRAP | {"posterior": "beb", "replicates": 10}),
    "bootstrap robust, 10": ("select", "fit.json", BOOTSTRAP | {"replicates": 10}),
    "bootstrap refit, 2": (
        "select",
        "fit.json",
        BOOTSTRAP | {"posterior": "neb", "replicates": 2, "refit": True},
    ),
    "scan alignments": ("scan", "genes", {"out": "OUT", "jobs": 1}),
    "scan codeml runs": ("scan", "runs", BEB | {"out": "OUT", "jobs": 1}),
    "scan report": ("scan", "runs", BEB | {"out": "OUT", "jobs": 1, "report": "OUT/report.html"}),
    "write TSV": ("select", "fit.json", {"output": "OUT/sites.tsv"}),
    "write JSON": ("select", "fit.json", {"output": "OUT/sites.json"}),
    "write HyPhy JSON": ("select", "FUBAR.json", {"output": "OUT/out.json", "format": "hyphy"}),
    **{
        f"plot {kind.upper()}": ("select", "fit.json", {"plot": f"OUT/sites.{kind}"})
        for kind in ("png", "svg", "pdf")
    },
    "report": ("select", "fit.json", {"report": "OUT/report.html"}),
}


def by_command_line(command, given, options):
    words = [PROGRAM, command, *([given] if isinstance(given, str) else given)]
    for name, value in options.items():
        words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    subprocess.run(words, check=True, capture_output=True)


def by_api(command, given, options):
    output, format, plot, report = (
        options.pop(name, None) for name in ("output", "format", "plot", "report")
    )
    with contextlib.redirect_stderr(io.StringIO()):
        results = getattr(fdr_plugin, command)(given, **options)
    if output:
        results.write(output, format=format)
    if plot:
        results.plot(plot)
    if report:
        results.report(report)


def timed(interface, command, given, options):
    """Quick work is repeated, so that neither noise nor a first import decides its figure."""
    times = []
    while len(times) < 5 and sum(times) < 1:
        with tempfile.TemporaryDirectory() as out:
            placed = {
                name: value.replace("OUT", out) if isinstance(value, str) else value
                for name, value in options.items()
            }
            times.append(cpu_time(interface, command, given, placed))
    return median(times)


def main(work, words):
    folders = [prepare(work.resolve(), size) for size in SIZES]
    importing = [sys.executable, "-c", "import numpy"]
    print(f"import numpy: {median(cpu_time(subprocess.run, importing) for _ in range(9)):.3f} s")
    print("| Feature | Command: small | usual | large | API: small | usual | large |")
    print("|---|" + "--:|" * 6)
    too_steep = []
    for name, feature in FEATURES.items():
        if words and not any(word in name for word in words):
            continue
        row = []
        for interface in (by_command_line, by_api):
            for folder in folders:
                with contextlib.chdir(folder):
                    row.append(timed(interface, *feature))
        print(f"| {name} |", *(f"{seconds:.2g} |" for seconds in row), flush=True)
        if row[-1] > MOST_GROWTH * row[-2]:
            too_steep.append(name)
    return f"grew too fast: {', '.join(too_steep)}" if too_steep else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
