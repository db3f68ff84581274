"""Times `scan`: two workers against one, codeml runs in bulk, and the study-wide step's memory.

Run as `python -m tests.benchmarks.scan [PART ...]` on an idle machine with two cores or more.
Exits with 1 if a target is missed. At full size it needs about 4 GB of temporary disk space.
"""

import argparse
import multiprocessing
import os
import resource
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np

import fdr_plugin
from fdr_plugin import Scan
from fdr_plugin.posterior.inference import GeneSummary
from fdr_plugin.posterior.robust.kinds import Kinds
from fdr_plugin.scanning.publish import publish
from fdr_plugin.scanning.store import open_store, record_of
from tests.peers import cpu_seconds, run_codeml, simulated_gene

EXAMPLE_RUN = Path(__file__).resolve().parents[2] / "examples" / "codeml"
# Beyond reading, a scan hashes each file, stores each gene and writes a row for each site.
BULK_ALLOWANCE = 2.0


def timed_scan(genes, out, jobs, *options):
    """Wall and CPU seconds of the command, its workers included."""
    command = [sys.executable, "-m", "fdr_plugin", "scan", genes, "--out", out, "--jobs", str(jobs)]
    start = time.perf_counter()
    with Path(f"{out}.txt").open("w") as screen:
        cpu, status = cpu_seconds([*command, *options], stdout=screen)
    wall = time.perf_counter() - start
    if status or Scan.open(out).failures:
        sys.exit(f"the scan failed:\n{Path(f'{out}.txt').read_text()}")
    return wall, cpu


def verdict(line, met):
    print(f"{line}: {'met' if met else 'MISSED'}", flush=True)
    return met


def workers(work, sizes):
    folder = work / "genes"
    folder.mkdir()
    genes = [
        fdr_plugin.simulate(
            "null" if n % 10 else "w4", taxa=sizes.taxa, codons=sizes.codons, seed=n
        )
        for n in range(sizes.genes)
    ]
    for number, gene in enumerate(genes):
        (folder / f"g{number}.fasta").write_text(gene.fasta)
        (folder / f"g{number}.nwk").write_text(gene.newick)
    (one, cpu), (two, _) = (timed_scan(folder, work / f"jobs{jobs}", jobs) for jobs in (1, 2))
    print(f"{len(genes)} genes of {sizes.taxa} x {sizes.codons}: {one:.1f} s, then {two:.1f} s")
    print(f"scan: {3600 * len(genes) / cpu:.0f} genes a core-hour")
    if sample := genes[: sizes.codeml_genes]:
        runs = [
            run_codeml(work / f"codeml{number}", *simulated_gene(gene), "M2a")
            for number, gene in enumerate(sample)
        ]
        rate = 3600 * len(runs) / sum(run.seconds for run in runs)
        print(f"codeml, M1a and M2a on the first {len(runs)}: {rate:.0f} genes a core-hour")
    return verdict(f"two workers give {one / two:.2f} times one (target 1.8)", one / two >= 1.8)


def bulk(work, sizes):
    template = shutil.copytree(sizes.run, work / "template")
    folders = [work / "runs" / f"g{number}" for number in range(sizes.runs)]
    for folder in folders:
        shutil.copytree(template, folder, copy_function=os.link)
    sample = folders[:1000]
    fdr_plugin.select(template, posterior="beb")
    start = time.process_time()
    for folder in sample:
        fdr_plugin.select(folder, posterior="beb")
    reader = 1000 * (time.process_time() - start) / len(sample)
    first, again = (timed_scan(work / "runs", work / "out", 1, "--posterior=beb") for _ in range(2))
    each = 1000 * first[1] / len(folders)
    print(f"{len(folders)} codeml runs, one worker: {first[0]:.1f} s; resumed: {again[0]:.1f} s")
    line = f"CPU ms a run: scan {each:.2f}, select {reader:.2f} (target {BULK_ALLOWANCE:g} times)"
    return verdict(line, each <= BULK_ALLOWANCE * reader)


def study_step(out, n_genes, codons):
    """Random stand-ins for fitted genes: memory depends on their sizes alone."""
    rng, sites = np.random.default_rng(1), np.arange(1, codons + 1)
    names = [f"g{number}" for number in range(n_genes)]

    def record(name):
        values = rng.random(codons) ** 8
        evidence = fdr_plugin.SiteEvidence(
            gene=name,
            kind="posterior",
            values=values,
            source_sites=sites,
            sites=sites,
            columns={"mean_omega": values.tolist()},
        )
        positive = rng.random((Kinds().count, codons), dtype=np.float32)
        summary = GeneSummary(rng.dirichlet(np.full(Kinds().count, 0.3)), positive)
        return record_of(evidence, summary=summary)

    with open_store(out) as store:
        store.put(map(record, names))
        start = time.process_time()
        publish(out, store, names, fdr_plugin.Options(), rule="shared-prior")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def memory(work, sizes):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        seconds, peak = fresh.submit(study_step, work, sizes.study_genes, sizes.codons).result()
    line = f"study-wide step, {sizes.study_genes} genes of {sizes.codons} codons"
    return verdict(f"{line}: {seconds:.1f} CPU s, {peak:.2f} GB (target 2)", peak <= 2)


def main():
    parts = {part.__name__: part for part in (workers, bulk, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--genes", type=int, default=60, help="genes to fit")
    parser.add_argument("--taxa", type=int, default=30)
    parser.add_argument("--codons", type=int, default=500)
    parser.add_argument("--codeml-genes", type=int, default=4, help="of those, for codeml too")
    parser.add_argument("--runs", type=int, default=20_000, help="copies of a codeml run to read")
    parser.add_argument("--run", type=Path, default=EXAMPLE_RUN, help="the run to copy")
    parser.add_argument("--study-genes", type=int, default=20_000)
    sizes = parser.parse_args()
    if unknown := set(sizes.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    met = []
    for name in sizes.parts or parts:
        with tempfile.TemporaryDirectory() as work:
            met.append(parts[name](Path(work), sizes))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
