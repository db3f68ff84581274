"""Seeded data sets, each simulated and fitted once and then kept, with its site likelihoods."""

import io
import subprocess
import tempfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fdr_plugin.codon.fitted import FittedModel
from fdr_plugin.codon.fitting.fitter import Fitter
from fdr_plugin.codon.frequencies import observed_frequencies
from fdr_plugin.codon.mixture import Mixture, SiteClasses
from fdr_plugin.codon.models import find_pair
from fdr_plugin.codon.segments import Segment
from fdr_plugin.codon.topology import Topology
from fdr_plugin.core.threads import one_blas_thread
from fdr_plugin.core.workers import worker_pool
from fdr_plugin.io.files import write_atomically
from fdr_plugin.phylo.codes import find_code
from fdr_plugin.phylo.encoding import decode, encode
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.sequences import build_alignment
from fdr_plugin.phylo.trees import load_tree
from fdr_plugin.posterior.empirical_bayes import beb_prior, neb_prior
from fdr_plugin.posterior.robust.from_fit import rate_table
from fdr_plugin.posterior.robust.posterior import RobustPosterior
from fdr_plugin.posterior.robust.prior import PRIOR
from fdr_plugin.posterior.robust.table import RateTable
from fdr_plugin.screen.gene import screen_gene
from fdr_plugin.simulation.genes import simulate
from fdr_plugin.simulation.scenarios import SCENARIOS
from tests.verification import dna
from tests.verification.damage import DAMAGE, damaged

_SKEWED = [0.12, 0.2, 0.38, 0.3, 0.3, 0.22, 0.3, 0.18, 0.1, 0.42, 0.13, 0.35]
DESIGNS = {
    "paper": {},
    "phyml": {},
    "8-taxa": {"taxa": 8},
    "100-taxa": {"taxa": 100},
    "100-codons": {"codons": 100},
    "mitochondrial": {"code": 2},
    "frequencies": {"base_frequencies": _SKEWED, "kappa": 3},
    **{kind: {} for kind in DAMAGE},
}
# The independent simulator's designs, each with selection and without.
DNA_SCENARIOS = {
    f"dna-{name}{ending}": (name, not ending) for name in dna.DESIGNS for ending in ("", "-null")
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
        if self.scenario in DNA_SCENARIOS:
            name, selection = DNA_SCENARIOS[self.scenario]
            stream = f"{self.seeds} {self.design} {selection}"
            return dna.simulate(
                stream, name, self.number, selection=selection, **DESIGNS[self.design]
            )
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

    def table(self, work):
        """The truth and the site likelihoods, from which a new prior takes milliseconds."""
        return self.kept(work, "table.npz", self._table)

    def _table(self):
        gene = self.gene()
        screened = self.screened(gene)
        table = rate_table(screened.fitted)
        return {
            "truth": gene.positive,
            "callable": screened.callable,
            "dense": screened.trees.dense,
            **vars(replace(table, log_likelihoods=table.log_likelihoods.astype("f4"))),
        }

    def screened(self, gene):
        if isinstance(gene, dna.Gene):
            alignment = build_alignment("gene", list(gene.sequences), list(gene.sequences.values()))
            data = encode(alignment, find_code(gene.code))
            topology = match_tree(load_tree(gene.newick), data.names)[0]
        else:
            data, topology = gene.data, self._topology(gene)
        whole = [Segment(np.arange(data.n_sites), topology)]
        return screen_gene(data, whole, mask=True, keep_tree=False)

    def _topology(self, gene):
        return _phyml_topology(gene) if self.design == "phyml" else gene.topology

    def fit(self, work):
        return self.kept(work, "npz", self._fit)

    def _fit(self):
        gene = self.gene()
        topology = self._topology(gene)
        branch_site = SCENARIOS[self.scenario].branch_site
        fitter = Fitter(gene.data, topology, observed_frequencies(gene.data, "F3x4"))
        fitted, test = fitter.fit_and_test(*find_pair("bsA" if branch_site else "M2a"))
        return {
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


def robust_posterior(record):
    table = RateTable(record["synonymous"], record["nonsynonymous"], record["log_likelihoods"])
    prior = PRIOR.with_homoplasy if record.get("dense") else PRIOR
    return RobustPosterior(table, record.get("callable"), prior)


def _phyml_topology(gene):
    """GTR with gamma rates and invariable sites, as in the paper."""
    alignment = decode(gene.data)
    rows = map("{}  {}\n".format, alignment.names, alignment.sequences, strict=True)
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
    if jobs == 1:
        with one_blas_thread():
            return list(map(function, data_sets))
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
