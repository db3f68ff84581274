"""Which branches a run tested."""

from .document import Document

_MOST_NAMED = 30


def tested_branches(document: Document) -> str | None:
    """In words, where the run left some branches out."""
    partitions = document.get("tested")
    if not isinstance(partitions, dict):
        return None
    descriptions = [
        _described(labels) for labels in partitions.values() if isinstance(labels, dict)
    ]
    if not any(descriptions):
        return None
    if len(set(descriptions)) == 1:
        return descriptions[0]
    return "; ".join(
        f"{text or 'every branch'} in partition {number}"
        for number, text in enumerate(descriptions, 1)
    )


def _described(labels: dict[str, object]) -> str | None:
    tested = [name for name, label in labels.items() if str(label).lower() != "background"]
    if len(tested) == len(labels):
        return None
    more = f" and {len(tested) - _MOST_NAMED} more" if tested[_MOST_NAMED:] else ""
    return f"{len(tested)} of {len(labels)} branches ({', '.join(tested[:_MOST_NAMED])}{more})"
