"""Past each limit comes a refusal that names it, without the memory that the input would take."""

import gzip
import io
import re
import resource
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from fdr_plugin import select, simulate
from fdr_plugin.core import memory
from fdr_plugin.io import table_limits, workbook
from fdr_plugin.phylo import newick

MEMORY_CAP = 2**30


def fasta(sequences, codons):
    return "".join(f">s{row}\n{'ATG' * codons}\n" for row in range(sequences))


def under_cap(command, text, *flags):
    return subprocess.run(
        [sys.executable, "-m", "fdr_plugin", command, "-", *flags],
        input=gzip.compress(text.encode(), 1),
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )


def nested_result():
    return select([0.9]).render("json").replace('"details": {}', '"details": ' + "[" * 10**6)


PAST_A_LIMIT = {
    "sequences": ("fit", lambda: ">s\n" * 5_000_000, "limit is 20,000"),
    "codons": ("fit", lambda: fasta(2, 200_001), "limit is 200,000"),
    "both": ("fit", lambda: fasta(1001, 10_000), "10,000,000 codons in all"),
    "lines": ("fit", lambda: ">s\n" + "A\n" * 10_000_000, "10,000,000 lines"),
    "rows": ("select", lambda: "site,PP\n" + "1,1\n" * 12_000_000, "12,000,000 rows"),
    "cells": ("select", lambda: "site,PP" + ",x" * 9999 + "\n1,1" * 20_000, "150,000,000 cells"),
    "nesting": ("select", nested_result, "Stack overflow"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_refused_under_a_cap_on_memory(limit):
    command, make, cause = PAST_A_LIMIT[limit]
    run = under_cap(command, make())
    assert run.returncode == 2, run.stderr
    assert re.search(cause, run.stderr.decode())


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_a_fit_that_would_not_go_in_memory_is_refused_first(tmp_path):
    gene = simulate(taxa=5000, codons=10, tree_length=50)
    (tmp_path / "tree.nwk").write_text(gene.newick)
    run = under_cap("fit", gene.fasta, "--tree", tmp_path / "tree.nwk")
    assert run.returncode == 2, run.stderr
    assert re.search(r"5,000 sequences .* the limit here is 1.1 GB", run.stderr.decode())


@pytest.mark.parametrize(
    ("own", "limits"),
    [
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": "1000"}),
        ("5:cpu:/x\n4:memory:/job", {"memory/job/memory.limit_in_bytes": "1000"}),
    ],
)
def test_a_jobs_memory_limit_counts(tmp_path, monkeypatch, own, limits):
    for name, text in {"own": own, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own")
    assert memory.memory_limit() == 1000


def test_a_workbook_is_measured_unpacked(cli, monkeypatch):
    stream = io.BytesIO()
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 10_000)
    monkeypatch.setattr(workbook, "MAX_BYTES", 9_999)
    assert "unpacks to more than" in cli("select", "-", stdin=stream.getvalue()).err


def test_a_workbooks_rows_are_counted(cli, monkeypatch):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A101"] = 1
    book.save(stream)
    monkeypatch.setattr(table_limits, "MAX_ROWS", 100)
    assert "more than 100 rows" in cli("select", "-", stdin=stream.getvalue()).err


@pytest.mark.parametrize("tree", ["(" * 101, "(s0,s1);\n" * 40])
def test_nodes_are_counted_over_a_whole_file(cli, monkeypatch, tree):
    monkeypatch.setattr(newick, "MAX_TREE_NODES", 100)
    run = cli("fit", "-", "--tree", tree, stdin=fasta(2, 1))
    assert run.code == 2
    assert "more tree nodes than the limit" in run.err


@pytest.mark.parametrize("length", ["1e300", "1e-300", "0"])
def test_a_simulated_trees_length_has_limits(cli, tmp_path, length):
    run = cli("simulate", "--out", tmp_path / "gene", "--tree-length", length)
    assert (run.code, "from 1e-06 to 10,000" in run.err) == (2, True)


def test_replicates_have_a_limit(cli):
    run = cli("select", "-", "--method", "bootstrap", "--replicates", 10**9, stdin="site,PP\n1,1")
    assert (run.code, "at most 10,000" in run.err) == (2, True)


def test_a_simulation_has_the_limits_of_a_fit(cli, tmp_path):
    run = cli("simulate", "--out", str(tmp_path / "gene"), "--codons", "1000000000")
    assert run.code == 2
    assert "limit is 200,000" in run.err
