"""One track along the gene for each method of a comparison."""

import textwrap

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...selection.site_list import SiteList
from ..side_by_side import NO_JOINT_FDR, SideBySide
from .scale import scale_of
from .style import CUT_LINE, OTHER, SELECTED, STYLE, column_limits, plain

_WIDTH, _TRACK_HEIGHT = 7.0, 1.2
_MOST_LABELS = 45


def draw_tracks(view: SideBySide) -> Figure:
    with rc_context(STYLE):
        size = _WIDTH, 1.1 + _TRACK_HEIGHT * len(view.methods)
        figure = Figure(figsize=size, layout="constrained")
        tracks = figure.subplots(len(view.methods), sharex=True, squeeze=False)[:, 0]
        listed = [view.table["site"][row] for row in view.listed_rows]
        for axes, (name, selection) in zip(tracks, view.methods.items(), strict=True):
            axes.vlines(listed, 0, 1, "0.92", transform=axes.get_xaxis_transform(), zorder=0)
            _track(axes, name, selection)
        length = max(view.table["site"], default=1)
        tracks[-1].set(xlabel="Alignment column", xlim=column_limits(length))
        tracks[-1].xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        if view.reference and 0 < len(listed) <= _MOST_LABELS:
            _residues(tracks[0], view, length)
        figure.supxlabel(NO_JOINT_FDR, fontsize=7)
    return figure


def _track(axes: Axes, name: str, selection: SiteList) -> None:
    scale, chosen = scale_of(selection), selection.selected
    x, y = scale.positions, scale.heights
    axes.scatter(x[~chosen], y[~chosen], min(1500 / scale.length + 1, 8), OTHER, linewidths=0)
    axes.scatter(x[chosen], y[chosen], 16, SELECTED, marker="D", linewidths=0, zorder=3)
    if scale.cut is not None:
        axes.axhline(scale.cut, **CUT_LINE)
    if scale.is_probability:
        axes.set_ylim(-0.06, 1.08)
    axes.set_ylabel(textwrap.fill(scale.height_label, 21), fontsize=7)
    level = f"\N{GREEK SMALL LETTER ALPHA} = {selection.alpha:g}"
    axes.set_title(f"{plain(name)}: {chosen.sum()} selected at {level}", loc="left", fontsize=8)


def _residues(axes: Axes, view: SideBySide, length: int) -> None:
    """Above the first track. A residue too near the one before it gets no label."""
    labels, last = [], -length
    for row in view.listed_rows:
        is_clear = view.table["site"][row] - last > length / 70
        labels.append(view.residue(row) if is_clear else "")
        last = view.table["site"][row] if is_clear else last
    top = axes.secondary_xaxis("top")
    top.set_xticks([view.table["site"][row] for row in view.listed_rows], labels)
    top.tick_params(labelrotation=90, labelsize=6)
