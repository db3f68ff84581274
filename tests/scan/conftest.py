import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fdr_plugin.simulation.genes import simulate
from tests.waiting import until

# A gene file holds a command and p-values. Each reading is logged, with the reader's process id.
PLUGIN = """
import os, signal, time
from pathlib import Path
import numpy as np
from fdr_plugin import Adapter, SiteEvidence, hookimpl

def read(sources, options):
    [source] = sources
    _, command, *values = source.text.split()
    study = source.path.parent
    with (study / ".log").open("a") as log:
        log.write(f"{source.path.stem} {os.getpid()}\\n")
    if command == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if command == "raise":
        raise ZeroDivisionError("no luck")
    while command == "wait" and not (study / ".go").exists():
        time.sleep(0.02)
    if command == "slow":
        time.sleep(0.6)
    sites = np.arange(1, len(values) + 1)
    values = np.array(values, dtype=float)
    return [SiteEvidence(gene="", kind="pvalue", values=values, source_sites=sites, sites=sites)]

@hookimpl
def fdr_adapters():
    recognises = lambda source, options: source.text.startswith("scripted")
    return [Adapter(name="scripted", description="", recognises=recognises, read=read, priority=99)]
"""


class Scripted:
    """A study whose genes wait, die or fail on command, and the processes that scan it."""

    def __init__(self, root):
        self.folder, self.started = root / "study", []
        self.folder.mkdir()
        info = root / "site" / "scripted-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Name: scripted\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[fdr_plugin]\nscripted = scripted\n")
        (info.parent / "scripted.py").write_text(PLUGIN)
        path = os.pathsep.join(filter(None, [str(info.parent), os.environ.get("PYTHONPATH")]))
        self.env = os.environ | {"PYTHONPATH": path}

    def add(self, *commands):
        for number, command in enumerate(commands):
            values = f"{10.0**-number} 0.5 {0.002 * number} 0.9"
            (self.folder / f"g{number:02}.out").write_text(f"scripted {command} {values}")

    def python(self, *args):
        command = [sys.executable, *map(str, args)]
        piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.started.append(subprocess.Popen(command, env=self.env, text=True, **piped))
        return self.started[-1]

    def start(self, out, *flags):
        return self.python("-m", "fdr_plugin", "scan", self.folder, "--out", out, *flags)

    def finish(self, process):
        text = process.communicate(timeout=120)[0]
        assert process.returncode == 0, text
        return text

    def readings(self):
        log = self.folder / ".log"
        lines = log.read_text().splitlines() if log.exists() else []
        return [(gene, int(pid)) for gene, pid in map(str.split, lines)]

    def reader_of(self, gene):
        return until(lambda: dict(self.readings()).get(gene))

    def release(self):
        (self.folder / ".go").touch()


@pytest.fixture
def scripted(tmp_path):
    study = Scripted(tmp_path)
    yield study
    for process in study.started:
        process.kill()
        process.wait()
        process.stdout.close()


@pytest.fixture(scope="session")
def table():
    def read(path):
        with Path(path).open(newline="") as stream:
            return list(csv.DictReader(stream, delimiter="\t"))

    return read


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def study(tmp_path):
    def make(entries):
        for name, source in entries.items():
            path = tmp_path / "study" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, path)
        return tmp_path / "study"

    return make


@pytest.fixture
def alignments(tmp_path):
    folder = tmp_path / "alignments"
    folder.mkdir()
    for seed, scenario in enumerate(["w10", "null", "w10"]):
        gene = simulate(scenario, taxa=5, codons=40, tree_length=4, seed=seed)
        (folder / f"g{seed}.fasta").write_text(gene.fasta)
        (folder / f"g{seed}.nwk").write_text(gene.newick)
        (folder / f"g{seed}.truth.tsv").write_text(gene.truth)
    return folder


@pytest.fixture
def in_process(monkeypatch):
    """Run batches in a thread, for tests that are not about workers."""
    from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

    class Threads(ThreadPoolExecutor):
        death = BrokenExecutor

        def slots(self):
            return 1

    monkeypatch.setattr("fdr_plugin.scanning.run.open_executor", lambda *_: Threads(1))
