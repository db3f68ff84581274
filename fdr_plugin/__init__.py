"""Lists of positively selected codon sites with a controlled false discovery rate.

These names, with the libraries `phylo` and `codon`, are all that a plugin needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .core.version import __version__ as __version__

if TYPE_CHECKING:
    from .api import fit as fit, select as select
    from .comparing.result import Comparison as Comparison
    from .comparing.run import compare as compare
    from .core.arrays import Bools as Bools, Floats as Floats, Ints as Ints
    from .core.gene_test import GeneTest as GeneTest, likelihood_ratio_test as likelihood_ratio_test
    from .core.masks import Mask as Mask
    from .core.threads import one_blas_thread as one_blas_thread
    from .errors import InputError as InputError, Unavailable as Unavailable
    from .evidence.decision import Decision as Decision
    from .evidence.reading import (
        Composition as Composition,
        FitInput as FitInput,
        GeneData as GeneData,
        RateGrid as RateGrid,
        Reading as Reading,
    )
    from .evidence.sites import PLURAL as PLURAL, SiteEvidence as SiteEvidence, Step as Step
    from .hookspecs import Adapter as Adapter, Writer as Writer
    from .io.source import (
        MAX_BYTES as MAX_BYTES,
        PACKED as PACKED,
        Source as Source,
        plain_name as plain_name,
    )
    from .io.table_limits import check_table_size as check_table_size
    from .io.workbook import is_workbook as is_workbook, read_sheets as read_sheets
    from .options import (
        DataOptions as DataOptions,
        Kind as Kind,
        Options as Options,
        PosteriorType as PosteriorType,
    )
    from .output.saved import read_saved as read_saved
    from .pipeline.file_names import gene_of as gene_of
    from .pipeline.memory import read_again as read_again
    from .registry import plugins as plugins
    from .results import Results as Results, Selection as Selection
    from .scanning.result import Scan as Scan
    from .scanning.run import scan as scan
    from .selection.family import fix_family as fix_family, spell as spell
    from .selection.method import Method as Method, hookimpl as hookimpl
    from .selection.site_list import SiteList as SiteList, SiteLists as SiteLists
    from .simulation.genes import simulate as simulate

# Names load on first use, so that the command line can set BLAS threads before NumPy loads.
_EXPORTS = {
    "api": ("fit", "select"),
    "comparing.result": ("Comparison",),
    "comparing.run": ("compare",),
    "core.arrays": ("Bools", "Floats", "Ints"),
    "core.gene_test": ("GeneTest", "likelihood_ratio_test"),
    "core.masks": ("Mask",),
    "core.threads": ("one_blas_thread",),
    "errors": ("InputError", "Unavailable"),
    "evidence.decision": ("Decision",),
    "evidence.reading": ("Composition", "FitInput", "GeneData", "RateGrid", "Reading"),
    "evidence.sites": ("PLURAL", "SiteEvidence", "Step"),
    "hookspecs": ("Adapter", "Writer"),
    "io.source": ("MAX_BYTES", "PACKED", "Source", "plain_name"),
    "io.table_limits": ("check_table_size",),
    "io.workbook": ("is_workbook", "read_sheets"),
    "options": ("DataOptions", "Kind", "Options", "PosteriorType"),
    "output.saved": ("read_saved",),
    "pipeline.file_names": ("gene_of",),
    "pipeline.memory": ("read_again",),
    "registry": ("plugins",),
    "results": ("Results", "Selection"),
    "scanning.result": ("Scan",),
    "scanning.run": ("scan",),
    "selection.family": ("fix_family", "spell"),
    "selection.method": ("Method", "hookimpl"),
    "selection.site_list": ("SiteList", "SiteLists"),
    "simulation.genes": ("simulate",),
}
_HOME = {name: module for module, names in _EXPORTS.items() for name in names}


def __dir__() -> list[str]:
    return [*_HOME, "__version__"]


if not TYPE_CHECKING:
    __all__ = list(_HOME)

    def __getattr__(name):
        if name not in _HOME:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOME[name]}", __name__), name)
