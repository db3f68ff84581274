import io
import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from fdr_plugin.core.threads import ONE_THREAD

# Before NumPy loads: BLAS threads slow small products down, badly so on a busy machine.
os.environ.update(ONE_THREAD)

ROOT = Path(__file__).resolve().parent.parent


def needed(what, *candidates):
    for candidate in candidates:
        if candidate and Path(candidate).exists():
            return Path(candidate)
    if os.environ.get("FDR_REQUIRE_PEERS"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"needs {what}")


def shared(name):
    """Files that a plain clone lacks."""
    folder = ROOT.parent / "shared" / name
    if not folder.exists():
        pytest.skip(f"needs ../shared/{name}")
    return folder


@pytest.fixture(scope="session")
def real():
    return shared("real")


@pytest.fixture(scope="session")
def faults():
    return shared("faults")


@pytest.fixture(scope="session")
def codeml():
    return needed("codeml", shutil.which("codeml"))


@pytest.fixture(scope="session")
def evolver():
    return needed("PAML's evolver", shutil.which("paml-evolver"), shutil.which("evolver"))


@pytest.fixture(scope="session")
def hyphy():
    # Debian's launcher joins its arguments into one word; the program behind it does not.
    launcher = shutil.which("hyphy")
    return needed("HyPhy", launcher and "/usr/lib/hyphy/bin/hyphy-avx", launcher)


@pytest.fixture(scope="session")
def paml_examples():
    return needed("PAML's example data", "/usr/share/doc/paml/examples")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process."""
    from fdr_plugin.cli import main

    def run(*args, stdin=None):
        if stdin is not None:
            data = stdin.encode() if isinstance(stdin, str) else stdin
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code
        return Run(code or 0, *capsys.readouterr())

    return run
