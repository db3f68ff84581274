"""Run codeml, and keep each finished run so that it is never repeated."""

import os
import re
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

PAML_EXAMPLES = Path("/usr/share/doc/paml/examples")
REAL_GENES = {
    "hiv": ("HIVNSsites/HIVenvSweden.txt", "HIVNSsites/HIVenvSweden.trees"),
    "lysin": ("lysin/lysin.nuc", "lysin/lysin.trees"),
    "mhc": ("MHC.Swanson2002MBE/bigmhc.phy", "MHC.Swanson2002MBE/bigmhc.trees"),
    "lysozyme": ("lysozyme/lysozymeLarge.nuc", "lysozyme/lysozymeLarge.trees"),
}
MODEL_SETTINGS = {
    "M2a": {"NSsites": "1 2"},
    "M8": {"NSsites": "7 8"},
    "M8a": {"NSsites": 8, "fix_omega": 1, "omega": 1},
    "M3": {"NSsites": "0 3"},
    "bsA": {"model": 2, "NSsites": 2},
    "bsA-null": {"model": 2, "NSsites": 2, "fix_omega": 1, "omega": 1},
}
DEFAULTS = {
    "seqfile": "alignment.txt",
    "treefile": "tree.txt",
    "outfile": "mlc",
    "noisy": 0,
    "verbose": 0,
    "runmode": 0,
    "seqtype": 1,
    "CodonFreq": 2,
    "model": 0,
    "icode": 0,
    "fix_kappa": 0,
    "kappa": 2,
    "fix_omega": 0,
    "omega": 1.5,
    "ncatG": 10,
    "getSE": 0,
    "RateAncestor": 0,
    "Small_Diff": ".5e-6",
    "cleandata": 0,
    "fix_blength": 0,
    "method": 1,
}


def real_gene(name):
    """The alignment and the tree, as text."""
    return tuple((PAML_EXAMPLES / path).read_text() for path in REAL_GENES[name])


def simulated_gene(gene):
    return gene.fasta, f"{len(gene.data.names)} 1\n{gene.newick}\n"


def cpu_seconds(command, *, limit=None, **popen):
    """Run a command to its end, or to a limit in CPU seconds. Returns its time and status."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (int(limit) + 1,) * 2)

    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, preexec_fn=cap if limit else None, **popen
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, status


@dataclass(frozen=True)
class CodemlRun:
    folder: Path

    @property
    def seconds(self):
        return sum(map(float, (self.folder / "cpu.txt").read_text().split()))

    @property
    def lnLs(self):
        found = re.findall(r"^lnL\(.*\): *(\S+)", (self.folder / "mlc").read_text(), re.MULTILINE)
        return [float(value) for value in found]

    @property
    def omegas(self):
        """Of the last fit's classes, on the foreground where there is one."""
        rows = re.findall(
            r"^(?:w:|foreground w)(.*)", (self.folder / "mlc").read_text(), re.MULTILINE
        )
        return np.array(re.findall(r"\d+\.\d{5}", rows[-1]), dtype=float)

    def classes(self, heading):
        """Sites x classes, from the last table under a heading of the rst."""
        section = (self.folder / "rst").read_text().split(heading)[-1].split("Positively")[0]
        rows = re.findall(r"^ *\d+ \S +([\d. ]+)\( ?\d+\)", section.split("lnL")[0], re.MULTILINE)
        return np.array([row.split() for row in rows], dtype=float)


def run_codeml(folder, alignment, tree, model, *, limit=None, **settings):
    folder = Path(folder)
    if not (folder / "cpu.txt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "alignment.txt").write_text(alignment)
        (folder / "tree.txt").write_text(tree)
        control = DEFAULTS | MODEL_SETTINGS[model] | settings
        (folder / "codeml.ctl").write_text("".join(f"{k} = {v}\n" for k, v in control.items()))
        with (folder / "screen.txt").open("w") as screen:
            seconds, _ = cpu_seconds(["codeml"], limit=limit, cwd=folder, stdout=screen)
        (folder / "cpu.txt").write_text(f"{seconds}\n")
    return CodemlRun(folder)


def run_hyphy(folder, alignment, tree, analysis="FUBAR"):
    """One analysis with its default settings, on one core. Returns the result and the time."""
    debian = Path("/usr/lib/hyphy/bin/hyphy-avx")
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "gene.fasta").write_text(alignment)
    Path(folder, "gene.nwk").write_text(tree)
    command = [debian if debian.exists() else "hyphy", "CPU=1", analysis.lower()]
    command += ["--alignment", "gene.fasta", "--tree", "gene.nwk"]
    seconds, _ = cpu_seconds(command, cwd=folder, stdout=subprocess.DEVNULL)
    return Path(folder, f"gene.fasta.{analysis}.json"), seconds
