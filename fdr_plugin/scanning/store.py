"""Keeps finished genes in one SQLite file, where a write is whole or absent."""

import errno
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Floats
from ..core.branches import BranchPosterior
from ..core.gene_test import GeneTest
from ..core.masks import Mask
from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..io.json import dumps
from ..output.gene_view import GeneView
from ..output.record import AS_IN_EVIDENCE
from ..output.report.setup import SETUP
from ..output.scan_folder import OWN_FILES, STORE, ScanFolder
from ..posterior.inference import GeneSummary, OwnKinds
from .lock import locked

_FACTS = ["kind", *(name for name in AS_IN_EVIDENCE if name not in ("gene", "lrt", "source"))]
_DETAILS = ("caution", "gated", *SETUP)
FORMAT = 1

_TABLE = """CREATE TABLE IF NOT EXISTS genes (
    gene TEXT PRIMARY KEY, stamp TEXT, facts TEXT, arrays BLOB, columns BLOB, positive BLOB
)"""
_VIEWS = "CREATE TABLE IF NOT EXISTS views (gene TEXT PRIMARY KEY, view BLOB)"


class Record(NamedTuple):
    """A row of the store."""

    gene: str
    stamp: str
    """JSON: what the result was made from."""
    facts: str
    """JSON: all that is not by site."""
    arrays: bytes
    """Doubles, a row each: values, source sites, columns, and the method's q-values."""
    columns: bytes
    """JSON: the further columns."""
    positive: bytes
    """Floats, kinds x sites: the GeneSummary's."""
    view: bytes | None
    """The GeneView, for the report. It has a table of its own, which a store may lack."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Gene:
    """What a study keeps in memory of each gene."""

    outline: SiteEvidence
    """Without its sites."""
    column_names: list[str]
    support: Floats | None
    kinds: OwnKinds | None
    """Without its branches."""

    @classmethod
    def of(cls, gene: str, stored_facts: str) -> Gene:
        facts = msgspec.json.decode(stored_facts)
        facts["masked"] = msgspec.convert(facts.get("masked", ()), tuple[Mask, ...])
        facts["breakpoints"] = tuple(facts.get("breakpoints", ()))
        outline = SiteEvidence(
            gene=gene,
            values=np.empty(0),
            source_sites=np.empty(0, dtype=np.intp),
            sites=None,
            lrt=GeneTest(**facts["lrt"]) if facts["lrt"] else None,
            notes=tuple(facts["notes"]),
            details={"steps": facts["steps"], **facts.get("details", {})},
            **{name: facts[name] for name in _FACTS},
        )
        support = None if facts["support"] is None else np.array(facts["support"])
        kinds = None
        if stated := facts.get("kinds"):
            kinds = OwnKinds(np.array(stated[0]), np.array(stated[1]))
        return cls(outline=outline, column_names=facts["columns"], support=support, kinds=kinds)

    def with_sites(self, arrays: bytes) -> tuple[SiteEvidence, Floats | None]:
        """The evidence, and the q-values of a method that ran with the fit."""
        values, source_sites, sites, q_values = np.frombuffer(arrays, "<f8").reshape(4, -1)
        evidence = replace(
            self.outline,
            values=values,
            source_sites=source_sites.astype(np.intp),
            sites=None if np.isnan(sites).any() else sites.astype(np.intp),
        )
        return evidence, None if np.isnan(q_values).all() else q_values.copy()

    def positive(self, stored: bytes) -> NDArray[np.float32]:
        assert self.support is not None
        return np.frombuffer(stored, "<f4").reshape(len(self.support), -1)


def record_of(
    evidence: SiteEvidence,
    *,
    stamp: str = "null",
    summary: GeneSummary | None = None,
    q_values: Floats | None = None,
    view: GeneView | None = None,
) -> Record:
    facts = {
        **{name: getattr(evidence, name) for name in _FACTS},
        "lrt": evidence.lrt,
        "notes": evidence.notes,
        "steps": evidence.steps,
        "details": {k: v for k, v in evidence.details.items() if k in _DETAILS},
        "columns": list(evidence.columns),
        "support": summary.support if summary else None,
        "kinds": summary.kinds if summary else None,
    }
    arrays = np.full((4, len(evidence.values)), np.nan, "<f8")
    for row, array in enumerate((evidence.values, evidence.source_sites, evidence.sites, q_values)):
        if array is not None:
            arrays[row] = array
    return Record(
        gene=evidence.gene,
        stamp=stamp,
        facts=dumps(facts),
        arrays=arrays.tobytes(),
        columns=dumps(evidence.columns).encode(),
        positive=summary.positive.astype("<f4").tobytes() if summary else b"",
        view=view.stored() if view else None,
    )


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def put(self, records: Iterable[Record]) -> None:
        """One transaction, and so one wait for the disk, for all of them."""
        with self._connection:
            for gene, *fields, view in records:
                row = gene, *fields
                self._connection.execute("REPLACE INTO genes VALUES (?, ?, ?, ?, ?, ?)", row)
                self._connection.execute("REPLACE INTO views VALUES (?, ?)", (gene, view))

    def get(self, gene: str, field: str) -> Any:
        """One field of a Record, or None if the gene is not there."""
        assert field in Record._fields
        query = f"SELECT {field} FROM {'views' if field == 'view' else 'genes'} WHERE gene = ?"
        rows = self._connection.execute(query, (gene,)).fetchall()
        return rows[0][0] if rows else None


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    """Hold the folder against other scans. The system lets go of it if this one is killed."""
    path = folder / STORE
    with locked(folder):
        taken = [name for name in OWN_FILES if (folder / name).exists()]
        if taken and not path.exists() and not _was_a_scan(folder):
            raise InputError(f"{folder / taken[0]}: is not from a scan; choose another --out")
        try:
            with closing(_connect(path, "rwc")) as connection:
                _prepare(connection, path)
                yield Store(connection)
        except sqlite3.OperationalError as error:
            raise OSError(errno.EIO, str(error), str(path)) from error
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{path}: is damaged ({error}); delete it, and the genes will be run again"
            ) from error


def stored_branches(store: Store, gene: str) -> list[list[BranchPosterior]]:
    """Under each kind of gene."""
    _, _, branches = msgspec.json.decode(store.get(gene, "facts"))["kinds"]
    return msgspec.convert(branches, list[list[BranchPosterior]])


def stored_view(scan: ScanFolder, gene: str) -> GeneView | None:
    """None if the store is gone, or if a later scan has changed the gene in it."""
    if gene not in scan.views:
        return None
    try:
        with closing(_connect(scan.folder / STORE, "ro")) as connection:
            stored = Store(connection).get(gene, "view")
    except sqlite3.Error:
        return None
    return GeneView.restored(stored) if stored and zlib.crc32(stored) == scan.views[gene] else None


def _was_a_scan(folder: Path) -> bool:
    try:
        ScanFolder.open(folder)
    except InputError:
        return False
    return True


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    # The folder has a lock of its own, and some file systems refuse SQLite's.
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}&nolock=1", uri=True)


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    # This saves checking for other writers before every gene that is read.
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    [(found,)] = connection.execute("PRAGMA user_version")
    if found not in (0, FORMAT):
        raise InputError(
            f"{path}: has format {found}, and this version reads format {FORMAT}; "
            "upgrade fdr-plugin, or choose another --out"
        )
    if not found:
        connection.executescript(f"BEGIN; {_TABLE}; PRAGMA user_version = {FORMAT}; COMMIT")
    connection.execute(_VIEWS)
