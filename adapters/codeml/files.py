"""Tells codeml's files apart by content, and finds the ones that lie together."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

from fdr_plugin import PACKED, InputError, Source

FileKind = Literal["main", "rst", "control", "other"]

USUAL_NAMES = ("rst", "mlc", "out", "codeml.ctl")
_READ_ANYWAY = ("rst", "mlc")
BY_PRODUCTS = r"2(NG|ML|base)\.\w+|4fold\.nuc|lnf|rub|rst1|rates"
_SCRATCH = re.compile(rf"{BY_PRODUCTS}|\..*")
_MAIN_MARKS = ("CODONML (in ", "AAML (in ", "Printing out site pattern counts")
_RST_OPENING = "Supplemental results for CODEML"
_RST_MARKS = ("Naive Empirical Bayes (NEB) probabilities for", "Posterior P for")
_WORDS: dict[FileKind, tuple[str, ...]] = {
    "main": _MAIN_MARKS,
    "rst": (_RST_OPENING, *_RST_MARKS),
    "control": ("seqfile",),
}
_SETTING = re.compile(r"^[ \t]*(\w+)[ \t]*=[ \t]*([^*#\n]*)", re.MULTILINE)
_CONTROL_MARK = re.compile(r"^[ \t]*seqfile[ \t]*=", re.MULTILINE)
_LONGEST_CONTROL = 50_000
_LARGEST_UNNAMED_FILE = 500_000_000
_CROWD = 50
_GLANCE_BYTES = 2**16
_folders: WeakKeyDictionary[Source, Folder] = WeakKeyDictionary()


def kind_of(source: Source) -> FileKind:
    text = source.text
    if text[:100].lstrip().startswith(_RST_OPENING):
        return "rst"
    if _has_line(text, _MAIN_MARKS):
        return "main"
    if _has_line(text, _RST_MARKS):
        return "rst"
    if len(text) < _LONGEST_CONTROL and "seqfile" in text and _CONTROL_MARK.search(text):
        return "control"
    return "other"


def text_of(source: Source) -> str:
    """Editors turn spaces into tabs and back, so no parser may tell them apart."""
    return source.text.replace("\t", " ")


def _has_line(text: str, openings: tuple[str, ...]) -> bool:
    return text.startswith(openings) or any(f"\n{opening}" in text for opening in openings)


@dataclass(frozen=True)
class Control:
    folder: Path
    settings: dict[str, str]

    def name(self, setting: str) -> str:
        """The last part of a path, whichever system wrote it."""
        return self.settings.get(setting, "").replace("\\", "/").rpartition("/")[2]

    def file(self, setting: str) -> Path | None:
        return locate(self.folder, self.settings.get(setting, ""))


def locate(folder: Path, written: str) -> Path | None:
    """Find a file that a run names, also after the run was moved or its files compressed."""
    path = written.replace("\\", "/")
    name = path.rpartition("/")[2]
    # Most of these are missing, which os.access finds fastest. Path raises on a long name.
    for relative in dict.fromkeys((path, name)) if name and "\0" not in path else ():
        place = os.path.join(folder, relative)  # noqa: PTH118
        for suffix in ("", *PACKED):
            if os.access(place + suffix, os.F_OK) and os.path.isfile(place + suffix):  # noqa: PTH113
                return folder / (relative + suffix)
    return None


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:  # A link that loops, or leads where we may not look.
        return False


def _glance(entry: os.DirEntry[str]) -> str | None:
    """A small ASCII file's text, at a fraction of the cost of a Source, to rule the file out."""
    try:
        descriptor = os.open(entry, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            content, more = os.read(descriptor, _GLANCE_BYTES), os.read(descriptor, 1)
        finally:
            os.close(descriptor)
    except OSError:
        return None
    return content.decode() if not more and content.isascii() and 0 not in content else None


def folder_of(source: Source) -> Folder:
    """Recognising a folder and reading it share its files."""
    assert source.path
    if source not in _folders:
        _folders[source] = Folder(source.path)
    return _folders[source]


def is_run_folder(source: Source) -> bool:
    folder = folder_of(source)
    return bool(folder.files("main") or folder.files("rst"))


def folders_around(files: Iterable[Source]) -> dict[Source, Folder]:
    """Each file's likely company. A folder is listed once, however many of its files are given."""
    within: dict[Path, list[Source]] = defaultdict(list)
    for file in files:
        if file.path:
            within[file.path.parent].append(file)
    folders = {path: Folder(path, given) for path, given in within.items()}
    return {file: folders[path].around(file) for path, given in within.items() for file in given}


class Folder:
    """A folder's files. `known` are any that may have been read already."""

    def __init__(self, path: Path, known: Iterable[Source] = ()) -> None:
        self.path = path
        self._sources = {str(source.path): source for source in known}
        self._glances: dict[str, str | None] = dict.fromkeys(_READ_ANYWAY)
        self._kinds: dict[str, tuple[Source, FileKind] | None] = {}
        self._files: dict[FileKind, list[Source]] = {}

    def around(self, file: Source) -> Folder:
        """The folder or, if it is crowded, only the files named like this one or as usual."""
        assert file.path
        if len(self._entries) <= _CROWD:
            return self
        stems = dict.fromkeys(_stem(name) for name in (*USUAL_NAMES, file.path.name))
        part = Folder(self.path)
        part._sources, part._glances, part._kinds = self._sources, self._glances, self._kinds
        part._entries = [entry for stem in stems for entry in self._by_stem[stem]]
        return part

    @cached_property
    def _by_stem(self) -> dict[str, list[os.DirEntry[str]]]:
        entries = defaultdict(list)
        for entry in self._entries:
            entries[_stem(entry.name)].append(entry)
        return entries

    def source(self, path: Path) -> Source:
        """The same object for the same file, so that it is read once."""
        name = str(path)
        return self._sources.setdefault(name, Source(name, path))

    def files(self, kind: FileKind) -> list[Source]:
        if kind not in self._files:
            words = _WORDS[kind]
            self._files[kind] = self._find(kind, lambda text: any(map(text.__contains__, words)))
        return self._files[kind]

    def others(self, wanted: Callable[[str], object]) -> list[Source]:
        """The files that are not codeml's own, and whose text is wanted."""
        return [file for file in self._find("other", wanted) if wanted(file.text)]

    def _find(self, kind: FileKind, may_be: Callable[[str], object]) -> list[Source]:
        found = []
        for entry in self._entries:
            if entry.name not in self._glances:
                self._glances[entry.name] = _glance(entry)
            text = self._glances[entry.name]
            file = self._identify(entry) if text is None or may_be(text) else None
            if file and file[1] == kind:
                found.append(file[0])
        return found

    def _identify(self, entry: os.DirEntry[str]) -> tuple[Source, FileKind] | None:
        if entry.name not in self._kinds:
            self._kinds[entry.name] = None
            # Folders hold all sorts of files that the user did not ask about.
            with suppress(InputError, OSError):
                source = self.source(self.path / entry.name)
                if entry.stat().st_size < _LARGEST_UNNAMED_FILE and source.text:
                    self._kinds[entry.name] = source, kind_of(source)
        return self._kinds[entry.name]

    @cached_property
    def _entries(self) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self.path) as listing:
                entries = [e for e in listing if not _SCRATCH.fullmatch(e.name) and _is_file(e)]
        except OSError:
            return []
        return sorted(entries, key=lambda entry: (entry.name not in USUAL_NAMES, entry.name))

    @property
    def name(self) -> str:
        return self.real_path.name if self.path.name in ("", "..") else self.path.name

    @cached_property
    def identity(self) -> Hashable:
        """The same by whichever path the folder is reached."""
        try:
            status = self.path.stat()
        except OSError:
            return self.path
        return (status.st_dev, status.st_ino) if status.st_ino else self.real_path

    @cached_property
    def real_path(self) -> Path:
        return self.path.resolve()

    @cached_property
    def controls(self) -> dict[str, list[Control]]:
        """By the alignment that they name."""
        controls = defaultdict(list)
        for file in self.files("control"):
            settings = {key: _value(key, text) for key, text in _SETTING.findall(file.text)}
            controls[settings["seqfile"]].append(Control(self.path, settings))
        return controls


def _value(setting: str, text: str) -> str:
    """codeml reads one word, and so allows a comment without a mark, except after NSsites."""
    words = text.split()
    return " ".join(words if setting == "NSsites" else words[:1])


def _stem(name: str) -> str:
    return name.partition(".")[0]
