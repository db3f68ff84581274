"""Lists of positively selected codon sites with a controlled false discovery rate.

These names, with the libraries `phylo` and `codon`, are all that a plugin needs.
"""

from .core.version import __version__

# Lazy, so that the command line can set BLAS threads before NumPy loads.
lazy from .api import fit, select
lazy from .comparing.result import Comparison
lazy from .comparing.run import compare
lazy from .core.arrays import Bools, Floats, Ints
lazy from .core.gene_test import GeneTest, likelihood_ratio_test
lazy from .core.masks import Mask
lazy from .core.threads import one_blas_thread
lazy from .errors import InputError, Unavailable
lazy from .evidence.decision import Decision
lazy from .evidence.reading import Composition, FitInput, GeneData, RateGrid, Reading
lazy from .evidence.sites import PLURAL, SiteEvidence, Step
lazy from .hookspecs import Adapter, Writer
lazy from .io.source import MAX_BYTES, PACKED, Source, plain_name
lazy from .io.table_limits import check_table_size
lazy from .io.workbook import is_workbook, read_sheets
lazy from .options import DataOptions, Kind, Options, PosteriorType
lazy from .output.saved import read_saved
lazy from .pipeline.file_names import gene_of
lazy from .pipeline.memory import read_again
lazy from .registry import plugins
lazy from .results import Results, Selection
lazy from .scanning.result import Scan
lazy from .scanning.run import scan
lazy from .selection.family import fix_family, spell
lazy from .selection.method import Method, hookimpl
lazy from .selection.site_list import SiteList, SiteLists
lazy from .simulation.genes import simulate

__all__ = [
    "MAX_BYTES",
    "PACKED",
    "PLURAL",
    "Adapter",
    "Bools",
    "Comparison",
    "Composition",
    "DataOptions",
    "Decision",
    "FitInput",
    "Floats",
    "GeneData",
    "GeneTest",
    "InputError",
    "Ints",
    "Kind",
    "Mask",
    "Method",
    "Options",
    "PosteriorType",
    "RateGrid",
    "Reading",
    "Results",
    "Scan",
    "Selection",
    "SiteEvidence",
    "SiteList",
    "SiteLists",
    "Source",
    "Step",
    "Unavailable",
    "Writer",
    "__version__",
    "check_table_size",
    "compare",
    "fit",
    "fix_family",
    "gene_of",
    "hookimpl",
    "is_workbook",
    "likelihood_ratio_test",
    "one_blas_thread",
    "plain_name",
    "plugins",
    "read_again",
    "read_saved",
    "read_sheets",
    "scan",
    "select",
    "simulate",
    "spell",
]
