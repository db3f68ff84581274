"""Seeded data sets, each simulated and fitted once and then kept, with its site likelihoods."""

import io
import subprocess
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fdr_plugin.codon.fitted import FittedModel
from fdr_plugin.codon.fitting.fitter import Fitter
from fdr_plugin.codon.frequencies import observed_frequencies
from fdr_plugin.codon.mixture import Mixture, SiteClasses
from fdr_plugin.codon.models import find_pair
from fdr_plugin.codon.topology import Topology
from fdr_plugin.core.threads import one_blas_thread
from fdr_plugin.core.workers import worker_pool
from fdr_plugin.io.files import write_atomically
from fdr_plugin.phylo.encoding import decode
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.trees import load_tree
from fdr_plugin.posterior.empirical_bayes import beb_prior, neb_prior
from fdr_plugin.posterior.robust.from_fit import rate_table
from fdr_plugin.posterior.robust.table import RateTable
from fdr_plugin.simulation.genes import simulate
from fdr_plugin.simulation.scenarios import SCENARIOS
from tests.verification.damage import DAMAGE, damaged

_SKEWED = [0.12, 0.2, 0.38, 0.3, 0.3, 0.22, 0.3, 0.18, 0.1, 0.42, 0.13, 0.35]
DESIGNS = {
    "paper": {},
    "phyml": {},
    "8-taxa": {"taxa": 8},
    "100-taxa": {"taxa": 100},
    "100-codons": {"codons": 100},
    "frequencies": {"base_frequencies": _SKEWED, "kappa": 3},
    **{kind: {} for kind in DAMAGE},
}


@dataclass(frozen=True)
class DataSet:
    seeds: str
    """Names a stream of seeds. Priors were chosen on "tuning", and no other."""
    design: str
    scenario: str
    number: int

    @property
    def seed(self):
        return [zlib.crc32(f"{self.seeds} {self.design} {self.scenario}".encode()), self.number]

    def path(self, work, ending="npz"):
        return Path(work, self.seeds, self.design, self.scenario, f"{self.number}.{ending}")

    def gene(self):
        gene = simulate(self.scenario, seed=self.seed, **DESIGNS[self.design])
        if self.design in DAMAGE:
            gene = damaged(gene, self.design, np.random.default_rng([*self.seed, 1]))
        return gene

    def kept(self, work, ending, compute):
        """The arrays that `compute` gives, from the work folder if they are there."""
        path = self.path(work, ending)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with one_blas_thread():
                np.savez(buffer := io.BytesIO(), **compute())
            write_atomically(path, buffer.getvalue())
        with np.load(path) as stored:
            return dict(stored)

    def fit(self, work):
        return self.kept(work, "npz", self._fit)

    def _fit(self):
        gene = self.gene()
        topology = _phyml_topology(gene) if self.design == "phyml" else gene.topology
        branch_site = SCENARIOS[self.scenario].branch_site
        fitter = Fitter(gene.data, topology, observed_frequencies(gene.data, "F3x4"))
        fitted, test = fitter.fit_and_test(*find_pair("bsA" if branch_site else "M2a"))
        record = {
            "truth": gene.positive,
            "tree_length": gene.topology.lengths.sum(),
            "p_value": test.p_value,
            "neb": neb_prior(fitted).posteriors(fitted).positive,
            "beb": beb_prior(fitted).posteriors(fitted).positive,
            "parents": topology.parents,
            "lengths": fitted.topology.lengths,
            "kappa": fitted.kappa,
            "weights": fitted.mixture.weights,
            "omegas": fitted.mixture.classes.omegas[:, 0],
        }
        if not branch_site:
            record |= vars(rate_table(fitted))
        return record

    def fitted_model(self, work):
        record, data = self.fit(work), self.gene().data
        unmarked = np.zeros(len(record["parents"]), dtype=bool)
        return FittedModel(
            name="M2a",
            data=data,
            topology=Topology(record["parents"], record["lengths"], unmarked),
            frequencies=observed_frequencies(data, "F3x4"),
            kappa=float(record["kappa"]),
            mixture=Mixture(record["weights"], SiteClasses.of(record["omegas"])),
        )


def table_of(record):
    return RateTable(record["synonymous"], record["nonsynonymous"], record["log_likelihoods"])


def _phyml_topology(gene):
    """GTR with gamma rates and invariable sites, as in the paper."""
    alignment = decode(gene.data)
    rows = map("{}  {}\n".format, alignment.names, alignment.sequences)
    with tempfile.TemporaryDirectory() as folder:
        header = f"{len(alignment.names)} {3 * gene.data.n_sites}\n"
        Path(folder, "gene").write_text(header + "".join(rows))
        options = "-i gene -q -m GTR -c 4 -a e -v e -b 0 -s NNI --r_seed 1 --quiet"
        subprocess.run(
            ["env", "PHYMLMPI=no", "phyml", *options.split()],
            cwd=folder,
            check=True,
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
        (tree,) = Path(folder).glob("gene_phyml_tree*")
        return match_tree(load_tree(tree), alignment.names)[0]


def for_each(function, data_sets, jobs):
    with worker_pool(jobs) as pool:
        return list(pool.map(function, data_sets))


def mean_and_error(values):
    values = np.asarray(values, dtype=float)
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return np.nan, np.nan
    return values.mean(), values.std(ddof=1) / len(values) ** 0.5


def false_share_and_power(selected, truth):
    """An empty list has no false share, and a gene with no positive site no power."""
    false_share = (selected & ~truth).sum() / max(selected.sum(), 1)
    return false_share, (selected & truth).sum() / truth.sum() if truth.any() else np.nan
