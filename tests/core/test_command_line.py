import bz2
import errno
import gzip
import json
import lzma
import os
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from core_cases import evidence

from fdr_plugin import Options, api, select
from fdr_plugin.cli.commands import fit as fit_command, select as select_command
from fdr_plugin.io import source

COMMAND = [sys.executable, "-m", "fdr_plugin"]
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "codeml"


@pytest.fixture
def saved(tmp_path):
    select(evidence([0.99] * 5000)).write(tmp_path / "saved.json")
    return tmp_path / "saved.json"


def test_every_option_has_a_flag():
    flags = {p.name for module in (select_command, fit_command) for p in module.command.params}
    assert {field.name for field in fields(Options)} <= flags


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--alpha 5", "--alpha must be a number above 0 and below 1"),
        ("--alpha nan", "--alpha must be"),
        ("--alpha x", "--alpha"),
        ("--sites 9-3", "rising range"),
        ("--sites ,", "at least one"),
        ("--k 2", "add --method kfwer"),
        ("--refit", "add --method bootstrap"),
        ("--statistic likelihood-ratio", "add --method bootstrap"),
        ("--replicates 0", "from 1 up"),
        ("--method hb", "one of"),
        ("--format xml", "one of"),
        ("--output nowhere/x.tsv", "does not exist"),
    ],
)
def test_bad_options_give_status_2(cli, saved, arguments, cause):
    run = cli("select", saved, *arguments.split())
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (gzip.compress(b"x" * 99, mtime=0)[:-9], "cut short"),
        (b"\xfd7zXZ\0 damaged beyond repair", "damaged"),
    ],
)
def test_unreadable_input_is_named(cli, tmp_path, content, cause):
    path = tmp_path / "input"
    if content is not None:
        path.write_bytes(content)
    run = cli("select", path)
    assert run.code == 2
    assert f"{path}: " in run.err
    assert cause in run.err


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_standard_input_is_read_within_the_size_limit(cli, monkeypatch, compress):
    data = compress(select([0.99] * 50).render("json").encode())
    assert "50 sites: 1, 2" in cli("select", "-", stdin=data).out
    monkeypatch.setattr(source, "MAX_BYTES", 3000)
    assert "the limit for one input" in cli("select", "-", stdin=data).err


def test_output_never_replaces_an_input(cli, saved, tmp_path):
    before = saved.read_bytes()
    (tmp_path / "link").symlink_to(saved)
    assert cli("select", saved, "--output", saved).code == 2
    assert cli("select", saved, "--output", tmp_path / "link").code == 2
    assert saved.read_bytes() == before


def test_output_spares_a_run_but_may_replace_an_earlier_result(cli, tmp_path):
    run = shutil.copytree(EXAMPLE, tmp_path / "run")
    assert cli("select", run, "--output", run / "tree.nwk").code == 2
    assert cli("select", run / "mlc", "--output", run / "rst").code == 2
    for name in ("sites.txt", "sites.tsv", "sites.json"):
        for alpha in (0.05, 0.2):
            assert cli("select", run, "--alpha", alpha, "--output", run / name).code == 0
    assert json.loads((run / "sites.json").read_text())["results"][0]["alpha"] == 0.2


def test_full_disk_leaves_the_old_file_whole(cli, saved, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    old = tmp_path / "old.tsv"
    old.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    run = cli("select", saved, "--output", old)
    assert run.code == 1
    assert f"{old}: No space left" in run.err
    assert old.read_text() == "old"
    assert set(tmp_path.iterdir()) == {saved, old}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_standard_output_ends_cleanly(saved):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*COMMAND, "select", saved], stdout=full, stderr=subprocess.PIPE)
    assert run.returncode == 1
    assert run.stderr.endswith(b"No space left on device\n")


def test_closed_pipe_ends_cleanly(saved):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "select", saved, "--format", "json"], **pipes) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert b"Pipe" not in process.stderr.read()
    assert process.returncode == 141


def test_interrupt_ends_cleanly(cli, saved, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(api, "claims", interrupt)
    assert cli("select", saved).code == 130


def test_numpy_loads_after_the_thread_limit_and_select_stays_light():
    script = f"""
import os, sys
from fdr_plugin.cli import main
assert "numpy" not in sys.modules
assert main(["select", {str(EXAMPLE)!r}]) == 0
assert os.environ["OPENBLAS_NUM_THREADS"] == "1"
assert not {{"scipy", "ete3", "pandas", "xopen"}} & set(sys.modules)
"""
    bare = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    run = subprocess.run([sys.executable, "-c", script], env=bare, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_shell_completion_offers_registered_methods(cli, monkeypatch):
    monkeypatch.setenv("_FDR_PLUGIN_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "fdr-plugin select --method ho")
    monkeypatch.setenv("COMP_CWORD", "3")
    assert cli().out == "plain,holm\n"
