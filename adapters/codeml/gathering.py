"""The runs that count, of all that lie in and below the user's inputs."""

from collections.abc import Sequence

from fdr_plugin import Source

from .files import is_run_folder
from .nesting import gene_below, runs_below
from .records import Run
from .runs import find_runs
from .starts import best_starts


def gather_runs(sources: Sequence[Source]) -> tuple[list[Run], list[str]]:
    """With notes on what is left out."""
    below = {top: runs_below(top) for top in sources if top.is_folder and not is_run_folder(top)}
    runs = find_runs([run for s in sources for run in (below[s].runs if s in below else [s])])
    top_of = {folder.path: top.path for top, found in below.items() for folder in found.runs}
    nested, winners, notes = best_starts([run for run in runs if run.place in top_of])
    for run in nested:
        top = top_of[run.place]
        if top and run.place and run.gene == run.place.name:
            run.gene = gene_below(top, run.place, is_start=run in winners)
    if others := [folder.name for found in below.values() for folder in found.others]:
        notes.append(f"Left out, as they hold no codeml output: {', '.join(others)}.")
    notes += dict.fromkeys(note for run in runs for note in run.unread_neighbours)
    kept = set(nested)
    return [run for run in runs if run in kept or run.place not in top_of], notes
