import json
from pathlib import Path

import pytest

from fdr_plugin.io.source import Source

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "hyphy"


@pytest.fixture
def fubar_path():
    return EXAMPLES / "gene.fasta.FUBAR.json.gz"


@pytest.fixture
def fel_path():
    return EXAMPLES / "gene.fasta.FEL.json"


@pytest.fixture
def fubar(fubar_path):
    return json.loads(Source.of(fubar_path).text)


@pytest.fixture
def fel(fel_path):
    return json.loads(fel_path.read_text())


@pytest.fixture
def save(tmp_path):
    def write(content, name="gene.json"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    return write
