"""Finding each sequence's tip."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
lazy from difflib import get_close_matches

from ..errors import InputError

_NUMBER = re.compile(r"[0-9]{1,9}")
_SEPARATOR = re.compile(r"[\W_]")
_MOST_PARTS = 40


def loose(name: str) -> str:
    """Newick does not tell a space from an underscore."""
    return "_".join(name.split())


def suggestion(name: str, candidates: Iterable[str]) -> str:
    by_key = {loose(candidate).lower(): candidate for candidate in candidates}
    key = loose(name).lower()
    # Programs cut names short, and add to them.
    close = get_close_matches(key, by_key, n=1) or [
        other for other in by_key if other and (other.startswith(key) or key.startswith(other))
    ]
    return f" The nearest name is {by_key[close[0]]!r}." if close else ""


def names_within(name: str, known: Container[str]) -> list[str]:
    """The known names that are whole parts of this one, as `Pan` is of `Pan|CD4`.

    One that lies inside another, as a species does in its subspecies, does not count.
    """
    marks = [mark.start() for mark in _SEPARATOR.finditer(name)][:_MOST_PARTS]
    ends = [len(name), *reversed(marks)]
    found, reached = [], 0
    for start in (0, *(mark + 1 for mark in marks)):
        for end in ends:
            part = name[start:end]
            # A number further on is a version or a copy, and not a taxon.
            if end > reached and part and part in known and not (start and part.isdigit()):
                found.append(part)
                reached = end
    return list(dict.fromkeys(found))


def find_tips(
    where: str,
    tips: dict[int, str],
    names: Sequence[str],
    titles: Sequence[str],
    tip_of: Mapping[str, str],
) -> tuple[list[int], list[str]]:
    """The node of each sequence, given the name of each tip node, and notes."""
    found: dict[int, int] = {}
    loose_tips = {node: loose(name) for node, name in tips.items()}
    listed = {
        row: tip_of[loose(name)]
        for row, name in (*enumerate(names), *enumerate(titles))
        if loose(name) in tip_of
    }
    _refuse_shared_tips(where, names, {}, _in_tree(listed, loose_tips))
    _match(where, found, loose_tips, listed)
    _match(where, found, tips, dict(enumerate(names)))
    for spellings in (names, titles):
        _match(where, found, loose_tips, dict(enumerate(map(loose, spellings))))
    taken = set(found.values())
    spare = {node: name for node, name in tips.items() if node not in taken}
    missing = [row for row in range(len(names)) if row not in found]
    notes = []
    if missing and _are_positions(spare, len(names)) and not any(names[r].isdigit() for r in found):
        found |= _by_number(where, spare, missing, len(names))
        notes.append(
            "The tree's numbered tips were matched to sequences by position, as in PAML: "
            f"{missing[0] + 1} is {names[missing[0]]!r}."
        )
    elif missing:
        unlisted = [row for row in missing if row not in listed]
        parts = _tips_within(where, unlisted, names, titles, set(loose_tips.values()))
        _refuse_shared_tips(where, names, {r: loose_tips[n] for r, n in found.items()}, parts)
        _match(where, found, loose_tips, parts)
        _refuse_missing(where, names, found, tips, listed)
        notes.append(
            f"Sequences matched to the tip that is part of their name: {len(parts)}, such as "
            f"{names[missing[0]]!r} to {parts[missing[0]]!r}."
        )
    return [found[row] for row in range(len(names))], notes


def _in_tree(wanted: dict[int, str], tips: dict[int, str]) -> dict[int, str]:
    """A table for a species tree says nothing of a gene's own tree."""
    present = set(tips.values())
    return {row: tip for row, tip in wanted.items() if tip in present}


def _are_positions(tips: dict[int, str], count: int) -> bool:
    """Taxonomy numbers, which may be part of the sequences' names, are far larger."""
    numbered = bool(tips) and all(map(_NUMBER.fullmatch, tips.values()))
    return numbered and min(map(int, tips.values())) <= count


def _tips_within(
    where: str, rows: list[int], names: Sequence[str], titles: Sequence[str], tips: Container[str]
) -> dict[int, str]:
    parts = {}
    for row in rows:
        within = names_within(loose(names[row]), tips)
        if titles and not within:
            within = names_within(loose(titles[row]), tips)
        if within[1:]:
            raise InputError(
                f"{where}: sequence {names[row]!r} fits the tips {within[0]!r} and "
                f"{within[1]!r}. Give its tip in a table, with --names."
            )
        if within:
            parts[row] = within[0]
    return parts


def _refuse_shared_tips(
    where: str, names: Sequence[str], settled: dict[int, str], wanted: dict[int, str]
) -> None:
    holders = {tip: row for row, tip in settled.items()}
    for row, tip in wanted.items():
        if holders.setdefault(tip, row) != row:
            raise InputError(
                f"{where}: sequences {names[holders[tip]]!r} and {names[row]!r} both fit the tip "
                f"{tip!r}. Keep one sequence a tip, or give the gene's own tree."
            )


def _refuse_missing(
    where: str,
    names: Sequence[str],
    found: dict[int, int],
    tips: dict[int, str],
    listed: dict[int, str],
) -> None:
    missing = [row for row in range(len(names)) if row not in found]
    if not missing:
        return
    taken = set(found.values())
    spare = [name for node, name in tips.items() if node not in taken]
    name = names[missing[0]]
    if tip := listed.get(missing[0]):
        raise InputError(
            f"{where}: has no tip {tip!r}, which --names gives for {name!r}."
            f"{suggestion(tip, spare)} Correct that row."
        )
    others = f", nor are {len(missing) - 1} more" if len(missing) > 1 else ""
    raise InputError(
        f"{where}: sequence {name!r} (number {missing[0] + 1} in the alignment) is not in "
        f"the tree{others}.{suggestion(name, spare)} "
        "Make the names agree, pair them with --names, or remove the sequence."
    )


def _match(where: str, found: dict[int, int], tips: dict[int, str], names: dict[int, str]) -> None:
    """Pair the sequences and tips that are still free and have the same name."""
    taken = set(found.values())
    nodes_of: dict[str, list[int]] = {}
    for node, name in tips.items():
        if node not in taken:
            nodes_of.setdefault(name, []).append(node)
    for row, name in names.items():
        if row in found or name not in nodes_of:
            continue
        node, *twins = nodes_of[name]
        if twins or node in taken:
            raise InputError(
                f"{where}: the name {name!r} fits more than one tip or sequence. "
                "Give each its own name."
            )
        found[row] = node
        taken.add(node)


def _by_number(where: str, tips: dict[int, str], rows: list[int], count: int) -> dict[int, int]:
    """PAML numbers tips by the order of the alignment, so only that very alignment will do."""
    if sorted(int(number) - 1 for number in tips.values()) != rows:
        raise InputError(
            f"{where}: the tree's {len(tips)} numbered tips are not the alignment's sequences "
            f"1 to {count}, each once. Use the alignment that the tree was made for, or name "
            "the tips."
        )
    return {int(number) - 1: node for node, number in tips.items()}
