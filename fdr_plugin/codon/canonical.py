"""One way to write a gene, whatever the order of its sequences and wherever its tree was rooted."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Ints
from .alignment import CodonAlignment
from .topology import Topology


def in_canonical_order(data: CodonAlignment) -> tuple[CodonAlignment, Ints]:
    """The sequences sorted by their letters and then their names, and the row that each had."""
    letters = np.array(data.spellings, dtype="S3")[data.symbols]
    order = np.array(
        sorted(range(len(letters)), key=lambda r: (letters[r].tobytes(), data.names[r]))
    )
    names = tuple(data.names[row] for row in order)
    return replace(data, names=names, symbols=data.symbols[order]), order


def canonical_tree(topology: Topology, order: Ints | None = None) -> Topology:
    """Rooted at the fork that splits the tips most evenly, with the tips in `order`.

    A root that only joins two branches goes, and the joined branch is foreground if either was. The
    root stays only where that would leave no background.
    """
    n_tips, n_nodes = topology.n_tips, len(topology.parents) + 1
    number = np.arange(n_tips) if order is None else np.argsort(order)
    neighbours: list[dict[int, int]] = [{} for _ in range(n_nodes)]
    for branch, parent in enumerate(topology.parents.tolist()):
        neighbours[branch][parent] = neighbours[parent][branch] = branch
    lengths, foreground = topology.lengths.copy(), topology.foreground.copy()
    if n_tips > 2 and len(neighbours[-1]) == 2:
        one, other = neighbours[-1]
        if foreground[one] == foreground[other] or widens_foreground(topology):
            foreground[one] |= foreground[other]
            del neighbours[one][n_nodes - 1], neighbours[other][n_nodes - 1]
            neighbours[one][other] = neighbours[other][one] = one
            lengths[one] += lengths[other]

    # Seen from the first tip, the lowest fork with over half the tips below it is central.
    parent_of, sizes, _ = _hang(neighbours, int(number.argmin()), number)
    root = next(
        node for node in reversed(parent_of) if node >= n_tips and 2 * sizes[node] >= n_tips
    )
    if len(neighbours[-1]) == 2 and n_nodes - 1 in parent_of:
        root = n_nodes - 1
    parent_of, sizes, first_tips = _hang(neighbours, root, number)
    forks = [node for node in reversed(parent_of) if node >= n_tips and node != root]
    forks.sort(key=lambda node: (sizes[node], first_tips[node]))
    nodes = [*np.argsort(number).tolist(), *forks]
    place = {node: index for index, node in enumerate((*nodes, root))}
    branches = [neighbours[node][parent_of[node]] for node in nodes]
    parents = np.array([place[parent_of[node]] for node in nodes])
    return Topology(parents, lengths[branches], foreground[branches])


def widens_foreground(topology: Topology) -> bool:
    """Whether the canonical tree joins a foreground branch to the background one at the root."""
    at_root = topology.foreground[topology.parents == len(topology.parents)]
    return sorted(at_root) == [False, True] and int((~topology.foreground).sum()) > 1


def _hang(
    neighbours: list[dict[int, int]], root: int, number: Ints
) -> tuple[dict[int, int], list[int], list[int]]:
    """From a root: each node's parent, parents first, and the count and the first of its tips."""
    parent_of, reached = {root: root}, [root]
    for node in reached:
        children = [other for other in neighbours[node] if other not in parent_of]
        parent_of |= dict.fromkeys(children, node)
        reached += children
    forks = len(neighbours) - len(number)
    sizes, first_tips = [1] * len(number) + [0] * forks, number.tolist() + [len(number)] * forks
    for node in reversed(reached[1:]):
        sizes[parent_of[node]] += sizes[node]
        first_tips[parent_of[node]] = min(first_tips[parent_of[node]], first_tips[node])
    return parent_of, sizes, first_tips
