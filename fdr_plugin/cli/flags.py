"""Groups of flags that commands share. Each fills the Options field of its name."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from .. import registry
from ..hookspecs import Writer
from ..options import CHOICES, Options
from ..selection.method import Method

INPUT = click.Path(readable=False, allow_dash=True)


def _flag(name: str, help: str, **settings: Any) -> click.Option:
    """A flag with the default and the choices of its field. Options checks the value."""
    field = name.removeprefix("--").replace("-", "_")
    default = getattr(Options, field)
    if field in CHOICES:
        settings["type"] = click.Choice(CHOICES[field], case_sensitive=False)
    if isinstance(default, bool):
        settings["is_flag"] = True
    elif default:
        settings |= {"default": default, "show_default": True}
    return click.Option([name], help=help, **settings)


def _complete(offers: Callable[[], Iterable[Method | Writer]]) -> Callable[..., list[str]]:
    return lambda _context, _flag, typed: [o.name for o in offers() if o.name.startswith(typed)]


SELECTION = [
    _flag("--alpha", "The false discovery rate to hold."),
    _flag(
        "--method",
        "For posteriors: dp (default), bootstrap, threshold. For p-values: bh (default), by, "
        "storey, holm, bonferroni, kfwer.",
        metavar="NAME",
        shell_complete=_complete(registry.methods),
    ),
    _flag("--posterior", "Which posterior to use; 'reported' is the file's own column."),
    _flag(
        "--model",
        "M2a, M8, M3, bsA or episodic: the fit to keep, or the model to fit. Commas join several.",
        metavar="NAME",
    ),
    _flag("--null", "The null to test M8 against: M7 or M8a.", metavar="NAME"),
    _flag("--sites", "Test only these alignment columns, as in 10-50,77.", metavar="RANGES"),
    _flag("--threshold", "The cut of --method threshold.  [default: 1 - alpha]", type=float),
    _flag("--k", "The false sites that --method kfwer tolerates.  [default: 1]", type=int),
]
DATA = [
    _flag("--alignment", "The alignment that was analysed; adds gaps and amino acids.", type=INPUT),
    _flag("--tree", "The tree, in Newick or NEXUS; or GARD's result.", type=INPUT),
    _flag("--mask", "Whether to mask damaged stretches, foreign sequences and stray stops."),
    _flag("--keep-tree", "Hold the tree's topology, even where the gene rejects it."),
    _flag("--names", "A table that gives each sequence's tip in the tree.", type=INPUT),
    _flag("--code", "The genetic code, by NCBI's number or name, or HyPhy's name.", metavar="CODE"),
    _flag(
        "--foreground",
        "The foreground of a branch-site model: a tip, a+b for the branch that leads to their "
        "clade, or clade:a+b for that and every branch in it. Repeat the flag or use commas.",
        multiple=True,
        metavar="TIPS",
        callback=lambda _context, _flag, given: tuple(
            tip.strip() for tips in given for tip in tips.split(",") if tip.strip()
        ),
    ),
]
RESIDUES = [
    _flag("--reference", "Number the residues by this sequence of the alignment.", metavar="NAME"),
    _flag("--offset", "Add this to the residue numbers, as in -19.", type=int, default=0),
]
TABLES = [
    _flag("--column", "The table's column of posteriors or p-values.", metavar="NAME"),
    _flag("--site-column", "The table's column of site numbers.", metavar="NAME"),
    _flag("--gene-column", "The table's column that tells its genes apart.", metavar="NAME"),
    _flag("--kind", "What the column of values holds."),
    _flag("--one-sided", "The table's p-values test for positive selection alone."),
    _flag("--tests", "The number of sites tested, if a table lists only the hits.", type=int),
]
FITTING = [
    _flag(
        "--codon-freq", "codeml's CodonFreq, by number or name.  [default: F3x4]", metavar="NAME"
    ),
    _flag("--fix-kappa", "Hold kappa at this value.", type=float),
    _flag("--fix-lengths", "Hold the tree's branch lengths."),
]
BOOTSTRAP = [
    _flag("--replicates", "Bootstrap replicates."),
    _flag("--bootstrap-rule", "One threshold for all replicates, or the mean of their own."),
    _flag("--seed", "The seed of the random numbers."),
    _flag("--refit", "Estimate the model again on every replicate."),
    _flag("--statistic", "What the bootstrap ranks sites by."),
    _flag("--jobs", "Worker processes."),
]
OUTPUT = [
    click.Option(
        ["--format"],
        help="text, tsv, json, branches, nhx, hyphy, chimerax, pymol, jalview or jalview-dna.  "
        "[default: by the ending of --output, else text]",
        metavar="NAME",
        shell_complete=_complete(registry.writers),
    ),
    click.Option(
        ["--output", "-o"],
        help="Write to this file instead of standard output.",
        type=click.Path(readable=False, allow_dash=True, path_type=Path),
    ),
]
REPORT = click.Option(
    ["--report"],
    help="Also write a self-contained HTML report.",
    metavar="FILE.html",
    type=click.Path(readable=False, path_type=Path),
)
FIGURES = [
    REPORT,
    click.Option(
        ["--plot"],
        help="Also write a figure: PNG, SVG or PDF, by the file's ending.",
        metavar="FILE",
        type=click.Path(readable=False, path_type=Path),
    ),
]
