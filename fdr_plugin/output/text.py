"""The summary, for a terminal and for Jupyter."""

import textwrap
from collections.abc import Sequence
from itertools import islice
lazy from html import escape

from ..selection.site_list import SiteList, SiteLists
from .model_table import model_tables
from .summary import facts, selected_text, strongest_rows, title

_WIDTH = 100
_MOST_ROWS = 8
_MOST_IN_FULL = 3
_MOST_SITES_IN_OVERVIEW = 10
_FOR_THE_REST = "--format tsv gives every site."
_MOST_HTML_ROWS = 50
_MOST_RESULTS = 20


def render_text(results: SiteLists) -> str:
    blocks = [[name, *aligned(rows, "<")] for name, rows in model_tables(results)]
    blocks += [_overview(results)] if len(results) > _MOST_IN_FULL else map(_in_full, results)
    return "\n".join(map(joined, blocks))


def printable(text: str) -> str:
    """Spell out control characters, so that a name in a file cannot steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def _in_full(selection: SiteList) -> list[str]:
    lines = [title(selection)]
    labelled = facts(selection)
    indent = max(len(label) for label, _ in labelled) + 4
    for label, text in labelled:
        lines += textwrap.wrap(
            printable(text),
            _WIDTH,
            initial_indent=f"  {label}".ljust(indent),
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
    if rows := strongest_rows(selection, _MOST_ROWS):
        lines += ["", *aligned(rows, ">")]
    if selection.selected.sum() > _MOST_ROWS:
        lines.append(f"  These are the {_MOST_ROWS} strongest; {_FOR_THE_REST}")
    return lines


def _overview(results: SiteLists) -> list[str]:
    rows = [["gene", "model", "method", "gene test p", "expected false", "selected"]]
    for selection in results:
        evidence, expected = selection.evidence, selection.estimates.expected_false
        rows.append(
            [
                evidence.gene,
                evidence.model or "",
                selection.method.name,
                f"{evidence.lrt.p_value:.3g}" if evidence.lrt else "",
                "" if expected is None else f"{expected:.2f}",
                selected_text(selection, _MOST_SITES_IN_OVERVIEW),
            ]
        )
    cautions = dict.fromkeys(filter(None, (selection.evidence.caution for selection in results)))
    levels = ", ".join(dict.fromkeys(f"{selection.alpha:g}" for selection in results))
    return [
        f"Positive selection in {len(results)} fits, at alpha {levels}",
        *(line for caution in cautions for line in textwrap.wrap(f"Caution: {caution}", _WIDTH)),
        "",
        *aligned(rows, "<"),
        "",
        f"  The level holds for each list alone, not for their union. {_FOR_THE_REST}",
    ]


def aligned(rows: Sequence[Sequence[str]], side: str) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "".join(f"  {text:{side}{width}}" for text, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def joined(lines: list[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def render_html(selections: SiteLists) -> str:
    parts = [
        f"<h4>{_escape(name)}</h4>{html_table(rows)}" for name, rows in model_tables(selections)
    ]
    parts += [_one(selection) for selection in islice(selections, _MOST_RESULTS)]
    if len(selections) > _MOST_RESULTS:
        parts.append(f"<p>And {len(selections) - _MOST_RESULTS} more: see to_pandas().</p>")
    return "\n".join(parts)


def _one(selection: SiteList) -> str:
    lines = [*facts(selection), *(("Note", note) for note in selection.notes)]
    html = f"<h4>{_escape(title(selection))}</h4><p>"
    html += (
        "<br>".join(f"<b>{_escape(label)}</b> {_escape(text)}" for label, text in lines) + "</p>"
    )
    if rows := strongest_rows(selection, _MOST_HTML_ROWS):
        html += html_table(rows)
    if selection.selected.sum() > _MOST_HTML_ROWS:
        html += f"<p>These are the {_MOST_HTML_ROWS} strongest; to_pandas() gives every site.</p>"
    return html


def html_table(rows: Sequence[Sequence[str]]) -> str:
    body = "".join(_row(row, "td") for row in rows[1:])
    return f"<table><thead>{_row(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"


def _row(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _escape(text: str) -> str:
    return escape(text)
