"""A study's gene-and-branch pairs, as one family."""

from ..output.branches import branch_table
from ..output.tsv import header_of, rows_of
from ..posterior.study import mixed_branches
from ..selection.branches import select_branches
from .rules import StudyLists
from .store import stored_branches
from .study import Study


def branches_text(study: Study, lists: StudyLists | None) -> bytes | None:
    """branches.tsv, if any gene has branches. Without a shared prior, each gene stands alone."""
    shared = None if lists is None else lists.support
    found = {}
    for index, gene in enumerate(study.genes):
        name = gene.outline.gene
        if (
            gene.kinds
            and gene.support is not None
            and (by_kind := stored_branches(study.store, name))
        ):
            found[name] = mixed_branches(gene.support if shared is None else shared[index], by_kind)
    if not found:
        return None
    families = found.values() if shared is None else [[b for own in found.values() for b in own]]
    branches = [b for family in families for b in select_branches(family, study.options.alpha)]
    names = [name for name, own in found.items() for _ in own]
    table = branch_table(zip(names, branches, strict=True))
    return header_of(table) + rows_of(table.values())
