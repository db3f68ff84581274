"""Newick text, with PAML's and HyPhy's additions."""

import math
import re
from itertools import accumulate

from ..errors import InputError
from .limits import MAX_TREE_NODES
from .tree import Node, Tree

QUOTED = r"""'(?:[^'\n]|'')*+'|"[^"\n]*+\""""
_COMMENT = r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"
_TOKEN = re.compile(
    rf"""\s*+(?:(?P<comment>{_COMMENT})|(?P<quoted>{QUOTED})
    |:(?:\s|{_COMMENT})*+(?P<length>[^\s(),:;\[\]\#$@{{']*+)
    |(?P<text>[^(),:;\[\]'"][^(),:;\[\]]*+)|(?P<sign>.))""",
    re.X | re.S,
)
_LABELS = re.compile(r"(?:^|\s)(?=[#$@]\s*[\d.]|\{)")
_DECIMAL_COMMA = re.compile(r",\d+(?:[eE][-+]?\d+)?\s*[,)]")
_PLAIN_NAME = re.compile(r"[\w.|/+-]+")
# As R and others write it before a tree. Unlike a remark in brackets, the tree ends in a semicolon.
_TREE_NAME = r'(?!//)[^\s()\[\];=",]*+[ \t]*+=?[ \t]*+"?(?=\((?:[^;\s]|[ ]\#)*\)[^;\s()]*+;)'
_NEXT_ITEM = re.compile(
    rf"""{_COMMENT}|^[ \t]*(?P<end>//)
    |^[ \t]*(?:\d+[ \t]+)?(?P<count>\d{{1,9}})(?=(?:\s|{_COMMENT})*+\()
    |(?P<tree>(?:^|(?<=[;\]]))[ \t]*+(?:{_TREE_NAME})?\()""",
    re.X | re.M,
)
_OPENING = re.compile(rf"(?:\s|{_COMMENT})*+(?=\()")


def quote(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else "'" + name.replace("'", "''") + "'"


def unquote(word: str) -> str:
    if not re.fullmatch(QUOTED, word):
        return word
    return word[1:-1].replace("''", "'") if word[0] == "'" else word[1:-1]


def parse_newick(where: str, text: str) -> list[Tree]:
    """Every tree, but for those that follow the counted ones or a `//` line: they are notes."""
    text = _unwrapped(text)
    trees: list[Tree] = []
    wanted = math.inf
    at, room = 0, MAX_TREE_NODES
    while (item := _NEXT_ITEM.search(text, at)) and not (item["end"] and trees):
        at = item.end()
        if len(trees) >= wanted and item["tree"]:
            break
        if item["count"] and (opening := _OPENING.match(text, at)):
            wanted = len(trees) + int(item["count"])
            at = opening.end() + 1
        elif not item["tree"]:
            continue
        nodes, at = _Parser(where, text, at, room).parse()
        room -= len(nodes)
        # One name in brackets is a remark.
        if len(nodes) > 2:
            trees.append(Tree(nodes, where))
    return trees


def _unwrapped(text: str) -> str:
    """Join the lines of trees that were cut at a fixed width, even within a name or a number."""
    lines = text.split("\n")
    depths = accumulate(line.count("(") - line.count(")") for line in lines)
    widths = [len(line) if depth > 0 else 0 for line, depth in zip(lines, depths, strict=True)]
    full = max(widths)
    return "".join(
        line if 0 < width == full and not line.endswith((",", ";")) else line + "\n"
        for line, width in zip(lines, widths, strict=True)
    )


class _Parser:
    """Reads one tree, from just after its opening bracket."""

    def __init__(self, where: str, text: str, at: int, room: int) -> None:
        self.where, self.text, self.at, self.room = where, text, at, room
        self.nodes = [Node(-1), Node(0)]
        self.current = 1
        self.may_open = True

    def parse(self) -> tuple[list[Node], int]:
        while token := _TOKEN.match(self.text, self.at):
            if self.current == 0 and (token["sign"] == ";" or self._starts_something_else(token)):
                return self.nodes, token.end() if token["sign"] == ";" else self.at
            self.at = token.end()
            if token["sign"]:
                self._sign(token["sign"])
            elif not token["comment"]:
                self._describe(token)
        if self.current != 0:
            raise self._error("the tree ends with a bracket still open")
        return self.nodes, self.at

    def _starts_something_else(self, token: re.Match[str]) -> bool:
        """Where the semicolon is missing, the tree ends with its last line."""
        word = token[0].lstrip()
        on_new_line = "\n" in token[0][: -len(word)] or self.text[self.at - 1] == "\n"
        return word.startswith("//") or (on_new_line and word[0] not in ",):")

    def _sign(self, sign: str) -> None:
        parent = self.nodes[self.current].parent
        if sign == "(" and self.may_open:
            self._add(self.current)
        elif sign == "," and parent >= 0:
            self._add(parent)
        elif sign == ")" and parent >= 0:
            self.current, self.may_open = parent, False
        elif sign == ";":
            raise self._error("the tree ends with a bracket still open")
        else:
            raise self._error(f"the tree has an unexpected {sign!r}")

    def _add(self, parent: int) -> None:
        if len(self.nodes) >= self.room:
            raise InputError(
                f"{self.where}: has more tree nodes than the limit, {MAX_TREE_NODES:,}. "
                "Keep one tree, and prune it to the alignment's sequences."
            )
        self.current, self.may_open = len(self.nodes), True
        self.nodes.append(Node(parent))

    def _describe(self, token: re.Match[str]) -> None:
        node = self.nodes[self.current]
        if token["length"] is not None:
            node.length = self._length(node, token["length"])
        elif node.name or not math.isnan(node.length):
            node.labels += " " + self._label(token)
        elif token["quoted"]:
            node.name = unquote(token["quoted"])
        else:
            name, *labels = _LABELS.split(token["text"], maxsplit=1)
            node.name = " ".join(name.split())
            node.labels += "".join(labels).strip()
        self.may_open = False

    def _label(self, token: re.Match[str]) -> str:
        if token["text"] and not _LABELS.match(token["text"]):
            raise self._error(f"the tree has an unexpected {token['text'].strip()[:30]!r}")
        return unquote(token["quoted"] or token["text"].strip())

    def _length(self, node: Node, text: str) -> float:
        if text.isdigit() and _DECIMAL_COMMA.match(self.text, self.at):
            raise self._error("a branch length has a decimal comma", "Write a decimal point")
        try:
            length = float(text or "nan")
        except ValueError:
            length = math.inf
        if math.isinf(length) or not math.isnan(node.length):
            raise self._error(f"{text[:30]!r} follows a colon but is not the branch's length")
        return length

    def _error(
        self, cause: str, remedy: str = "Check its brackets, and quote names with punctuation"
    ) -> InputError:
        line = self.text.count("\n", 0, self.at - 1) + 1
        column = self.at - 1 - self.text.rfind("\n", 0, self.at - 1)
        return InputError(f"{self.where}: line {line}, column {column}: {cause}. {remedy}.")
