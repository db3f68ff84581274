"""What people call a site."""

from ..evidence.sites import SiteEvidence


def reference_of(evidence: SiteEvidence) -> str | None:
    """The sequence that numbers the residues, with any offset, in a phrase."""
    facts = evidence.details.get("residues", {})
    if "reference" not in facts or "residue" not in evidence.columns:
        return None
    return str(facts["reference"]) + (f", offset {facts['offset']:+d}" if facts["offset"] else "")


def residue_label(evidence: SiteEvidence, index: int) -> str | None:
    """As in K45; None where the reference has a gap."""
    number = evidence.columns["residue"][index]
    return None if number is None else f"{evidence.columns['amino_acid'][index]}{number}"
