"""Recognising HyPhy's results among files."""

import re

from fdr_plugin import Source

from ..folders import matching_files

_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_HYPHY_KEY = re.compile(r'"(MLE|analysis|branch attributes|data partitions|Evidence Ratios)"\s*:')
_SAVED_RESULT = re.compile(r'\s*\{\s*"(schema|provenance|results)"')


def is_json(source: Source) -> bool:
    return bool(_JSON_OBJECT.match(source.text))


def result_files(source: Source) -> list[Source]:
    return matching_files(source, _is_result, suffixes={".json"})


def _is_result(source: Source) -> bool:
    text = source.text
    return is_json(source) and not _SAVED_RESULT.match(text) and bool(_HYPHY_KEY.search(text))
