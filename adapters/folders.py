"""Finding an adapter's files in a folder."""

from collections.abc import Callable, Sequence

from fdr_plugin import InputError, Source


def matching_files(
    source: Source, matches: Callable[[Source], bool], *, suffixes: set[str]
) -> list[Source]:
    """The source itself if it matches; for a folder, its matching files with such a suffix."""
    if source.path is None or not source.is_folder:
        return [source] if matches(source) else []
    paths = [
        path
        for path in sorted(source.path.iterdir())
        if suffixes.intersection(map(str.lower, path.suffixes))
        and not path.name.startswith((".", "~$"))
        and path.is_file()
    ]
    return [file for file in map(Source.of, paths) if matches(file)]


def only_file(source: Source, files: Sequence[Source], what: str) -> Source:
    if len(files) != 1:
        names = ", ".join(file.name for file in files[:5]) + (", ..." if files[5:] else "")
        raise InputError(f"{source.name}: holds {len(files)} {what} ({names}). Name the files.")
    return files[0]
