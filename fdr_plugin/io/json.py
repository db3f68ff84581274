"""Strict JSON, in which NaN and the infinities become null."""

import os
from collections.abc import Iterable, Mapping

import msgspec
import numpy as np

from ..errors import InputError


def dumps(document: object, *, indented: bool = False) -> str:
    try:
        text = msgspec.json.encode(document, enc_hook=_plain)
    except (TypeError, ValueError) as error:
        raise InputError(f"the result cannot be written as JSON: {error}") from error
    return (msgspec.json.format(text) + b"\n" if indented else text).decode()


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(type(value).__name__)
