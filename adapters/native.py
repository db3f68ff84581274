"""The adapter for alignments, which `fit` takes."""

from collections.abc import Sequence
from typing import NoReturn

from fdr_plugin import Adapter, FitInput, InputError, Options, Source, gene_of, hookimpl
lazy from fdr_plugin.phylo.alignment_files import read_alignments
lazy from fdr_plugin.phylo.formats import looks_like_alignment


@hookimpl
def fdr_adapters() -> list[Adapter]:
    return [
        Adapter(
            name="native",
            description="a codon alignment (FASTA, PHYLIP, NEXUS, Clustal), fitted by `fit`",
            recognises=_recognises,
            read=_refuse,
            read_data=_read_data,
            priority=20,
        )
    ]


def _recognises(source: Source, options: Options) -> bool:
    return looks_like_alignment(source)


def _refuse(sources: Sequence[Source], options: Options) -> NoReturn:
    raise InputError(f"{sources[0].name}: is an alignment; give it to `fit`, not `select`")


def _read_data(sources: Sequence[Source], options: Options) -> list[FitInput]:
    if options.alignment is not None:
        raise InputError(f"{sources[0].name}: is the alignment to fit; leave out --alignment")
    found = []
    for source in sources:
        alignments, name = read_alignments(source), gene_of(source) if source.path else "alignment"
        for number, alignment in enumerate(alignments, 1):
            gene = f"{name}_data{number}" if len(alignments) > 1 else name
            found.append(FitInput(gene, source.name, alignment, options))
    return found
