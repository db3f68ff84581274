"""A figure as the bytes of a file."""

import io
import warnings
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from ...io.files import FIGURE_MARK

# Journals want text that stays editable. With no date and fixed ids, a run repeats exactly.
_SETTINGS: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "fdr"}
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": FIGURE_MARK},
    "svg": {"Creator": FIGURE_MARK, "Date": None},
    "pdf": {"Creator": FIGURE_MARK, "CreationDate": None},
}


def figure_bytes(figure: Figure, format: str) -> bytes:
    content = io.BytesIO()
    with rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(content, format=format, dpi=300, metadata=_METADATA[format])
    return content.getvalue()
