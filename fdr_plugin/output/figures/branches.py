"""The tree with its selected branches, beside a map of their sites."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator

from ..branch_map import BranchMap, Mark
from .scale import Scale
from .style import CUT, SELECTED, column_limits, plain

_MOST_NAMED_TIPS, _MOST_NAMED_MARKS = 60, 16
_TIP_INCHES, _MARK_INCHES = 0.1, 0.42
_LETTERS_ACROSS = 62


def inches_for(shown: BranchMap) -> float:
    tips, marks = min(len(shown.names), _MOST_NAMED_TIPS), min(len(shown.marks), _MOST_NAMED_MARKS)
    return 0.6 + max(_TIP_INCHES * tips, _MARK_INCHES * marks, 1.2)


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
                axes.text(
                    middle, y[node], str(number), size=6, ha="center", va="center", bbox=style
                )
    axes.set(xlim=(-0.03, 1.02), ylim=(len(shown.names) - 0.4, -0.6), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    if len(shown.names) <= _MOST_NAMED_TIPS:
        tips = len(shown.names)
        axes.hlines(y[:tips], x[:tips], 1.02, "0.8", ":", lw=0.5)
        axes.set_yticks(y[:tips], [plain(name, 30) for name in shown.names], size=6)
        axes.tick_params(left=False, labelleft=False, labelright=True, pad=0)


def _sites(axes: Axes, shown: BranchMap, scale: Scale) -> None:
    count = len(shown.marks)
    for row, mark in enumerate(shown.marks, 1):
        axes.axhline(row, color="0.8", lw=0.5, zorder=0)
        axes.scatter(mark.sites, [row] * len(mark.sites), 12, SELECTED, marker="D", linewidths=0.5)
        if count <= _MOST_NAMED_MARKS:
            _name(axes, mark, row, scale.length)
    axes.set(xlim=column_limits(scale.length), ylim=(count + 0.6, 0.4))
    axes.set_xlabel(scale.position_label)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    numbered = range(1, count + 1, -(-count // _MOST_NAMED_TIPS))
    axes.set_yticks([] if shown.is_foreground else numbered)
    axes.tick_params("y", length=0, colors=SELECTED, labelsize=7)
    axes.spines["left"].set_visible(False)


def _name(axes: Axes, mark: Mark, row: int, length: int) -> None:
    """The branch above its row, and below it those changes that have room."""
    name = plain(mark.name)
    axes.annotate(name, (0, row), (0, 5), ("axes fraction", "data"), "offset points", size=7)
    taken = -np.inf
    for site, change in zip(mark.sites, mark.changes, strict=True):
        half = len(change) / 2 * length / _LETTERS_ACROSS
        middle = float(np.clip(site, half, length - half))
        if middle - half > taken:
            axes.annotate(
                change, (middle, row), (0, -10), textcoords="offset points", size=6, ha="center"
            )
            taken = middle + half
