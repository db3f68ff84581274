"""Masks and breakpoints on a panel along the gene."""

from matplotlib.axes import Axes

from .scale import Scale
from .style import BREAKPOINT, MASKED

_STRIP = 0.1
"""The height of the masks, as a share of the panel's."""


def mark_screening(axes: Axes, scale: Scale) -> None:
    """Masks lie in a strip below the sites, so call this once their limits are set."""
    if scale.masked:
        low, high = axes.get_ylim()
        strip = _STRIP * (high - low)
        lane = strip / max(3, max(scale.mask_lanes) + 1)
        axes.barh(
            [low - lane * (place + 0.5) for place in scale.mask_lanes],
            [mask.size for mask in scale.masked],
            0.8 * lane,
            [mask.first - 0.5 for mask in scale.masked],
            color=MASKED,
            edgecolor=MASKED,
            linewidth=0.3,
            label="Masked",
        )
        axes.set_ylim(low - 1.1 * strip, high)
    if scale.breakpoints:
        places = [column + 0.5 for column in scale.breakpoints]
        across = axes.get_xaxis_transform()
        axes.vlines(places, 0, 1, BREAKPOINT, "-.", label="Breakpoint", lw=0.9, transform=across)
