"""Reads a table of genes, whose paths count from the table's own folder."""

import csv
import os
from pathlib import Path

from ..errors import InputError
from ..io.source import Source, as_text
from ..io.workbook import table_text
from ..options import Options
from ..pipeline.file_names import declared
from ..pipeline.folder_contents import some_names
from .data_sets import gene_of_alignment
from .entries import kind_of
from .manifest_rows import Header, find_header, read_rows
from .task import Task, gene_in_study


def root_of(manifest: Source) -> Path:
    return manifest.path.absolute().parent.resolve() if manifest.path else Path.cwd()


def is_manifest(source: Source) -> bool:
    """A table of sites may have a column headed `result` too, but no path under it."""
    try:
        tasks, _ = tasks_of(source, Options())
    except InputError:
        return False
    return any(os.path.lexists(path) for task in tasks for path in task.paths)


def tasks_of(manifest: Source, options: Options) -> tuple[list[Task], list[str]]:
    """The genes, and notes."""
    root, lines = root_of(manifest), table_text(manifest).split("\n")
    try:
        header = find_header(manifest, lines, root, options.gene_column)
        rows, comments = read_rows(manifest, lines, header)
    except csv.Error as error:
        raise InputError(f"{manifest.name}: is not a table ({error}); check its quotes") from error
    notes = _column_notes(manifest, header, list(rows.values()), options)
    if comments:
        notes.append(f"Lines of the manifest that were taken for comments: {some_names(comments)}.")
    named = {
        line: {name: cell for name, cell in zip(header.columns, cells, strict=False) if cell}
        for line, cells in rows.items()
    }
    return _tasks(manifest, named, options), notes


def _tasks(manifest: Source, rows: dict[int, dict[str, str]], options: Options) -> list[Task]:
    root = root_of(manifest)
    tasks: list[Task] = []
    lines: dict[object, int] = {}
    for line, row in rows.items():
        task = _task(row, root, options)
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


def _column_notes(
    manifest: Source, header: Header, rows: list[list[str]], options: Options
) -> list[str]:
    notes, unknown = [], []
    for at, (heading, column) in enumerate(zip(header.headings, header.columns, strict=True)):
        cell = next((row[at] for row in rows if any(row[at : at + 1])), None)
        if column == "tree" and heading.lower() != column:
            notes.append(f"The manifest's column {heading!r} gives the trees.")
        if column or cell is None:
            continue
        unknown.append(repr(heading) if heading else f"column {at + 1}")
        path = _path(root_of(manifest), cell)
        is_tree = os.path.lexists(path) and kind_of(path, options) == "tree"
        if is_tree and "tree" not in header.columns:
            raise InputError(
                f"{manifest.name}: {unknown[-1]} is an unknown column that holds trees; head it "
                "`tree`, or remove it"
            )
    if unknown:
        notes.append(
            f"Unknown columns of the manifest, which are not used: {', '.join(unknown)}. "
            "The known ones are gene, alignment, tree, result and null."
        )
    return notes


def _path(root: Path, cell: str) -> Path:
    return root / os.path.expanduser(cell.replace("\\", "/"))  # noqa: PTH111 (Path raises)


def _task(row: dict[str, str], root: Path, options: Options) -> Task:
    if "input" in row:
        is_alignment = kind_of(_path(root, row["input"]), options) == "alignment"
        row = {"alignment" if is_alignment else "result": row["input"]} | row
    paths = {
        name: _path(root, row[name])
        for name in ("result", "null", "alignment", "tree")
        if row.get(name, "NA") not in ("NA", "-")
    }
    main = paths.get("result") or paths.get("alignment")
    if main is None:
        problem = "the manifest gives no alignment or result"
        return Task(gene=row.get("gene", ""), root=root, problem=problem)
    named = (gene_in_study if "result" in paths else gene_of_alignment)(main.name)
    if main.name in declared("run_files"):
        named = as_text(main.parent.name)
    return Task(
        gene=row.get("gene", named),
        root=root,
        results=tuple(paths[n] for n in ("result", "null") if n in paths and "result" in paths),
        alignment=paths.get("alignment"),
        tree=paths.get("tree"),
    )
