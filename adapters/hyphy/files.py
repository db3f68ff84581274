"""Recognising HyPhy's results among files."""

import re

from fdr_plugin import Source
from fdr_plugin.phylo.formats import is_gard_json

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
    if not is_json(source) or _SAVED_RESULT.match(text) or is_gard_json(text):
        return False
    return bool(_HYPHY_KEY.search(text))
