"""The kinds of file that a figure can be."""

from pathlib import Path

from ...errors import InputError

_FORMATS = ("png", "svg", "pdf")


def figure_format(path: Path) -> str:
    ending = path.suffix.lower().removeprefix(".")
    if ending not in _FORMATS:
        raise InputError(f"{path}: --plot writes PNG, SVG or PDF; end the name in one of those")
    return ending
