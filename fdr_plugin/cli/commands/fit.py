from pathlib import Path
from typing import Any

import click

from .. import flags
from ..deliver import run_and_deliver


@click.command(
    "fit",
    params=[
        *flags.SELECTION,
        *flags.DATA,
        *flags.RESIDUES,
        *flags.FITTING,
        *flags.BOOTSTRAP,
        *flags.OUTPUT,
        *flags.FIGURES,
    ],
)
@click.option(
    "--cleaned",
    help="Also write the alignment as analysed, in FASTA.",
    metavar="FILE",
    type=click.Path(readable=False, path_type=Path),
)
@click.argument("source", metavar="INPUT", type=flags.INPUT)
def command(source: str, **given: Any) -> None:
    """Fit a codon model, and select sites.

    INPUT is a codon alignment, or a codeml folder whose data are to be fitted again.
    """
    run_and_deliver([source], to_fit=True, **given)
