"""The screened fit behind a robust posterior, and what a result says of it."""

from dataclasses import replace
from typing import Any

from ..codon.fitted_process import FittedProcess
from ..evidence.reading import Reading
from ..options import PosteriorOptions
from ..phylo.export import to_newick
from ..screen.gene import ScreenedGene, screen_gene
from .inference import Inference

_DAMAGE = {
    True: "The alignment was screened for stretches that were out of frame, misaligned or not "
    "homologous, and for sequences that did not belong.",
    False: "The alignment was not screened for damage.",
}
_PROCESS = (
    "Site likelihoods came from a separate fit, in which bases mutate with free exchange rates, "
    "with terms for CpG transitions, double and triple changes and codon usage, and with the "
    "branch lengths estimated again."
)


def screened(reading: Reading, options: PosteriorOptions) -> ScreenedGene:
    """From the reading's alignment and tree alone, whichever model or program it came with."""
    data, mask = reading.data, options.mask != "none"
    return screen_gene(data.codons, data.segments, mask=mask, keep_tree=options.keep_tree)


def with_screening(found: Inference, gene: ScreenedGene) -> Inference:
    fitted, trees = gene.fitted, gene.trees
    for part in fitted.parts:
        part.kernel.release()
    summary = {**found.summary, "Mutation": _mutation_line(fitted)}
    if trees.withheld:
        summary["Gene"] = "cannot be judged, as its crossovers are too dense"
    return replace(
        found,
        notes=(*found.notes, *trees.notes, *filter(None, [trees.withheld])),
        summary=summary,
        masked=fitted.data.masks,
        breakpoints=trees.breakpoints,
        methods=(_DAMAGE[gene.sought_damage], trees.methods, _PROCESS, *found.methods),
        record={**(found.record or {}), **_record(fitted)},
    )


def _mutation_line(fitted: FittedProcess) -> str:
    process, changes = fitted.process, fitted.process.terms.changes
    return (
        f"CpG transitions {process.factor('CpG'):.1f} times as fast; "
        f"{process.flow(changes.double):.1%} double and {process.flow(changes.triple):.1%} triple "
        "changes"
    )


def _record(fitted: FittedProcess) -> dict[str, Any]:
    process = fitted.process
    return {
        "process": {name: process.factor(name) for name in process.terms.names},
        "segments": [
            {
                "first": int(part.segment.columns[0]) + 1,
                "last": int(part.segment.columns[-1]) + 1,
                "tree": to_newick(part.segment.topology, fitted.data.names),
            }
            for part in fitted.parts
        ],
    }
