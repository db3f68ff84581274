"""Site posteriors under the very model and prior that made a plain gene of dna.py."""

import numpy as np
from scipy.linalg import expm

from tests.verification import dna

DESIGN = dna.DESIGNS["plain"]


def oracle_posteriors(gene, episodes):
    """It knows the branches of a lineage or a clade, and the share that scattered episodes hit."""
    branches = len(gene.tree.parents)
    hit = np.isin(np.arange(branches), gene.foreground).astype(float)
    if episodes == "scattered":
        hit[:] = round(branches / 5) / branches
    selected, hit = transitions(gene, DESIGN.episode_omega), hit[:, None, None]
    usual = [transitions(gene, omega) for omega in DESIGN.omegas]
    without = sum(likelihoods(gene, each) for each in usual)
    within = sum(likelihoods(gene, hit * selected + (1 - hit) * each) for each in usual)
    odds = within / without * DESIGN.selected_share / (1 - DESIGN.selected_share)
    return odds / (1 + odds)


def transitions(gene, omega, rate=1):
    process = gene.process
    rates = process.mutation[0, 0] * np.where(process.is_synonymous, 1, omega) / gene.speed
    return expm(np.multiply.outer(rate * gene.tree.lengths, rates - np.diag(rates.sum(axis=1))))


def likelihoods(gene, matrices):
    tree, below = gene.tree, {}
    for node in reversed(range(len(tree.parents))):
        if name := tree.names[node]:
            codons = np.array([gene.sequences[name]]).view("U3")
            below[node] = (codons[:, None] == dna.CODONS).astype(float)
        parent = tree.parents[node]
        below[parent] = below.get(parent, 1) * (below.pop(node) @ matrices[node].T)
    return (below[-1] * gene.process.root_weights).sum(axis=1)
