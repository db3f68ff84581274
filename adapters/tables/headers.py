"""What a column's name says about it."""

import html
import re
import unicodedata
from functools import lru_cache

from fdr_plugin import Kind


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SPELLED = {
    "\N{GREEK SMALL LETTER ALPHA}": " alpha ",
    "\N{GREEK SMALL LETTER BETA}": " beta ",
    "\N{GREEK SMALL LETTER OMEGA}": " omega ",
    "\N{MINUS SIGN}": "-",
}
_SAME_WORD = {"w": "omega", "gt": ">", "lt": "<", "pval": "pvalue", "pvalues": "pvalue"}

SITE_WORDS = _set("site sites codon codons position positions pos residue column")
_PLAIN_SITE_WORDS = SITE_WORDS | _set("number no nr num index id amino acid aa")
_ALIGNMENT_WORDS = _set("alignment aln msa")
_NOT_SITE_WORDS = _set("n length count total relative")

_METHODS = _set("fel ifel meme slac slr fubar")
_POSTERIOR_WORDS = _set("posterior posteriors pp postprob beb neb fubar")
_PROBABILITY_WORDS = _set("p pr prob probability post")
_QUALIFIERS = _set("of for site value values positive pos selection selected diversifying %")
_POSTERIOR_QUALIFIERS = _QUALIFIERS | _set("bayes bayesian empirical m2 m2a m3 m8 reported")
_P_MARKERS = _set("value values val raw unadjusted uncorrected nominal fel ifel meme slac slr")
_P_QUALIFIERS = _QUALIFIERS | _P_MARKERS | _set("p pvalue lrt one two sided")
_POSITIVE = re.compile(r"\b(alpha < beta|beta > alpha|ds < dn|dn > ds|(omega|dn ds) > 1)\b")
_PURIFYING = re.compile(
    r"\b(alpha > beta|beta < alpha|ds > dn|dn < ds|(omega|dn ds) < 1|neg|negative|purifying)\b"
)
_ADJUSTED = re.compile(
    r"\b(p?adj\w*|corr(ected)?|q|qval\w*|l?fdr|fwer|bh|holm|bonf\w*|benjamini|hochberg)\b"
)
_NOT_PROBABILITY = re.compile(r"\b(bayes ?factor|e?bf)\b")
_OTHER_TEST = re.compile(r"\b(variation p|meme vs fel|asmp|bias|(aa|codon) posterior)\b|= 0|~ 0")


@lru_cache(maxsize=4096)
def words(header: str) -> tuple[str, ...]:
    """A name without its markup, letter case and punctuation; comparisons are kept as words."""
    text = re.sub(r"</?su[bp]>", "", html.unescape(header), flags=re.IGNORECASE)
    text = re.sub(r"^X\.(?=\D)", "", text)  # R's prefix for names that began with a symbol
    text = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(str.maketrans(_SPELLED))
    text = re.sub(r"\b([dk])[ .]([nsa])\b", r"\1\2", text.replace("_", " "))  # d_N and the like
    return tuple(_SAME_WORD.get(word, word) for word in re.findall(r"[a-z0-9]+|[<>=+~%]", text))


def plain(header: str) -> str:
    return " ".join(words(header))


def site_rank(header: str) -> int | None:
    """How surely the column numbers sites: 0 is the surest, None is not at all."""
    said = set(words(header))
    if said & _NOT_SITE_WORDS or not (said & SITE_WORDS or plain(header) in ("aa no", "aa number")):
        return None
    if said <= _PLAIN_SITE_WORDS | _ALIGNMENT_WORDS:
        return 0 if said & _ALIGNMENT_WORDS else 1
    return 2


def objection(header: str) -> str | None:
    """Why the column can be no evidence of positive selection, if its name shows that."""
    name = plain(header)
    for pattern, what in (
        (_ADJUSTED, "is already adjusted for multiple testing"),
        (_PURIFYING, "concerns purifying selection"),
        (_NOT_PROBABILITY, "is a Bayes factor"),
        (_OTHER_TEST, "is not a test of positive selection"),
    ):
        if pattern.search(name):
            return what
    return None


def names_positive_event(header: str) -> bool:
    return bool(_POSITIVE.search(plain(header)))


def stated_kind(header: str) -> Kind | None:
    """The kind of evidence, where the name alone settles it."""
    said = set(words(header))
    if objection(header):
        return None
    if said <= _P_QUALIFIERS and ("pvalue" in said or ("p" in said and said & _P_MARKERS)):
        return "pvalue"
    if names_positive_event(header):
        # SLAC calls its p-value P[dN/dS > 1], so that spelling settles nothing.
        is_probability = said & (_PROBABILITY_WORDS | _POSTERIOR_WORDS) and "value" not in said
        return "posterior" if is_probability and not may_be_slac(header) else None
    allowed = _POSTERIOR_WORDS | _PROBABILITY_WORDS | _POSTERIOR_QUALIFIERS
    is_posterior = said & _POSTERIOR_WORDS or {"post", "prob"} <= said
    return "posterior" if is_posterior and said <= allowed else None


def may_be_slac(header: str) -> bool:
    return plain(header) == "p dn ds > 1"


def is_slac_2_2(header: str) -> bool:
    return plain(header) in ("p ns > = observed", "p s leq observed")


def may_be_evidence(header: str) -> bool:
    said = set(words(header))
    hints = _POSTERIOR_WORDS | _PROBABILITY_WORDS | {"pvalue"}
    return bool(said & hints) or names_positive_event(header)


def methods_in(text: str) -> set[str]:
    return {word.removeprefix("i").upper() for word in words(text) if word in _METHODS}


def method_in(text: str) -> str | None:
    """The one method that a name mentions."""
    found = methods_in(text)
    return found.pop() if len(found) == 1 else None
