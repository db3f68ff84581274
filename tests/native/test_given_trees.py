"""GARD's partitions, and genes that come without a tree."""

import json
import shutil
from pathlib import Path

import pytest

import fdr_plugin
from fdr_plugin import InputError
from fdr_plugin.phylo.partitions import load_partitions
from fdr_plugin.screen.unrooted import splits
from tests.screen.screened import same_splits
from tests.verification import dna

GARD = Path(__file__).with_name("gard")
FASTA, NEXUS, JSON = (GARD / f"gene.fasta{end}" for end in ("", ".best-gard", ".GARD.json"))


def lasts(given, n_codons=300):
    return [partition.last for partition in load_partitions(given, n_codons)]


def nexus(*ranges):
    sets = "".join(f"CHARSET s{n} = {each};" for n, each in enumerate(ranges))
    trees = "".join(f"TREE t{n} = (a,b,(c,d{n}));" for n in range(len(ranges)))
    return f"#NEXUS\nBEGIN ASSUMPTIONS;{sets}END;BEGIN TREES;{trees}END;"


def test_both_of_gards_files_give_the_same_partitions():
    assert lasts(NEXUS) == lasts(JSON) == [99, 208, 300]


@pytest.mark.parametrize(
    ("ranges", "expected"),
    [
        (("1-13", "14-30"), [4, 10]),
        (("1-14", "15-30"), [5, 10]),
        (("1-12", "13-13", "14-30"), [4, 10]),
        (("13-30", "1-12"), [4, 10]),
        (("1-4", "5-10"), [4, 10]),
    ],
)
def test_a_cut_codon_goes_with_two_of_its_bases(ranges, expected):
    assert lasts(nexus(*ranges), 10) == expected


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        (("1-12", "13-33"), "cover 33 sites, but the alignment has 30"),
        (("1-12", "16-30"), "2 different trees"),
        (("1-30\\3", "2-30\\3"), "2 different trees"),
    ],
)
def test_partitions_must_cover_the_alignment(ranges, cause):
    with pytest.raises(InputError, match=cause):
        lasts(nexus(*ranges), 10)


@pytest.mark.parametrize(
    ("ranges", "tried", "expected"),
    [
        ([["1", "40"]], [5, 8], [40]),
        ([[1, 20], [21, 40]], [5, 20, 101], [7, 40]),
        ([[1, 20], [21, 40]], [5, 20, 33], [21, 40]),
    ],
    ids=["no breakpoint", "codons", "protein"],
)
def test_the_json_of_other_runs(tmp_path, ranges, tried, expected):
    document = {
        "breakpointData": {n: {"bps": [each], "tree": "(a,b,c)"} for n, each in enumerate(ranges)},
        "input": {"number of sites": 40},
        "siteBreakPointSupport": dict.fromkeys(tried, 0.1),
    }
    (path := tmp_path / "gard.json").write_text(json.dumps(document, indent=1))
    assert lasts(path, 40) == expected


def test_a_json_that_was_cut_off_is_refused(tmp_path):
    (path := tmp_path / "gard.json").write_text(JSON.read_text()[:2000])
    with pytest.raises(InputError, match="not laid out as GARD writes"):
        lasts(path)


@pytest.mark.parametrize(
    ("given", "tree"), [(NEXUS, None), (JSON, None), (FASTA, NEXUS), (FASTA, JSON)]
)
def test_every_way_to_give_partitions(given, tree):
    (result,) = fdr_plugin.fit(given, tree=tree)
    assert result.evidence.gene == "gene"
    assert result.evidence.sites.tolist() == list(range(1, 301))
    segments = result.evidence.reading.data.segments
    assert [len(each.columns) for each in segments] == [99, 109, 92]
    assert len({frozenset(splits(each.topology)) for each in segments}) == 3


def test_a_saved_fit_keeps_its_partitions(cli, tmp_path):
    assert cli("fit", NEXUS, "--output", tmp_path / "fit.json").code == 0
    (result,) = fdr_plugin.select(tmp_path / "fit.json")
    assert [each.columns[-1] + 1 for each in result.evidence.reading.data.segments] == lasts(NEXUS)


def test_a_scan_fits_the_folder_that_gard_ran_in(cli, tmp_path):
    folder = shutil.copytree(GARD, tmp_path / "genes", ignore=shutil.ignore_patterns("*.nwk"))
    assert cli("scan", folder, "--out", tmp_path / "out").code == 0
    assert "Each of 3 partitions" in (tmp_path / "out" / "genes.tsv").read_text()


def test_what_cannot_use_partitions_says_so(cli, tmp_path):
    assert "take one tree" in cli("fit", NEXUS, "--posterior", "beb").err
    assert "Give it to `fit`" in cli("select", JSON).err
    assert "--alignment" in cli("fit", shutil.copy(JSON, tmp_path)).err


def test_a_missing_tree_is_built_whatever_the_order(tmp_path):
    newick = "((a:.1,'b (1)':.1):.2,(0:.1,d:.1):.2,(e:.1,f#1:.1):.2);"
    gene = dna.simulate("test", tree=newick, codons=200)
    found = []
    for names in sorted(gene.sequences), sorted(gene.sequences, reverse=True):
        path = tmp_path / "gene.fasta"
        path.write_text("".join(f">{n.replace(' ', '_')}\n{gene.sequences[n]}\n" for n in names))
        found += fdr_plugin.fit(path, posterior="neb")
        data = found[-1].evidence.reading.data
        assert same_splits(data.topology, "((a,'b_(1)'),(0,d),(e,'f#1'));", data.codons)
    assert found[0].evidence.lnL == pytest.approx(found[1].evidence.lnL, abs=0.01)
    assert "built by parsimony" in " ".join(found[0].notes)


@pytest.mark.parametrize("rows", [["ATG", "ATC"], ["ATG"] * 4, ["ATG", "ATC", "---", "ATT", "ATG"]])
def test_sequences_that_tell_no_tree_still_fit(tmp_path, rows):
    (path := tmp_path / "gene.fasta").write_text(
        "".join(f">s{n}\n{r}\n" for n, r in enumerate(rows))
    )
    assert len(fdr_plugin.fit(path)[0].evidence.values) == 1
