"""GARD's JSON as the input of `fit`: trees for the alignment that lies beside it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from fdr_plugin import FitInput, InputError, Options, Source, gene_of
from fdr_plugin.phylo.formats import is_gard_json
lazy from fdr_plugin.phylo.alignment_files import load_alignment


def recognises(source: Source, options: Options) -> bool:
    return is_gard_json(source.text)


def refuse(sources: Sequence[Source], options: Options) -> NoReturn:
    raise InputError(
        f"{sources[0].name}: GARD looks for recombination, so it has no per-site test of positive "
        "selection. Give it to `fit`, with its alignment."
    )


def read_data(source: Source, options: Options) -> FitInput:
    if options.tree is not None:
        raise InputError(f"{source.name}: holds the trees to fit on; leave out --tree")
    # GARD names its result ALIGNMENT.GARD.json.
    beside = source.path and source.path.parent / source.path.name.partition(".GARD.")[0]
    given = options.alignment
    if given is None and beside and beside != source.path and beside.is_file():
        given = beside
    if given is None:
        raise InputError(f"{source.name}: holds no sequences. Give them with --alignment.")
    for_fit = replace(options, alignment=None, tree=source)
    return FitInput(gene_of(Source.of(given)), source.name, load_alignment(given), for_fit)
