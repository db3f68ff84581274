"""What `select` and `fit` share: run the API, then send results and notes where they belong."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from .. import api, registry
from ..errors import InputError
from ..io.files import check_destination
from ..options import Options
from ..output.figures.formats import figure_format
from ..output.text import printable
from ..pipeline.destinations import check_output
from ..results import Results, format_by_ending

_MOST_NOTES = 20


def run_and_deliver(
    inputs: Sequence[str],
    *,
    format: str | None,
    output: Path | None,
    report: Path | None,
    plot: Path | None,
    cleaned: Path | None = None,
    to_fit: bool = False,
    **values: Any,
) -> None:
    asked = only_given(values)
    options = Options(**asked)
    if output == Path("-"):
        output = None
    # Find a slip in the output options now, not after a long fit.
    format = registry.writer_named(format or format_by_ending(output)).name
    if to_fit:
        _check_format_of_fit(format, options)
    files = check_files(output, format, report, plot, inputs, options, cleaned)

    results = api.run(list(inputs), asked, to_fit=to_fit)
    for path, kind in files:  # Only now is it known which files the inputs led to.
        results.check_destination(path, kind)
    if cleaned is not None:
        results.write_cleaned(cleaned)
    if output is not None:
        results.write(output, format=format)
    try:
        if output is None:
            write_stdout(results.render(format))
        _print_notes(results)
    except BrokenPipeError:
        _write_figures(results, report, plot)  # `| head` should not cost the files.
        raise
    _write_figures(results, report, plot)


def only_given(values: dict[str, Any]) -> dict[str, Any]:
    """Without the flags that were left at their defaults."""
    origin_of = click.get_current_context().get_parameter_source
    return {name: v for name, v in values.items() if origin_of(name) != ParameterSource.DEFAULT}


def check_files(
    output: Path | None,
    format: str,
    report: Path | None,
    plot: Path | None,
    inputs: Sequence[str],
    options: Options,
    cleaned: Path | None = None,
) -> list[tuple[Path, str | None]]:
    """Each file to be written, with its format."""
    if plot is not None:
        figure_format(plot)
    files = [(p, kind) for p, kind in ((output, format), (report, "report"), (plot, None)) if p]
    given = [*inputs, options.alignment, options.tree, options.names]
    for path, kind in files:
        check_output(path, given, kind)
    if cleaned is not None:
        check_destination(cleaned, given)
    paths = [path.resolve() for path in (output, report, plot, cleaned) if path]
    if len(set(paths)) < len(paths):
        raise InputError("--output, --report, --plot and --cleaned each need a file of their own")
    return files


def _write_figures(results: Results, report: Path | None, plot: Path | None) -> None:
    if report is not None:
        results.report(report)
    if plot is not None:
        results.plot(plot)


def _check_format_of_fit(format: str, options: Options) -> None:
    if options.reference is None and format in ("chimerax", "pymol"):
        raise InputError(f"--format {format} needs residue numbers: add --reference NAME")
    if format == "hyphy":
        raise InputError("--format hyphy writes back a HyPhy result; for a fit, use --format json")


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
