"""Ctrl-C, closed pipes and full disks, in real processes."""

import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest

from fdr_plugin import select
from fdr_plugin.simulation.genes import simulate
from tests.waiting import until

COMMAND = [sys.executable, "-m", "fdr_plugin"]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /proc")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    select([0.99] * 500).write("saved.json")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def ignores_ctrl_c(process):
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        mask = next(line.split()[1] for line in status if line.startswith("SigIgn"))
    return int(mask, 16) >> (signal.SIGINT - 1) & 1


def has_ready_workers(parent):
    workers = [child for child in parent.children() if "LokyProcess" in " ".join(child.cmdline())]
    return workers and all(map(ignores_ctrl_c, workers))


@pytest.mark.parametrize(
    "arguments",
    [
        "fit genes/g.fasta --tree genes/g.nwk --output out.tsv --jobs 2 --refit",
        "scan genes --out study --refit",
    ],
)
def test_ctrl_c_ends_the_workers_too(folder, arguments):
    gene = simulate("w10", taxa=4, codons=30, tree_length=3)
    (folder / "genes").mkdir()
    (folder / "genes/g.fasta").write_text(gene.fasta)
    (folder / "genes/g.nwk").write_text(gene.newick)
    running = psutil.Popen(
        [*COMMAND, *arguments.split(), "--method", "bootstrap", "--replicates", "2000"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        until(lambda: has_ready_workers(running))
        os.killpg(running.pid, signal.SIGINT)  # A terminal signals the whole group.
        # The pipe closes only when every worker has gone.
        _, errors = running.communicate(timeout=90)
    finally:
        if running.poll() is None:
            running.kill()
    assert (running.returncode, errors.strip()) == (130, b"fdr-plugin: interrupted")
    assert not [*folder.rglob("*.tsv"), *folder.rglob("*.partial")]


@pytest.mark.parametrize(
    ("arguments", "old"),
    [
        ("select saved.json --output old.tsv", "old.tsv"),
        ("select saved.json --report old.html", "old.html"),
        # The alignment and the tree fit on the disk, and the table does not.
        ("simulate --out old --taxa 2 --codons 200", "old.fasta"),
    ],
)
def test_a_full_disk_changes_no_file(folder, arguments, old):
    for name in (old, "old.truth.tsv"):
        (folder / name).write_text("old")
    before = contents(folder)
    run = subprocess.run(
        [sys.executable, "-B", *COMMAND[1:], *arguments.split()],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert run.returncode == 1
    assert run.stderr.endswith(b"File too large\n")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("arguments", "status"), [("saved.json --report r.html", 141), ("missing.json", 2)]
)
def test_both_streams_into_a_closed_pipe(folder, arguments, status):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*COMMAND, "select", *arguments.split()], stdout=writer, stderr=writer)
    os.close(writer)
    assert run.returncode == status
    assert (folder / "r.html").exists() == ("--report" in arguments)


def test_closed_standard_input(folder):
    run = subprocess.run(
        [*COMMAND, "select", "-", "--output", "saved.json"],
        capture_output=True,
        preexec_fn=lambda: os.close(0),
    )
    assert run.returncode == 2
    assert b"stdin: is empty" in run.stderr
