"""The matrix and the trees of a NEXUS file.

Biopython's reader is not used: it cannot read the NOLABELS matrices that HyPhy writes.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..codon.genetic_code import IUPAC
from ..errors import InputError
from .alignment import Alignment
from .limits import check_size
from .newick import QUOTED, quote, unquote
from .sequences import build_alignment

# A quote opens only at the start of a word, so that 5'UTR is a plain name.
_OPENED_QUOTE = rf"(?<![^\s(,=\]])(?:{QUOTED})"
_TOKEN = re.compile(rf"{_OPENED_QUOTE}|[\[\];]")
_BRACKET = re.compile(r"[\[\]]")
_WORD = re.compile(rf"{QUOTED}|[^\s,]+")
_ROW = re.compile(rf"\s*({QUOTED}|\S+)(.*)")
_SETTING = re.compile(rf"(\w+)(?:\s*=\s*({QUOTED}|\S+))?")
_TIP = re.compile(rf"(?<=[(,])\s*({QUOTED}|[^\s(),:#${{]+)|{_OPENED_QUOTE}")
_TREE_NAME = re.compile(rf"(?:{QUOTED}|[^=])*+=")
_RANGE = re.compile(r"[^=]*=\s*(\d{1,12})\s*-\s*(\d{1,12})\s*")
_BASE_SET = re.compile(r"[{(]([TCAGUtcagu,]+)[})]")
_LETTER_OF_SET = {frozenset(bases): letter for letter, bases in reversed(IUPAC.items())}


def read_nexus(where: str, text: str) -> Alignment:
    settings: dict[str, str] = {}
    taxa: list[str] = []
    matrices = []
    for block, command, body in _commands(text):
        if command == "taxlabels":
            taxa = _words(body)
        elif block in ("taxa", "data", "characters") and command in ("dimensions", "format"):
            settings |= {key.lower(): unquote(value) for key, value in _SETTING.findall(body)}
        elif block in ("data", "characters") and command == "matrix":
            matrices.append(body)
    if len(matrices) != 1:
        raise InputError(
            f"{where}: has {len(matrices)} whole MATRIX commands. Give a file with one, "
            "and check that it is not cut off."
        )
    alignment = build_alignment(where, *_matrix(where, matrices[0], settings, taxa))
    trees = text if nexus_partitions(text) else "\n".join(nexus_trees(text))
    return replace(alignment, newick=trees or None)


def nexus_partitions(text: str) -> list[tuple[int, str]]:
    """The last site and the tree of each CHARSET, if several tile the sites and each has a tree."""
    sets = [_RANGE.fullmatch(body) for _, command, body in _commands(text) if command == "charset"]
    if len(sets) < 2 or not all(sets) or len(trees := nexus_trees(text)) != len(sets):
        return []
    ranges = sorted((int(s[1]), int(s[2]), tree) for s, tree in zip(sets, trees, strict=True) if s)
    starts = [1, *(last + 1 for _, last, _ in ranges[:-1])]
    tiled = all(
        start == first <= last for start, (first, last, _) in zip(starts, ranges, strict=True)
    )
    return [(last, tree) for _, last, tree in ranges] if tiled else []


def nexus_trees(text: str) -> list[str]:
    """Each tree as Newick text, with its tips translated."""
    translation: dict[str, str] = {}
    trees = []
    for block, command, body in _commands(text):
        if command == "taxlabels":
            taxa = _words(body)
            translation = {str(i): name for i, name in enumerate(taxa, 1)} | {t: t for t in taxa}
        elif block == "trees" and command == "translate":
            words = _words(body)
            translation = dict(zip(words[::2], words[1::2], strict=False))
        elif block == "trees" and command in ("tree", "utree"):
            name = _TREE_NAME.match(body)
            trees.append(_translated(body[name.end() if name else 0 :].strip(), translation) + ";")
    return trees


def _translated(newick: str, translation: dict[str, str]) -> str:
    def translate(tip: re.Match[str]) -> str:
        return quote(translation[tip[1]]) if tip[1] in translation else tip[0]

    return _TIP.sub(translate, newick)


def _commands(text: str) -> Iterator[tuple[str, str, str]]:
    """Block, command and the command's body."""
    block = ""
    for statement in _statements(text.lstrip()[len("#NEXUS") :]):
        command, body = [*statement.split(maxsplit=1), "", ""][:2]
        if command.lower() == "begin":
            block = body.strip().lower()
        yield block, command.lower(), body


def _statements(text: str) -> Iterator[str]:
    """What stands before each semicolon, without comments."""
    pieces: list[str] = []
    at = 0
    while token := _TOKEN.search(text, at):
        pieces.append(text[at : token.start()])
        at = token.end()
        if token[0] == ";":
            yield "".join(pieces)
            pieces = []
        elif token[0] == "[":
            at = _comment_end(text, at)
        else:
            pieces.append(token[0])


def _comment_end(text: str, at: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(text, at):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            return bracket.end()
    return len(text)


def _words(body: str) -> list[str]:
    return [unquote(word) for word in _WORD.findall(body)]


def _is_on(settings: dict[str, str], key: str) -> bool:
    return settings.get(key, "no").lower() != "no"


def _matrix(
    where: str, body: str, settings: dict[str, str], taxa: list[str]
) -> tuple[list[str], list[str]]:
    if _is_on(settings, "transpose"):
        raise InputError(f"{where}: the matrix is transposed. Save it with one row a sequence.")
    if not re.fullmatch(r"\d{1,12}", settings.get("nchar", "")):
        raise InputError(f"{where}: DIMENSIONS gives no NCHAR. Add the alignment's length.")
    length = int(settings["nchar"])
    check_size(where, len(taxa), length)
    lines = [line for line in body.split("\n") if line.strip()]
    interleaved = _is_on(settings, "interleave")
    if "nolabels" in settings or settings.get("labels", "").lower() == "no":
        names, rows = taxa, _unlabelled_rows(lines, len(taxa), length, interleaved)
    else:
        names, rows = _labelled_rows(lines, length, interleaved)
    _check_dimensions(where, names, rows, settings)
    special = {"gap": "-", "missing": "?", "matchchar": "."}
    table = {ord(settings[key][0]): usual for key, usual in special.items() if settings.get(key)}
    return names, [row.translate(table) for row in rows]


def _check_dimensions(
    where: str, names: list[str], rows: list[str], settings: dict[str, str]
) -> None:
    for name, row in zip(names, rows, strict=False):
        if len(row) != int(settings["nchar"]):
            raise InputError(
                f"{where}: sequence {name[:50]!r} has {len(row)} characters, but NCHAR is "
                f"{settings['nchar']}. Correct one of them, and quote names that have spaces."
            )
    promised = settings.get("ntax", str(len(names)))
    if len(names) != len(rows) or promised.lstrip("0") != str(len(rows)):
        raise InputError(
            f"{where}: the matrix has {len(rows)} sequences and {len(names)} names, but NTAX is "
            f"{promised}. Correct the matrix, TAXLABELS or NTAX."
        )


def _letters(text: str) -> str:
    def letter(bases: re.Match[str]) -> str:
        found = frozenset(bases[1].upper().replace("U", "T")) - {","}
        return _LETTER_OF_SET.get(found, bases[0])

    return _BASE_SET.sub(letter, "".join(text.split()))


def _unlabelled_rows(lines: list[str], count: int, length: int, interleaved: bool) -> list[str]:
    if interleaved:
        return [_letters("".join(lines[row::count])) for row in range(count)]
    letters = _letters("".join(lines))
    return [letters[start : start + length] for start in range(0, len(letters), length or 1)]


def _labelled_rows(lines: list[str], length: int, interleaved: bool) -> tuple[list[str], list[str]]:
    named: list[tuple[str, list[str]]] = []
    size = length
    for line in lines:
        row = _ROW.match(line)
        if row and (interleaved or size >= length):
            named.append((unquote(row[1]), []))
            line, size = row[2], 0
        named[-1][1].append(_letters(line))
        size += len(named[-1][1][-1])
    if interleaved:
        joined: dict[str, list[str]] = {}
        for name, pieces in named:
            joined.setdefault(name, []).extend(pieces)
        named = list(joined.items())
    return [name for name, _ in named], ["".join(pieces) for _, pieces in named]
