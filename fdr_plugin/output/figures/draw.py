"""Evidence along the gene, expected FDR by list length, and a bootstrap's thresholds."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from ...core.arrays import Floats
from ...errors import InputError
from ...evidence.sites import POSTERIOR_NAMES
from ...residues.labels import reference_of, residue_label
from ..branch_map import BranchMap, branch_map, is_branch_site
from ..branches import branch_table
from ..gene_view import gene_view
from .branches import draw_branches, inches_for
from .scale import Scale, scale_of
from .screening import mark_screening
from .style import CUT_LINE, OTHER, SELECTED, STYLE, column_limits, plain
lazy from ...selection.site_list import SiteList

_METHOD_NAMES = {"dp": "the direct rule", "bootstrap": "the bootstrap", "bh": "BH", "by": "BY"}
_INCHES = (7.0, 4.6)
_MOST_FITS, _MOST_LABELS = 6, 45


def draw(selections: Sequence[SiteList]) -> Figure:
    """One block of panels for each fit."""
    if len(selections) > _MOST_FITS:
        raise InputError(
            f"--plot draws up to {_MOST_FITS} fits, and there are {len(selections)}; "
            "give fewer inputs, choose with --model, or use --report"
        )
    parts: list[tuple[float, Callable[[SubFigure], None]]] = []
    for selection in selections:
        parts.append((_INCHES[1], partial(_draw_fit, selection=selection)))
        if shown := _branch_map(selection):
            panel = partial(draw_branches, shown=shown, scale=scale_of(selection))
            parts.append((inches_for(shown), panel))
    heights = [height for height, _ in parts]
    with rc_context(STYLE):
        figure = Figure(figsize=(_INCHES[0], sum(heights)), layout="constrained")
        blocks = figure.subfigures(len(parts), 1, squeeze=False, height_ratios=heights)[:, 0]
        for block, (_, draw_part) in zip(blocks, parts, strict=True):
            draw_part(block)
    return figure


def _branch_map(selection: SiteList) -> BranchMap | None:
    evidence = selection.evidence
    if not (selection.branches or is_branch_site(evidence.model)):
        return None
    branches = branch_table((evidence.gene, branch) for branch in selection.branches)
    shown = branch_map(gene_view(evidence, selection.options), evidence.model, branches)
    if shown and shown.is_foreground:
        shown.marks[0].sites.extend(selection.selected_sites)
        shown.marks[0].changes.extend(map(str, selection.selected_sites))
    return shown


def _draw_fit(block: SubFigure, selection: SiteList) -> None:
    scale = scale_of(selection)
    lower = [] if selection.q_values is None else [_by_length]
    if scale.thresholds:
        lower.append(_spread)
    grid = block.add_gridspec(
        1 + bool(lower), len(lower) or 1, height_ratios=[3, 2][: 1 + bool(lower)]
    )
    _along_gene(block.add_subplot(grid[0, :]), selection, scale)
    for place, panel in enumerate(lower):
        panel(block.add_subplot(grid[1, place]), selection, scale)
    block.suptitle(_title(selection), x=0.01, ha="left", fontweight="bold", fontsize=9)


def _title(selection: SiteList) -> str:
    evidence = selection.evidence
    kind = POSTERIOR_NAMES.get(evidence.posterior_type or "")
    fit = ", ".join(filter(None, (plain(evidence.gene), plain(evidence.model or ""), kind)))
    count = f"{selection.selected.sum():,} of {len(selection.selected):,} sites"
    method = _METHOD_NAMES.get(selection.method.name, selection.method.name)
    return textwrap.fill(f"{fit}: {count} by {method} at {_level(selection)}", 85)


def _level(selection: SiteList) -> str:
    return f"\N{GREEK SMALL LETTER ALPHA} = {selection.alpha:g}"


def _along_gene(axes: Axes, selection: SiteList, scale: Scale) -> None:
    x, y, chosen = scale.positions, scale.heights, selection.selected
    size = float(np.clip(1500 / scale.length, 1.5, 10))
    axes.scatter(x[~chosen], y[~chosen], size, OTHER, linewidths=0, label="Not selected")
    axes.scatter(
        x[chosen],
        y[chosen],
        size + 8,
        SELECTED,
        marker="D",
        linewidths=0,
        label="Selected",
        zorder=3,
    )
    if scale.cut is not None:
        axes.axhline(scale.cut, **CUT_LINE, label=f"{scale.cut_label} ({selection.threshold:.3g})")
    if scale.usual is not None:
        axes.axhline(scale.usual, color="black", lw=0.8, ls=":", label=scale.usual_label)
    axes.set(xlabel=scale.position_label, ylabel=scale.height_label)
    axes.set_xlim(column_limits(scale.length))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if scale.is_probability:
        axes.set_ylim(-0.03, 1.04)
    mark_screening(axes, scale)
    if 0 < chosen.sum() <= _MOST_LABELS:
        _label_sites(axes, selection, scale)
    # Below the axis, where it can hide no site.
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=6, borderaxespad=0)


def _label_sites(axes: Axes, selection: SiteList, scale: Scale) -> None:
    """Name the selected sites above the plot, moved apart as far as they need."""
    evidence = selection.evidence
    rows = sorted(np.flatnonzero(selection.selected).tolist(), key=scale.positions.__getitem__)
    sites = scale.positions[rows].astype(np.float64)
    reference = reference_of(evidence)
    if reference:
        axes.set_xlabel(f"{scale.position_label}; labels are residues of {plain(reference)}")
    places, above = _moved_apart(sites, scale.length), axes.get_xaxis_transform()
    # Plain lines, since annotations' arrows would double the time to draw.
    leaders = [[(site, 1), (place, 1.05)] for site, place in zip(sites, places, strict=True)]
    axes.add_collection(
        LineCollection(leaders, color="black", linewidth=0.4, transform=above, clip_on=False),
        autolim=False,
    )
    for row, site, place in zip(rows, sites, places, strict=True):
        label = (residue_label(evidence, row) or "gap") if reference else f"{site:.0f}"
        axes.text(
            place, 1.06, label, transform=above, rotation=90, ha="center", va="bottom", size=7
        )


def _moved_apart(sites: Floats, length: int) -> Floats:
    steps = np.arange(len(sites)) * length / (_MOST_LABELS + 5)
    slack = sites - steps
    middle = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return np.asarray(np.clip(middle, 1, length - steps[-1]) + steps)


def _by_length(axes: Axes, selection: SiteList, scale: Scale) -> None:
    assert selection.q_values is not None
    q_values, listed = np.sort(selection.q_values), int(selection.selected.sum())
    # Far beyond the level, the curve would only squeeze the part that matters.
    reach = int(np.searchsorted(q_values, max(0.25, 2 * selection.alpha)))
    shown = q_values[: max(reach + 1, listed + 1, 10)]
    marker = "o" if len(shown) <= 60 else None
    axes.plot(np.arange(1, len(shown) + 1), shown, color="black", lw=1, marker=marker, ms=2)
    axes.axhline(selection.alpha, **CUT_LINE, label=_level(selection))
    if listed:
        label = f"This list ({listed:,})"
        axes.plot(listed, q_values[listed - 1], "D", color=SELECTED, ms=5, label=label)
    axes.set(xlabel="Sites in the list", ylabel=scale.q_label, xlim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.legend(loc="best")


def _spread(axes: Axes, selection: SiteList, scale: Scale) -> None:
    axes.hist(scale.thresholds, bins=20, color=OTHER, edgecolor="white", linewidth=0.4)
    mean = float(np.mean(scale.thresholds))
    axes.axvline(mean, **CUT_LINE, label=f"Mean ({mean:.3g})")
    unit = "posterior" if scale.is_probability else scale.height_label.lower()
    axes.set(xlabel=f"Threshold ({unit})", ylabel="Bootstrap replicates")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.legend(loc="best")
