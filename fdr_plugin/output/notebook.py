"""The table that Jupyter shows."""

from collections.abc import Sequence

from ..core.results import Selection
from .summary import facts, strongest_rows, title

_MOST_ROWS = 50
_MOST_RESULTS = 20


def render_html(selections: Sequence[Selection]) -> str:
    parts = [_one(selection) for selection in selections[:_MOST_RESULTS]]
    if len(selections) > _MOST_RESULTS:
        parts.append(f"<p>And {len(selections) - _MOST_RESULTS} more: see to_pandas().</p>")
    return "\n".join(parts)


def _one(selection: Selection) -> str:
    lines = [*facts(selection), *(("Note", note) for note in selection.notes)]
    html = f"<h4>{_escape(title(selection))}</h4><p>"
    html += (
        "<br>".join(f"<b>{_escape(label)}</b> {_escape(text)}" for label, text in lines) + "</p>"
    )
    if rows := strongest_rows(selection, _MOST_ROWS):
        body = "".join(_row(row, "td") for row in rows[1:])
        html += f"<table><thead>{_row(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
    if selection.selected.sum() > _MOST_ROWS:
        html += f"<p>These are the {_MOST_ROWS} strongest; to_pandas() gives every site.</p>"
    return html


def _row(cells: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _escape(text: str) -> str:
    from html import escape  # Its table of entities is slow to load, and most runs need none.

    return escape(text)
