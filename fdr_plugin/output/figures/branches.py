"""The tree with its selected branches, beside a map of their sites."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from ..branch_map import BranchMap
from .scale import Scale
from .style import CUT, SELECTED, column_limits, plain

_MOST_NAMED_TIPS = 60
_TIP_INCHES, _MARK_INCHES = 0.1, 0.42
_LETTERS_ACROSS = 62


def inches_for(shown: BranchMap) -> float:
    tips = min(len(shown.names), _MOST_NAMED_TIPS)
    return 0.6 + max(_TIP_INCHES * tips, _MARK_INCHES * len(shown.marks), 1.2)


def draw_branches(block: SubFigure, shown: BranchMap, scale: Scale) -> None:
    tree, sites = block.subplots(1, 2, width_ratios=[1, 2])
    _tree(tree, shown)
    if shown.marks:
        _sites(sites, shown, scale)
    else:
        sites.text(0.5, 0.5, "No branch is selected", ha="center")
        sites.set_axis_off()


def _tree(axes: Axes, shown: BranchMap) -> None:
    parents, x, y = shown.tree.parents, shown.tree.depths, shown.tree.rows
    joins = [[(x[up], y[up]), (x[up], y[n]), (x[n], y[n])] for n, up in enumerate(parents)]
    axes.add_collection(LineCollection(joins, color="black", linewidth=0.6))
    colour = CUT if shown.is_foreground else SELECTED
    for number, mark in enumerate(shown.marks, 1):
        for node in mark.nodes:
            ends = x[parents[node]], x[node]
            axes.plot(ends, [y[node]] * 2, color=colour, lw=2.5, label=mark.name)
            if not shown.is_foreground:
                style = {"boxstyle": "circle,pad=0.1", "facecolor": "white", "edgecolor": colour}
                middle = sum(ends) / 2
                axes.text(middle, y[node], str(number), size=6, ha="center", va="center", bbox=style)
    axes.set(xlim=(-0.03, 1.02), ylim=(len(shown.names) - 0.4, -0.6), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    if len(shown.names) <= _MOST_NAMED_TIPS:
        tips = len(shown.names)
        axes.hlines(y[:tips], x[:tips], 1.02, "0.8", ":", lw=0.5)
        axes.set_yticks(y[:tips], [plain(name, 30) for name in shown.names], size=6)
        axes.tick_params(left=False, labelleft=False, labelright=True, pad=0)


def _sites(axes: Axes, shown: BranchMap, scale: Scale) -> None:
    for row, mark in enumerate(shown.marks):
        name = mark.name if shown.is_foreground else f"{row + 1}  {plain(mark.name)}"
        axes.axhline(row, color="0.8", lw=0.5, zorder=0)
        axes.annotate(name, (0, row), (0, 5), ("axes fraction", "data"), "offset points", size=7)
        axes.scatter(mark.sites, [row] * len(mark.sites), 14, SELECTED, marker="D", linewidths=0)
        taken = -np.inf
        for site, change in zip(mark.sites, mark.changes, strict=True):
            half = len(change) / 2 * scale.length / _LETTERS_ACROSS
            middle = float(np.clip(site, half, scale.length - half))
            if middle - half > taken:
                axes.annotate(
                    change, (middle, row), (0, -10), textcoords="offset points", size=6, ha="center"
                )
                taken = middle + half
    axes.set(xlabel=scale.position_label, xlim=column_limits(scale.length))
    axes.set(ylim=(len(shown.marks) - 0.4, -0.6), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.spines["left"].set_visible(False)
