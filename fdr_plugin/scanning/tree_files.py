"""The names that people, RAxML, IQ-TREE and PhyML give to a gene's trees."""

import re

from ..io.source import as_text, plain_name
from ..pipeline.file_names import role_of, without_endings

BY_PRODUCTS = (
    r".+\.(?:iqtree|bionj|mldist|ckp|model|ufboot|boottrees|parstree|splits\.nex|reduced"
    r"|(?:uniqueseq|varsites|reduced)\.phy)"
    r"|.+\.raxml\.(?:startTree|mlTrees|bootstraps|bestModel|bestTreeCollapsed|rba|log)"
    r"|RAxML_(?:info|log|parsimonyTree|randomTree|bootstrap|bipartitionsBranchLabels)\..+"
    r"|RAxML_result\..+\.RUN\.\d+|.+_phyml_(?:stats|boot_\w+)(?:\.txt)?"
)
# From the most wanted down. A tree that the user named comes before all of them.
_OF_PROGRAMS = [
    re.compile(pattern)
    for pattern in (
        r"(.+)\.treefile",
        r"(.+)\.raxml\.bestTree",
        r"RAxML_bestTree\.(.+)",
        r"(.+)_phyml_tree(?:\.txt)?",
        r"(.+)\.raxml\.support",
        r"RAxML_bipartitions\.(.+)",
        r"RAxML_result\.(.+)",
        r"(.+)\.contree",
    )
]
_DESCRIPTION = re.compile(
    r"(?<=.)(?:[._-](?:(?:gene)?tree|(?:un)?rooted|labell?ed|ml|best|raxml|iqtree|fasttree))+$",
    re.IGNORECASE,
)


def tree_rank(name: str) -> int | None:
    """0 for a tree under a usual ending, more for a program's, and None for any other name."""
    for rank, pattern in enumerate(_OF_PROGRAMS, 1):
        if pattern.fullmatch(plain_name(name)):
            return rank
    return 0 if role_of(name) == "tree" else None


def stems_of_tree(name: str) -> list[str]:
    """What its gene may be called, the likeliest first."""
    matches = (pattern.fullmatch(plain_name(name)) for pattern in _OF_PROGRAMS)
    named = next((match[1] for match in matches if match), name)
    stem = as_text(without_endings(named))
    return [stem, _DESCRIPTION.sub("", stem), stem.rpartition(".")[0]]
