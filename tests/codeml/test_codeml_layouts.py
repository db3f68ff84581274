"""The ways in which people lay out their runs, and many runs at once."""

import gzip
import re
import shutil

import pytest
from fdr_adapters.codeml import files, nulls, runs


def answer(evidence):
    return evidence.sites.tolist(), evidence.values.tolist(), evidence.lrt


def count_calls(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: calls.append(args) or function(*args))
    return calls


@pytest.mark.parametrize("pair", [("m8", "m7"), ("branch-site", "branch-site-null")])
@pytest.mark.parametrize(
    "save",
    [
        lambda data: data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        gzip.compress,
    ],
)
def test_renamed_and_resaved_files_give_the_same_result(run_copy, read, pair, save):
    folders = [run_copy(pair[0], to="gene/alt"), run_copy(pair[1], to="gene/null")]
    (expected,) = read(*folders)
    assert expected.complete and expected.lrt
    for folder in folders:
        (folder / "rst").rename(folder / "sites.txt")
        (folder / "mlc").rename(folder / "result.txt")
        for file in folder.iterdir():
            file.write_bytes(save(file.read_bytes()))
    for name in ("", "result.txt", "sites.txt"):
        (found,) = read(*(folder / name for folder in folders))
        assert answer(found) == answer(expected)


def test_a_null_beside_the_fit_comes_before_a_distant_one(run_copy, read, edit):
    folders = [run_copy(model, to=f"{start}/{model}") for start in "ab" for model in ("m7", "m8")]
    edit(folders[2] / "mlc", "):   -3", "):   -4")
    first, second = read(*folders)
    assert first.lrt.null_lnL - second.lrt.null_lnL == pytest.approx(100)


@pytest.mark.parametrize(("fit", "null"), [("m8", "m8a"), ("branch-site", "branch-site-null")])
def test_omega_held_below_one_is_no_null(run_copy, read, edit, fit, null):
    null = run_copy(null, without=["rst"])
    edit(null / "mlc", "omega = 1.000 fixed", "omega = 0.500 fixed")
    edit(null / "mlc", "  1.00000\n", "  0.50000\n")
    assert read(run_copy(fit), null)[0].lrt is None


def test_ndata_set_later_does_not_spoil_a_run_of_one_data_set(run_copy, read, edit):
    folder = run_copy("example")
    edit(folder / "codeml.ctl", "noisy = 0", "ndata = 5")
    assert read(folder)[0].complete


@pytest.mark.parametrize("layout", ["{gene}/{model}", "{model}/{gene}"])
def test_nulls_are_found_in_linear_time(run_copy, read, monkeypatch, layout):
    calls = count_calls(monkeypatch, nulls, "_why_not_nested")
    folders = [
        run_copy(model, to=layout.format(gene=gene, model=model))
        for gene in range(20)
        for model in ("m7", "m8")
    ]
    assert [evidence.lrt.null_model for evidence in read(*folders)] == ["M7"] * 20
    assert len(calls) == 20


@pytest.mark.parametrize("pattern", ["", "*.mlc", "gene*"])
def test_one_folder_of_many_runs_takes_linear_time(run_copy, read, monkeypatch, pattern):
    folder = run_copy("m8")
    lnL = f"{read(folder)[0].lnL:.6f}"
    for name in ("mlc", "rst"):
        text = (folder / name).read_text()
        (folder / name).unlink()
        for gene in range(10, 40):
            (folder / f"gene{gene}.{name}").write_text(text.replace(lnL, f"{lnL[:-2]}{gene}"))
    pairings = count_calls(monkeypatch, runs, "belong_together")
    listings = count_calls(monkeypatch, files.os, "scandir")
    found = read(*(sorted(folder.glob(pattern)) if pattern else [folder]))
    assert [evidence.complete for evidence in found] == [True] * 30
    assert len(pairings) == 30
    assert len(listings) <= 2  # One may be the glob's.


def test_a_list_that_ends_an_old_file_is_a_lower_bound(real, cli, tmp_path):
    main = real / "codeml" / "v3.15-branchsite-B" / "mlc"
    run = cli("select", main)
    assert run.code == 0
    assert "lower bound" in run.out + run.err
    cut = shutil.copyfile(main, tmp_path / "mlc")
    cut.write_text(main.read_text()[:-4])
    assert cli("select", cut).code == 2


def test_a_null_run_alone_fits_a_run_of_several_models(real, read, tmp_path):
    """In a run of several models, the first one's heading follows the distance matrix."""
    batch = (real / "codeml" / "v4.10.6-batch-fmutsel" / "mlc").read_text()
    header, *fits = re.split(r"(?=NSsites Model +\d+:)", batch)
    for name, number in (("null", 1), ("alt", 2)):
        fit = next(fit for fit in fits if re.match(rf"NSsites Model +{number}:", fit))
        (tmp_path / name).write_text(header + fit)
    assert read(tmp_path)[0].lrt.null_model == "M1a"
