import logging
import os
from pathlib import Path
from typing import Any

import click

from ...errors import InputError
from ...io.files import check_report_destination
from ...output.scan_folder import GENES, OWN_FILES
from ...output.text import printable
from ...scanning.run import scan
from ...scanning.study import RULES
from .. import flags
from ..deliver import write_stdout

_SHARED = [
    *flags.SELECTION,
    *flags.DATA,
    *flags.RESIDUES,
    *flags.TABLES,
    *flags.FITTING,
    *flags.BOOTSTRAP,
    flags.REPORT,
]


@click.command("scan", params=[flag for flag in _SHARED if flag.name not in ("jobs", "alignment")])
@click.argument("genes", metavar="INPUT", type=flags.INPUT)
@click.option("--out", required=True, metavar="FOLDER", help="Where the tables and the store go.")
@click.option(
    "--rule",
    type=click.Choice(RULES, case_sensitive=False),
    default="auto",
    show_default=True,
    help="How to select over the study.",
)
@click.option("--fit", is_flag=True, help="Fit the alignments, even if results lie beside them.")
@click.option("--jobs", type=int, help="Worker processes.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
@click.option("--progress/--no-progress", default=None, help="[default: on a terminal]")
def command(genes: str, report: Path | None, **given: Any) -> None:
    """Select sites over many genes, with a study-wide error rate.

    INPUT is a folder or a manifest of alignments, codeml runs or HyPhy results. --tree gives one
    species tree, which is pruned to each gene. Run the command again to resume.
    """
    if given["scheduler"] is not None:
        # On losing its scheduler, Dask's client logs tracebacks ahead of our own message.
        logging.getLogger("distributed.client").disabled = True
    if report is not None:
        _check_report(report, Path(given["out"]), [genes, given["tree"], given["names"]])
    result = scan(genes, **given)
    if report is not None:
        result.report(report)
    write_stdout(result.summary())
    notes = list(result.notes)
    if noted := sum(note is not None for note in result.genes["notes"]):
        notes.append(f"{GENES} has notes on {noted} of the genes.")
    for note in notes:
        click.echo(printable(f"note: {note}"), err=True)


def _check_report(report: Path, out: Path, inputs: list[object]) -> None:
    is_in_out = os.path.realpath(report.parent) == os.path.realpath(out)
    if is_in_out and report.name in OWN_FILES:
        raise InputError(f"{report}: is one of the scan's own files; choose another name")
    if out.exists() or not is_in_out:  # The scan creates its folder.
        check_report_destination(report, inputs)
