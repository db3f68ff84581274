import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fdr_plugin import Scan

EXAMPLE = Path(__file__).parents[2] / "examples" / "snakemake"


def test_the_example_pipeline_runs(tmp_path, codeml, hyphy, table):
    if not os.environ.get("FDR_REQUIRE_PEERS"):
        pytest.importorskip("snakemake")
    work = tmp_path / "pipeline"
    shutil.copytree(EXAMPLE, work, ignore=shutil.ignore_patterns("results", ".snakemake"))
    with (work / "codeml.ctl").open("a") as control:
        control.write("fix_blength = 3\n")  # Scaling the given tree takes a third of the time.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--scheduler", "greedy"]
    run = subprocess.run(
        [*command, "--config", f"hyphy={hyphy}", f"codeml={codeml}"],
        cwd=work,
        env=os.environ | {"PATH": path, "XDG_CACHE_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr

    truth = table(work / "genes" / "selected.truth.tsv")
    true = {("selected", row["site"]) for row in truth if row["positive"] == "true"}
    for program in ("fubar", "codeml"):
        result = Scan.open(work / "results" / f"scan-{program}")
        assert result.rule == "shared-prior"
        assert result.genes["gene"] == ["neutral", "selected"]
        assert result.genes["q_value"][0] > result.genes["q_value"][1]
        sites = table(result.folder / "sites.tsv")
        assert [int(row["site"]) for row in sites] == list(range(1, 41)) * 2
        best = min(sites, key=lambda row: float(row["q_value"]))
        assert (best["gene"], best["site"]) in true
