"""Which files are tables."""

from fdr_plugin import Options, Source, is_workbook

from ..folders import matching_files
from ..hyphy.files import is_json
from .beb_list import is_beb_list
from .layout import find_splitter
from .screen import is_screen_output

_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".res", ".xlsx"}


def table_files(source: Source, options: Options) -> list[Source]:
    return matching_files(source, lambda file: _is_table(file, options), suffixes=_SUFFIXES)


def _is_table(source: Source, options: Options) -> bool:
    if is_workbook(source):
        return True
    if is_json(source):
        return False
    text = source.text
    return is_beb_list(text) or is_screen_output(text) or find_splitter(text, options) is not None
