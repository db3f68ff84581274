"""Evidence built by hand for the tests of the core."""

import numpy as np

from fdr_plugin import SiteEvidence
from fdr_plugin.core.gene_test import likelihood_ratio_test


def evidence(values, **fields):
    numbers = np.arange(1, len(values) + 1)
    usual = {"gene": "g", "kind": "posterior", "source_sites": numbers, "sites": numbers}
    return SiteEvidence(values=np.array(values, dtype=float), **usual | fields)


def gene_test(gain):
    """A test whose p-value is exp(-gain)."""
    return likelihood_ratio_test(-100 + gain, -100, null_model="M1a", df=2)


def full_evidence(**fields):
    """Evidence with every optional part."""
    parts = {
        "model": "M2a",
        "posterior_type": "robust",
        "sites": np.array([2, 3, 5, 8]),
        "lnL": -90.0,
        "lrt": gene_test(10),
        "rounding": 5e-6,
        "columns": {"posterior_beb": [0.99, 0.98, 0.96, 0.5], "amino_acid": list("K-ST")},
        "details": {"fit": {"kappa": 2.5}, "summary": {"Rates": "vary among sites"}},
        "source": "run",
        "program": "codeml",
        "assumes": "three classes",
        "notes": ("A remark.",),
    }
    return evidence([0.99, 0.93, 0.6, 0.1], **parts | fields)
