"""Branches as a table, and as notes on the fitted tree."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..codon.models import MODELS
from ..codon.splits import Splits
from ..codon.topology import Topology
from ..errors import InputError
from ..phylo.export import to_newick
from ..phylo.matching import match_tree
from ..phylo.trees import load_tree
from ..selection.branches import Branch
from ..selection.site_list import SiteList, SiteLists
from .tsv import header_of, rows_of

_COLUMNS = ("gene", "branch", "tips", "posterior", "q_value", "selected", "sites", "changes")


def branch_table(branches: Iterable[tuple[str, Branch]]) -> dict[str, list[Any]]:
    """By column, from each branch with its gene's name."""
    rows = [
        {
            **vars(branch),
            "gene": gene,
            "tips": ", ".join(branch.tips),
            "sites": " ".join(str(each.site) for each in branch.sites),
            "changes": " ".join(each.change for each in branch.sites),
        }
        for gene, branch in branches
    ]
    return {name: [row[name] for row in rows] for name in _COLUMNS}


def render_branches(results: SiteLists) -> str:
    table = branch_table((each.evidence.gene, b) for each in results for b in each.branches)
    if not table["gene"]:
        raise InputError("--format branches needs a fit with --model episodic")
    return (header_of(table) + rows_of(table.values())).decode()


def annotated_tree(selection: SiteList) -> tuple[Topology, Sequence[str], list[dict[str, Any]]]:
    """The fitted tree, the names of its tips, and the features of each branch."""
    evidence = selection.evidence
    fitted, robust = evidence.reading.model, evidence.details.get("robust", {})
    topology, names = fitted.topology, fitted.data.names
    if evidence.posterior_type == "robust" and "segments" in robust:
        longest = max(robust["segments"], key=lambda each: each["last"] - each["first"])
        screened, _ = match_tree(load_tree(longest["tree"]), names)
        is_changed = set(Splits([screened], names).sides) != set(Splits([topology], names).sides)
        if is_changed or selection.branches:
            topology = screened
    if selection.branches:
        splits = Splits([topology], names)
        features = {each.tips: _features(each) for each in selection.branches}
        sides = [tuple(splits.tips(splits.sides[place])) for place in splits.of_tree[0]]
        return topology, names, [features.get(side, {}) for side in sides]
    tested = MODELS[fitted.name].branch_site and evidence.posterior_type == "robust"
    found = (
        {"posterior": robust["has_selection"], "sites": selection.selected_sites} if tested else {}
    )
    return topology, names, [found if marked else {} for marked in topology.foreground]


def render_nhx(results: SiteLists) -> str:
    return "".join(f"{to_newick(*annotated_tree(selection))}\n" for selection in results)


def _features(branch: Branch) -> dict[str, Any]:
    return {
        "posterior": branch.posterior,
        "q_value": branch.q_value,
        "selected": branch.selected,
        "sites": [each.site for each in branch.sites],
        "changes": [each.change for each in branch.sites],
    }
