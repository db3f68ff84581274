import json
import os
import signal

import psutil
import pytest

from tests.waiting import until


def tables(out):
    return [(out / name).read_bytes() for name in ("sites.tsv", "genes.tsv")]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_scan_leaves_no_worker_and_resumes(scripted, tmp_path, cli):
    scripted.add("pass", "pass", "slow", "slow", "wait", "pass")
    out = tmp_path / "out"
    running = scripted.start(out, "--jobs", 1)
    worker = psutil.Process(scripted.reader_of("g04"))
    (tmp_path / "other.csv").write_text("site,PP\n1,0.9\n")
    second = cli("scan", tmp_path / "other.csv", "--out", out)
    assert second.code == 2 and "another scan" in second.err

    children = psutil.Process(running.pid).children(recursive=True)
    assert worker in children
    running.kill()
    until(lambda: all(map(has_ended, children)))
    assert not (out / "sites.tsv").exists()

    scripted.release()
    earlier = len(scripted.readings())
    scripted.finish(scripted.start(out, "--jobs", 1))
    again = {gene for gene, _ in scripted.readings()[earlier:]}
    assert {"g04", "g05"} <= again <= {"g03", "g04", "g05"}
    scripted.finish(scripted.start(tmp_path / "whole", "--jobs", 2))
    assert tables(out) == tables(tmp_path / "whole")


def test_a_gene_that_kills_its_worker_fails_alone(scripted, tmp_path, table):
    scripted.add("pass", "die", "raise", *["pass"] * 9)
    scripted.finish(scripted.start(tmp_path / "out", "--jobs", 2))
    genes = table(tmp_path / "out" / "genes.tsv")
    assert [gene["status"] for gene in genes] == ["ok", "failed", "failed", *["ok"] * 9]
    assert "worker died" in genes[1]["reason"]
    assert "ZeroDivisionError: no luck" in genes[2]["reason"]


def test_dask_survives_a_killed_worker(scripted, tmp_path):
    distributed = pytest.importorskip("distributed")
    # Without Dask's own retries, the scan must clear the genes that were on the dead worker.
    scripted.env["DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES"] = "0"
    scripted.env["DASK_TEMPORARY_DIRECTORY"] = str(tmp_path)
    scripted.add("pass", "wait", *["pass"] * 6)
    found = tmp_path / "scheduler.json"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    scripted.python("-m", "dask", "scheduler", *local, "--port", 0, "--scheduler-file", found)
    until(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
    address = json.loads(found.read_text())["address"]
    workers = [
        scripted.python("-m", "dask", "worker", address, *local, "--nthreads", 1, "--no-nanny").pid
        for _ in range(2)
    ]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=90)

    running = scripted.start(tmp_path / "dask", "--scheduler", address)
    victim = scripted.reader_of("g01")
    assert victim in workers
    os.kill(victim, signal.SIGKILL)
    scripted.release()
    scripted.finish(running)
    assert {pid for _, pid in scripted.readings()} == set(workers)
    scripted.finish(scripted.start(tmp_path / "local", "--jobs", 1))
    assert tables(tmp_path / "dask") == tables(tmp_path / "local")
