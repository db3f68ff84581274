"""Results that several tests of the report share."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from fdr_plugin import select

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
RUNS = EXAMPLES.parent / "tests/codeml/runs"
FEL, FUBAR = (EXAMPLES / "hyphy" / f"gene.fasta.{end}" for end in ("FEL.json", "FUBAR.json.gz"))
AWKWARD_NAMES = ["</script><script>alert(1)</script>", "<!--<script>", "=1+1", "a\"b'c; {{ 1 }}&#"]


@cache
def example(**options):
    """The example run, whose residue numbers are not its site numbers."""
    return select(EXAMPLES / "codeml", reference="alder", offset=-19, **options)


def evidence_of(values, **fields):
    return replace(select(values)[0].evidence, **fields)


def long_gene(n_sites):
    values = np.random.default_rng(1).beta(0.2, 2, n_sites)
    values[::20] = np.linspace(0.6, 1, len(values[::20]))
    return values


def two_fits():
    """Of one gene. Each lists 7 sites, and they share 5."""
    lists = {"M2a": [1.0] * 7 + [0.0] * 3, "M8": [0.0] * 2 + [1.0] * 7 + [0.0]}
    return select([evidence_of(values, gene="g", model=name) for name, values in lists.items()])


def page_of(results):
    return results.render("report")
