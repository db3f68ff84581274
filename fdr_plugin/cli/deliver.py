"""What `select` and `fit` share: run the API, then send results and notes where they belong."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from .. import api
from ..core import registry
from ..core.options import Options
from ..core.results import Results, format_by_ending
from ..errors import InputError
from ..hookspecs import Writer
from ..io.files import check_destination
from ..output.figures.formats import figure_format
from ..output.text import printable

_MOST_NOTES = 20


def run_and_deliver(
    inputs: Sequence[str],
    *,
    format: str | None,
    output: Path | None,
    report: Path | None,
    plot: Path | None,
    **fields: Any,
) -> None:
    options = Options(**fields)
    if output == Path("-"):
        output = None
    # Find a slip in the output options now, not after a long fit.
    _check_format(registry.writer_named(format or format_by_ending(output)), options)
    if plot is not None:
        figure_format(plot)
    paths = [path for path in (output, report, plot) if path is not None]
    _check_destinations(paths, [*inputs, options.alignment, options.tree])
    results = api.run(list(inputs), options)
    for path in paths:  # Only now is it known which files the inputs led to.
        results.check_destination(path)
    if output is not None:
        results.write(output, format=format)
    try:
        if output is None:
            write_stdout(results.render(format or "text"))
        _print_notes(results)
    except BrokenPipeError:
        _write_figures(results, report, plot)  # `| head` should not cost the files.
        raise
    _write_figures(results, report, plot)


def _write_figures(results: Results, report: Path | None, plot: Path | None) -> None:
    if report is not None:
        results.report(report)
    if plot is not None:
        results.plot(plot)


def _check_format(writer: Writer, options: Options) -> None:
    if options.refit_input and options.reference is None and writer.name in ("chimerax", "pymol"):
        raise InputError(f"--format {writer.name} needs residue numbers: add --reference NAME")
    if options.refit_input and writer.name == "hyphy":
        raise InputError("--format hyphy writes back a HyPhy result; for a fit, use --format json")


def _check_destinations(paths: Sequence[Path], inputs: Sequence[object]) -> None:
    for path in paths:
        check_destination(path, inputs)
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--output, --report and --plot each need a file of their own")


def write_stdout(text: str) -> None:
    """Write UTF-8 with bare newlines, whatever the locale and the platform."""
    if sys.stdout is None:
        raise BrokenPipeError
    unwritten = memoryview(text.encode(errors="backslashreplace"))
    while unwritten:  # Under PYTHONUNBUFFERED one write may take only a part.
        unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
    sys.stdout.buffer.flush()


def _print_notes(results: Results) -> None:
    concerned: dict[str, list[str]] = {}
    for selection in results:
        evidence = selection.evidence
        for note in dict.fromkeys(selection.notes):
            concerned.setdefault(note, []).append(f"{evidence.gene} {evidence.model or ''}".strip())
    for note, fits in list(concerned.items())[:_MOST_NOTES]:
        others = f" and {len(fits) - 1} more" if len(fits) > 1 else ""
        scope = "" if len(fits) == len(results) else f" ({fits[0]}{others})"
        click.echo(printable(f"note{scope}: {note}"), err=True)
    if len(concerned) > _MOST_NOTES:
        click.echo(f"note: --format json has {len(concerned) - _MOST_NOTES} more notes.", err=True)
