"""No output option replaces an input, by whatever name it is reached."""

import os
import shutil
from pathlib import Path

import pytest

TABLE = "site,PP\n1,0.99\n2,0.1\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("genes").mkdir()
    Path("genes/a.csv").write_text(TABLE)
    Path("tree.nwk").write_text("(a:1,b:1);")
    Path("manifest.tsv").write_text("gene\tresult\na\tgenes/a.csv\n")
    yield
    assert Path("genes/a.csv").read_text() == TABLE
    assert Path("tree.nwk").read_text() == "(a:1,b:1);"


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("arguments", "name", "target"),
    [
        ("select genes/a.csv --output x.tsv", "x.tsv", "genes/a.csv"),
        ("select genes --report x.html", "x.html", "genes/a.csv"),
        ("select genes/a.csv --output first.tsv --plot x.png", "x.png", "genes/a.csv"),
        ("fit genes/a.csv --tree tree.nwk --output x.tsv", "x.tsv", "tree.nwk"),
        ("simulate --tree tree.nwk --out x", "x.truth.tsv", "tree.nwk"),
        ("scan manifest.tsv --out study --report x", "x", "genes/a.csv"),
        ("scan genes --out . --report x", "x", "genes/a.csv"),
        ("scan genes --out .", "sites.tsv", "genes/a.csv"),
    ],
)
def test_through_a_link(cli, link, arguments, name, target):
    link(target, name)
    run = cli(*arguments.split())
    assert run.code == 2
    assert f"{name}: is " in run.err
    assert not Path("first.tsv").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("scan genes --out genes --report genes/a.csv", "part of the input"),
        ("scan genes --out study --report study/sites.tsv", "the scan's own files"),
        ("select genes --output x --report x", "a file of their own"),
        ("select genes --output loop", "leads nowhere"),
    ],
)
def test_other_unusable_destinations(cli, arguments, cause):
    Path("loop").symlink_to("loop")
    run = cli(*arguments.split())
    assert run.code == 2
    assert cause in run.err


def test_a_result_of_ours_is_kept_when_it_is_the_folders_table(cli):
    Path("saved").mkdir()
    assert cli("select", "genes/a.csv", "--output", "saved/sites.tsv").code == 0
    run = cli("select", "saved", "--alpha", "0.9", "--output", "saved/sites.tsv")
    assert run.code == 2
    assert "part of the input" in run.err


@pytest.mark.parametrize("name", ["notes.tsv", "notes.json", "notes.txt"])
def test_in_a_run_only_an_earlier_result_is_replaced(cli, name):
    shutil.copytree(Path(__file__).parents[2] / "examples" / "codeml", "run")
    command = ("select", "run", "--posterior", "beb", "--output", path := Path("run", name))
    path.write_text("my own notes")
    assert (cli(*command).code, path.read_text()) == (2, "my own notes")
    path.unlink()
    assert cli(*command).code == cli(*command, "--alpha", "0.2").code == 0


def test_a_manifest_under_the_name_of_a_scans_table(cli):
    assert cli("scan", "genes", "--out", ".", "--jobs", "1").code == 0
    Path("manifest.tsv").replace("genes.tsv")
    run = cli("scan", "genes.tsv", "--out", ".")
    assert run.code == 2
    assert Path("genes.tsv").read_text().startswith("gene\tresult\n")
