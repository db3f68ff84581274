"""A saved fit that was edited or cut off gives a result or a refusal, never a traceback."""

import json
import random

import pytest

from fdr_plugin import fit, select
from fdr_plugin.errors import InputError
from fdr_plugin.simulation.genes import simulate


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    gene = simulate("w10", taxa=4, codons=20, tree_length=3)
    path = tmp_path_factory.mktemp("saved") / "gene.fasta"
    path.write_text(gene.fasta)
    return fit(path, tree=gene.newick, reference="t1").render("json")


def places(node):
    """Each container with one of its keys; of a list, only the first."""
    keys = list(node) if isinstance(node, dict) else [0] if node and isinstance(node, list) else []
    for key in keys:
        yield node, key
        yield from places(node[key])


def test_any_field_may_be_altered(saved, tmp_path):
    rng, path, refused = random.Random(1), tmp_path / "saved.json", 0
    for _ in range(300):
        document = json.loads(saved)
        node, key = rng.choice(list(places(document["results"])))
        node[key] = rng.choice([None, "x", -1, 0.5, 10**6, [], {}])
        if rng.random() < 0.15:
            del node[key]
        path.write_text(json.dumps(document))
        options = rng.choice([{}, {"posterior": "neb"}, {"reference": "t2"}])
        try:
            assert "sites" in select(path, **options).render("text")
        except InputError:
            refused += 1
    assert 0 < refused < 300


@pytest.mark.parametrize(("field", "value"), [("site", 1.5), ("site", 0), ("source_site", 2)])
def test_a_site_number_is_never_bent(cli, saved, field, value):
    document = json.loads(saved)
    document["results"][0]["sites"][0][field] = value
    assert "has been altered" in cli("select", "-", stdin=json.dumps(document)).err


def test_whole_numbers_may_have_gained_a_point(cli, saved):
    again = json.dumps(json.loads(saved, parse_int=float))
    tables = [cli("select", "-", "--format", "tsv", stdin=text).out for text in (saved, again)]
    assert tables[0] == tables[1] != ""


def test_a_cut_file_is_refused(cli, saved):
    for end in range(0, len(saved) - 2, len(saved) // 50):
        assert cli("select", "-", stdin=saved[:end]).code == 2
