"""Lists of positively selected codon sites with a controlled false discovery rate."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import fit as fit
    from .api import select as select
    from .core.evidence import GeneTest as GeneTest
    from .core.evidence import SiteEvidence as SiteEvidence
    from .core.options import Options as Options
    from .core.registry import plugins as plugins
    from .core.results import Results as Results
    from .core.results import Selection as Selection
    from .errors import InputError as InputError
    from .hookspecs import Adapter as Adapter
    from .hookspecs import Decision as Decision
    from .hookspecs import Method as Method
    from .hookspecs import Writer as Writer
    from .hookspecs import hookimpl as hookimpl
    from .io.source import Source as Source
    from .scanning.result import Scan as Scan
    from .scanning.run import scan as scan
    from .simulation.genes import simulate as simulate

__version__ = "0.2.0"

# Names load on first use, so that the command line can set BLAS threads before NumPy loads.
_EXPORTS = {
    "api": ("fit", "select"),
    "errors": ("InputError",),
    "core.evidence": ("GeneTest", "SiteEvidence"),
    "hookspecs": ("Adapter", "Decision", "Method", "Writer", "hookimpl"),
    "core.options": ("Options",),
    "core.registry": ("plugins",),
    "core.results": ("Results", "Selection"),
    "scanning.result": ("Scan",),
    "scanning.run": ("scan",),
    "simulation.genes": ("simulate",),
    "io.source": ("Source",),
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
