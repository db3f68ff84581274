import os
from pathlib import Path
from typing import Any

import click

from ...errors import InputError
from ...io.files import check_destination, write_together
from ...simulation.genes import simulate
from ...simulation.scenarios import SCENARIOS, Scenario, custom_scenario
from .. import flags


def _numbers(context: click.Context, flag: click.Parameter, text: str | None) -> list[float] | None:
    if text is None:
        return None
    return [click.FLOAT(part, flag, context) for part in text.replace(",", " ").split()]


@click.command("simulate")
@click.option(
    "--out",
    required=True,
    metavar="PREFIX",
    help="Write PREFIX.fasta, PREFIX.nwk and PREFIX.truth.tsv.",
)
@click.option("--scenario", type=click.Choice(list(SCENARIOS)), help="[default: w4]")
@click.option("--omegas", callback=_numbers, help="Your own classes instead, as in 0.1,1,4.")
@click.option("--shares", callback=_numbers, help="Their shares of sites, as in 0.6,0.3,0.1.")
@click.option("--rate-shape", type=float, help="Their gamma shape of rates.  [default: equal]")
@click.option("--codons", default=500, show_default=True)
@click.option("--taxa", default=30, show_default=True, help="Tips of the random tree.")
@click.option("--tree", type=flags.INPUT, help="Your own tree, with lengths per codon.")
@click.option("--tree-length", type=float, help="Scale the tree to this many changes per codon.")
@click.option("--kappa", default=1.0, show_default=True)
@click.option("--code", metavar="CODE", help="The NCBI genetic code, by number or name.")
@click.option("--base-frequencies", callback=_numbers, help="T,C,A,G; once or for each position.")
@click.option("--seed", default=1, show_default=True)
def command(
    out: str,
    scenario: str | None,
    omegas: list[float] | None,
    shares: list[float] | None,
    rate_shape: float | None,
    **given: Any,
) -> None:
    """Simulate an alignment, with its tree and each site's true class."""
    chosen: str | Scenario = scenario or "w4"
    if (omegas, shares, rate_shape) != (None, None, None):
        if scenario or not omegas or not shares:
            raise click.UsageError("give --omegas with --shares, and without --scenario")
        chosen = custom_scenario(omegas, shares, rate_shape)
    if out.rpartition(os.sep)[2] in ("", ".", ".."):
        raise click.UsageError(f"--out takes the start of file names, as in {Path(out, 'gene')}")
    paths = [Path(out + ending) for ending in (".fasta", ".nwk", ".truth.tsv")]
    for path in paths:
        check_destination(path, [given["tree"]])
    for path in paths:
        if path.exists() and not paths[-1].exists():  # Only a simulation has a table of the truth.
            raise InputError(f"{path}: is not from an earlier simulation; choose another --out")
    gene = simulate(chosen, **given)
    write_together(dict(zip(paths, (gene.fasta, gene.newick + "\n", gene.truth), strict=True)))
    click.echo(
        f"Wrote {', '.join(map(str, paths))}: {len(gene.data.names)} sequences, "
        f"{gene.data.n_sites} codons, {gene.positive.sum()} under positive selection.",
        err=True,
    )
