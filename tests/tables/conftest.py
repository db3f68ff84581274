import pytest
from fdr_adapters.tables.reader import read_tables

from fdr_plugin.io.source import Source
from fdr_plugin.options import Options


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a table."""

    def read_content(content, **options):
        path = tmp_path / "table.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_tables(Source.of(path), Options(**options))

    return read_content
