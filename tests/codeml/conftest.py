import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def run_copy(tmp_path):
    """Copy one of our own runs, or the example, to a folder that the test may change."""

    def copy(name, *, to=None, without=()):
        example = HERE.parent.parent / "examples" / "codeml"
        origin = example if name == "example" else HERE / "runs" / name
        ignore = shutil.ignore_patterns(*without)
        return shutil.copytree(origin, tmp_path / (to or name), ignore=ignore)

    return copy


@pytest.fixture
def read():
    """The adapter's evidence, without the engine."""
    from fdr_adapters import codeml

    from fdr_plugin.io.source import Source
    from fdr_plugin.options import Options

    return lambda *paths, **options: codeml.read([*map(Source.of, paths)], Options(**options))


@pytest.fixture
def edit():
    def replace(path, old, new):
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new))

    return replace
