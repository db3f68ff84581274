from pathlib import Path
from typing import Any

import click

from ...comparing.result import comparison_format
from ...comparing.run import compare
from ...options import Options
from ...output.text import printable
from ...results import format_by_ending
from .. import flags
from ..deliver import check_files, only_given, write_stdout

_SHARED = [
    *flags.SELECTION,
    *flags.DATA,
    *flags.RESIDUES,
    *flags.TABLES,
    *flags.OUTPUT,
    *flags.FIGURES,
]


@click.command(
    "compare", params=[f for f in _SHARED if f.name not in ("model", "format", "report")]
)
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=flags.INPUT)
@click.option(
    "--format",
    metavar="NAME",
    help="text, tsv or json.  [default: by the ending of --output, else text]",
)
def command(
    inputs: tuple[str, ...],
    format: str | None,
    output: Path | None,
    plot: Path | None,
    **values: Any,
) -> None:
    """Set several results on one gene side by side.

    INPUT is anything that `select` takes. The table has one row a site, with each method's value,
    q-value and call. An option applies to the inputs that can take it.
    """
    asked = only_given(values)
    output = None if output == Path("-") else output
    format = comparison_format(format or format_by_ending(output))
    files = check_files(output, format, None, plot, inputs, Options(**asked))
    comparison = compare(list(inputs), **asked)
    for path, kind in files:
        comparison.check_destination(path, kind)
    if plot is not None:
        comparison.plot(plot)
    if output is None:
        write_stdout(comparison.render(format))
    else:
        comparison.write(output, format=format)
    # The text view ends with the first note.
    for note in comparison.notes[1 if format == "text" else 0 :]:
        click.echo(printable(f"note: {note}"), err=True)
