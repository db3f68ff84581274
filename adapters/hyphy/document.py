"""A HyPhy JSON file whose top-level blocks are decoded only when they are asked for."""

import re
from dataclasses import dataclass
from typing import Any

import msgspec

from fdr_plugin import InputError, Source

OWN_BLOCK = "fdr-plugin"
"""The top-level key under which `--format hyphy` stores a selection."""

_DECODER = msgspec.json.Decoder(float_hook=float)  # Python's float takes HyPhy's infinity, 1e9999.
_STRING_OR_BARE_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|-?(?:infinity|inf|nan)\b', re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Document:
    name: str
    blocks: dict[str, msgspec.Raw]

    @classmethod
    def of(cls, source: Source) -> Document:
        # Stripping the whole text would copy it.
        if source.text[max(source.text.rfind("}"), 0) :].rstrip() != "}":
            raise _invalid(source.name, "it does not end with its closing brace")
        decode = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
        try:
            try:
                return cls(source.name, decode(source.text))
            except msgspec.DecodeError:
                return cls(source.name, decode(_STRING_OR_BARE_TOKEN.sub(_respell, source.text)))
        except (msgspec.DecodeError, RecursionError) as error:
            raise _invalid(source.name, error) from error

    def get(self, key: str, *inner_keys: str) -> Any:
        """The value under these keys, or None."""
        try:
            value = _DECODER.decode(self.blocks[key]) if key in self.blocks else None
        except (ValueError, RecursionError) as error:
            raise _invalid(self.name, f"`{key}` cannot be decoded") from error
        for inner in inner_keys:
            value = value.get(inner) if isinstance(value, dict) else None
        return value


def _invalid(name: str, cause: object) -> InputError:
    return InputError(
        f"{name}: not valid JSON: {cause}. If the run was cut short or the file was damaged, "
        "run HyPhy again."
    )


def _respell(match: re.Match[str]) -> str:
    """Spell a bare inf or nan as HyPhy does inside matrices, which is valid JSON."""
    token = match[0]
    if token.startswith('"'):
        return token
    if "nan" in token.lower():
        return "null"
    return "-1e9999" if token.startswith("-") else "1e9999"
