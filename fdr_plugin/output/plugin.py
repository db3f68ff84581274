"""Registers the built-in output formats."""

from collections.abc import Callable
from importlib import import_module

from ..hookspecs import Writer
from ..selection.method import hookimpl
from ..selection.site_list import SiteLists
from .text import render_html, render_text


def _lazy(module: str, function: str, **settings: int) -> Callable[[SiteLists], str]:
    """A writer that costs nothing until it is used."""

    def render(results: SiteLists) -> str:
        return str(getattr(import_module(f".{module}", __package__), function)(results, **settings))

    return render


@hookimpl
def fdr_writers() -> list[Writer]:
    return [
        Writer(name="text", description="a summary on one screen", render=render_text),
        Writer(
            name="tsv",
            description="one row a site",
            render=_lazy("tsv", "render_tsv"),
            suffixes=(".tsv", ".tab"),
        ),
        Writer(
            name="json",
            description="everything, in a form that `select` reads back",
            render=_lazy("json", "render_json"),
            suffixes=(".json",),
        ),
        Writer(
            name="branches",
            description="one row a branch, for the episodic model",
            render=_lazy("branches", "render_branches"),
        ),
        Writer(
            name="nhx",
            description="the fitted tree in Newick, with posteriors as NHX comments",
            render=_lazy("branches", "render_nhx"),
            suffixes=(".nhx",),
        ),
        Writer(name="html", description="the summary as Jupyter shows it", render=render_html),
        Writer(
            name="report",
            description="one self-contained page with plots, tables and a methods paragraph",
            render=_lazy("report.fits", "render_report"),
            suffixes=(".html", ".htm"),
        ),
        Writer(
            name="chimerax",
            description="q-values as residue attributes; needs --reference",
            render=_lazy("viewers", "render_chimerax"),
            suffixes=(".defattr",),
        ),
        Writer(
            name="pymol",
            description="a script that shows q-values on a structure; needs --reference",
            render=_lazy("viewers", "render_pymol"),
            suffixes=(".pml",),
        ),
        Writer(
            name="jalview",
            description="annotation for the translated alignment",
            render=_lazy("viewers", "render_jalview", width=1),
        ),
        Writer(
            name="jalview-dna",
            description="annotation for the DNA alignment",
            render=_lazy("viewers", "render_jalview", width=3),
        ),
    ]
