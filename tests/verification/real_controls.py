"""The default analysis of real genes whose answer is known, or has been published.

python -m tests.verification.real_controls WORK_FOLDER [--half tuning] [--codeml 10]

The prior was chosen on the files at even places of each folder; the others are the default here.
"""

import argparse
import csv
import shutil
from pathlib import Path

import fdr_plugin
from tests.peers import PAML_EXAMPLES, REAL_GENES, run_codeml

GENES = Path(__file__).parents[3] / "shared" / "real" / "genes"


def scanned(work, name, half, **options):
    """The study, and each gene's own list and that of BEB."""
    folder = Path(work, f"{name}-{half}")
    folder.mkdir(parents=True, exist_ok=True)
    files = sorted((GENES / name).glob("*.fasta"))
    for file in files if half is None else files[half != "tuning" :: 2]:
        for each in file.parent.glob(f"{file.stem}.*"):
            shutil.copyfile(each, folder / each.name)
    study = fdr_plugin.scan(folder, out=f"{folder}-study", jobs=1, **options)
    lists = {"study": set(), "alone": set(), "BEB": set()}
    for gene in study.blocks:
        table = study.sites(gene)
        chosen = {
            "study": table["selected"],
            "alone": [q <= 0.05 for q in table["per_gene_q_value"]],
            "BEB": fdr_plugin.select(table["posterior_beb"])[0].selected,
        }
        for rule, calls in chosen.items():
            lists[rule] |= {(gene, s) for s, on in zip(table["site"], calls, strict=True) if on}
    with_list = {rule: len({gene for gene, _ in sites}) for rule, sites in lists.items()}
    print(
        f"{name}: {len(study.blocks)} genes, {len(study.failures)} failed, "
        f"{study.genes['selected'].count(True)} selected; genes with a list {with_list}"
    )
    return study, lists


def primates(work, half):
    study, lists = scanned(work, "primates", half, tree=GENES / "primates.nwk")
    with (GENES / "primates-published-sites.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    published = {(row["gene"], int(row["site"])) for row in rows if row["gene"] in study.blocks}
    for rule, sites in lists.items():
        print(f"  {rule}: {len(sites)} sites, with {len(sites & published)} of {len(published)}")


def noncoding(work, half, runs):
    study, _ = scanned(work, "noncoding", half)
    folder, listed = Path(work, f"noncoding-{half}"), {"auto": 0, "beb": 0}
    for gene in list(study.blocks)[:runs]:
        texts = [(folder / f"{gene}.{ending}").read_text() for ending in ("fasta", "nwk")]
        run = run_codeml(Path(work, "codeml", gene), *texts, "M2a", NSsites=2, fix_blength=1)
        for posterior in listed:
            listed[posterior] += fdr_plugin.select(run.folder, posterior=posterior)[
                0
            ].selected.any()
    print(f"  of {runs} codeml runs, those with a list: {listed}")


def conserved(work):
    study, _ = scanned(work, "conserved", None)
    print("  missed:", [round(sum(study.sites(g)["per_gene_posterior"]), 2) for g in study.blocks])


def classics():
    for name in ("hiv", "lysin", "mhc"):
        alignment, tree = (PAML_EXAMPLES / path for path in REAL_GENES[name])
        sites = fdr_plugin.fit(alignment, tree=tree)[0].selected_sites
        print(f"{name}: {len(sites)} sites: {sites}")
    print(f"  in the groove: {len(groove(alignment.read_text()).intersection(sites))}")


def groove(text):
    """The codons of the antigen recognition site, which PAML's file marks with 2."""
    marks = "".join(text.partition("[ARS]")[0].rpartition("G 2")[2].split())
    return {site for site, mark in enumerate(marks, 1) if mark == "2"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work")
    parser.add_argument("--half", choices=("tuning", "report"), default="report")
    parser.add_argument("--codeml", type=int, default=10)
    args = parser.parse_args()
    noncoding(args.work, args.half, args.codeml)
    conserved(args.work)
    primates(args.work, args.half)
    classics()


if __name__ == "__main__":
    main()
