"""Writes result.schema.json from the declared record: python -m tests.stored.schema"""

import json
from importlib.resources import files
from pathlib import Path

import msgspec

from fdr_plugin.output.record import Document

PATH = Path(str(files("fdr_plugin.output") / "result.schema.json"))


def schema_text():
    """With one line for each type."""
    schema = msgspec.json.schema(Document)
    types = ",\n".join(f'  "{name}": {json.dumps(each)}' for name, each in schema["$defs"].items())
    draft = "https://json-schema.org/draft/2020-12/schema"
    return f'{{"$schema": "{draft}", "$ref": "{schema["$ref"]}", "$defs": {{\n{types}\n}}}}\n'


if __name__ == "__main__":
    PATH.write_text(schema_text())
