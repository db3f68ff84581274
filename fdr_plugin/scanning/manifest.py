"""Reads a table of genes, whose paths count from the table's own folder."""

import csv
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..io.source import Source, as_text
from ..pipeline.file_names import declared, role_of
from .task import Task, gene_in_study

_SPELLINGS = {
    "gene": ("gene", "name", "id", "geneid", "genename"),
    "alignment": ("alignment", "fasta", "msa", "seqfile"),
    "tree": ("tree", "newick"),
    "result": ("result", "results", "run", "folder", "json", "codeml", "hyphy"),
    "null": ("null",),
    "input": ("input", "path", "file"),
}
_COLUMNS = {spelling: name for name, known in _SPELLINGS.items() for spelling in known}
_DELIMITERS = "\t,; "


def tasks_of(manifest: Source) -> list[Task]:
    root = manifest.path.absolute().parent.resolve() if manifest.path else Path.cwd()
    tasks: list[Task] = []
    lines: dict[object, int] = {}
    try:
        rows = list(_rows(manifest, root))
    except csv.Error as error:
        raise InputError(f"{manifest.name}: is not a table ({error}); check its quotes") from error
    for line, row in rows:
        task = _task(row, root)
        if not task.gene:
            raise InputError(f"{manifest.name}, line {line}: names no gene, alignment or result")
        own = [path.resolve() for path in task.results[:1] or filter(None, [task.alignment])]
        for claim in (task.gene, *own):
            if lines.setdefault(claim, line) != line:
                raise InputError(
                    f"{manifest.name}, line {line}: {task.shorten(str(claim))} is also on line "
                    f"{lines[claim]}; give each gene one row, under a name of its own"
                )
        tasks.append(task)
    if not tasks:
        raise InputError(f"{manifest.name}: lists no gene; add a row for each")
    return tasks


def _rows(manifest: Source, root: Path) -> Iterator[tuple[int, dict[str, str]]]:
    lines = manifest.text.split("\n")
    start, names, delimiter = _header(manifest, lines, root)
    body = [
        "" if line.lstrip().startswith(("#", "```")) else line.strip(" ") + "\n"
        for line in lines[start:]
    ]
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells, number = [cell.strip() for cell in row], start + reader.line_num
        if any("\n" in cell for name, cell in zip(names, cells, strict=False) if name):
            raise InputError(
                f"{manifest.name}, line {number}: a name runs over several lines; close its quotes"
            )
        if any(cells[len(names) :]):
            raise InputError(
                f"{manifest.name}, line {number}: has more cells than the header; "
                "put quotes around a name that holds the separator"
            )
        if any(cells):
            yield number, {name: cell for name, cell in zip(names, cells, strict=False) if cell}


def _header(manifest: Source, lines: list[str], root: Path) -> tuple[int, list[str], str]:
    """The number of lines before the rows, the columns' names, and the separator."""
    first = next((line.strip() for line in lines if line.strip() and line[0] != "#"), "")
    for number, line in enumerate(lines[:20], 1):
        delimiter = next((each for each in _DELIMITERS if each in line.strip()), "\t")
        cells = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True), [])
        names = [_column(cell) for cell in cells]
        is_title = delimiter == " " and not all(names)
        if {"alignment", "result", "input"}.intersection(names) and not is_title:
            if len(set(filter(None, names))) < sum(map(bool, names)):
                raise InputError(
                    f"{manifest.name}, line {number}: two columns mean the same; keep one each "
                    "of gene, alignment, tree, result and null"
                )
            return number, names, delimiter
    if first and os.path.exists(root / first):  # noqa: PTH110 (Path raises on a long name)
        return 0, ["input"], "\t"
    raise InputError(
        f"{manifest.name}: is neither a folder of genes nor a manifest, whose header has the "
        "columns gene, and alignment or result; for one gene use `fit` or `select`"
    )


def _column(heading: str) -> str:
    word = re.sub(r"[\W_]", "", heading.lower())
    return _COLUMNS.get(word) or _COLUMNS.get(re.sub("(file|path)$", "", word), "")


def _task(row: dict[str, str], root: Path) -> Task:
    if "input" in row:
        row = {
            "alignment" if role_of(row["input"]) == "alignment" else "result": row["input"]
        } | row
    paths = {
        name: root / os.path.expanduser(row[name].replace("\\", "/"))  # noqa: PTH111 (Path raises)
        for name in ("result", "null", "alignment", "tree")
        if row.get(name, "NA") not in ("NA", "-")
    }
    main = paths.get("result") or paths.get("alignment")
    if main is None:
        problem = "the manifest gives no alignment or result"
        return Task(gene=row.get("gene", ""), root=root, problem=problem)
    named = (
        as_text(main.parent.name)
        if main.name in declared("run_files")
        else gene_in_study(main.name)
    )
    return Task(
        gene=row.get("gene", named),
        root=root,
        results=tuple(paths[n] for n in ("result", "null") if n in paths and "result" in paths),
        alignment=paths.get("alignment"),
        tree=paths.get("tree"),
    )
