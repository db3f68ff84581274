"""What each file and subfolder of a study is."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from .. import registry
from ..errors import InputError
from ..io.source import Source, plain_name
from ..options import Options
from ..pipeline.file_names import Role, declared, role_of
from ..pipeline.folder_contents import adapter_of, some_names
from .tree_files import BY_PRODUCTS, tree_rank
lazy from ..phylo.trees import read_trees

Kind = Role | Literal["by-product", "empty", "other"]

UNUSED: dict[Kind, str] = {
    "by-product": "by-products of other programs",
    "empty": "empty files",
    "other": "neither alignments, trees nor results",
}
# Any program may have written these, so their content decides.
_VAGUE_ENDINGS = ("out", "json", "nex", "nexus", "nxs")
_LARGEST_UNNAMED_FILE = 2**27
_TREE_OPENING = re.compile(r"[\d\s]*+(?:\[[^\]]*+\]\s*+)?\([^;]*,|\s*#NEXUS", re.IGNORECASE)


class Unused:
    """The files that no gene uses, by reason."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._names: dict[str, list[str]] = defaultdict(list)

    def add(self, reason: str, paths: Iterable[Path]) -> None:
        for path in paths:
            self._names[reason].append(str(path.relative_to(self._root)))

    def notes(self) -> list[str]:
        return [
            f"Not used, as {reason}: {len(names):,} ({some_names(sorted(names))})."
            for reason, names in self._names.items()
        ]


def by_kind(files: Iterable[Path], options: Options) -> dict[Kind, list[Path]]:
    found: dict[Kind, list[Path]] = defaultdict(list)
    for file in files:
        found[kind_of(file, options)].append(file)
    return found


def kind_of(path: Path, options: Options) -> Kind:
    """A telling name is believed, so that a damaged gene fails and does not vanish."""
    name = plain_name(path.name)
    if _by_products().fullmatch(name):
        return "by-product"
    if tree_rank(name) is not None:
        return "tree"
    role = "result" if name in declared("run_files") else role_of(name)
    *_, tag, ending = f".{name}".lower().split(".")
    is_telling = ending not in _VAGUE_ENDINGS or tag in declared("tags")
    return role if role and role != "table" and is_telling else _by_content(path, role, options)


def _by_content(path: Path, role: Role | None, options: Options) -> Kind:
    source = Source.of(path)
    try:
        if not path.is_file() or (not role and path.stat().st_size > _LARGEST_UNNAMED_FILE):
            return role or "other"
        if not source.data:
            return "empty"
    except InputError, OSError, ValueError:
        return role or "other"
    if adapter := adapter_of(source, options):
        if adapter.read_data and not adapter.endings:
            return "alignment"
        if adapter.priority >= 0:
            return "result"
        # Adapters of low priority, such as that for tables, take nearly any text.
        with suppress(InputError):
            return "table" if role or adapter.read([source], options) else "other"
    if role == "result" and plain_name(path.name).endswith(".json") and not _is_json(source):
        return "result"
    return "tree" if _is_tree(source) else "other"


def _is_json(source: Source) -> bool:
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(source.text, type=msgspec.Raw) is not None
    return False


def _is_tree(source: Source) -> bool:
    with suppress(InputError):
        return bool(_TREE_OPENING.match(source.text) and read_trees(source))
    return False


@cache
def _by_products() -> re.Pattern[str]:
    patterns = (adapter.by_products for adapter in registry.adapters())
    return re.compile("|".join(f"(?:{each})" for each in (BY_PRODUCTS, *filter(None, patterns))))
