"""What a methods paragraph says of the branch posteriors."""

from . import prior

_AVERAGED = (
    "The posterior was averaged over each site's rate and background ω, the share and the strength "
    "of selected sites, relaxed constraint, the branches' lengths, and the chance that there is no "
    f"such selection (branch prior version {prior.VERSION})."
)
_FOREGROUND = (
    "Each site's posterior probability of positive selection on the foreground, and not on the "
    "background, was computed by fdr-plugin's robust branch-site method."
)
_EPISODIC = (
    "Posterior probabilities of positive selection were computed for sites, for branches and for "
    "sites on each branch, allowing for selection on separate lineages, in one clade, or "
    "recurrently at the same sites."
)
ON_FOREGROUND = (_FOREGROUND, _AVERAGED)
ON_ANY_BRANCH = (_EPISODIC, _AVERAGED)
FAMILIES = (
    "The branches{across} formed a family of their own, and the sites with a change of amino acid "
    "on all listed branches another; each was selected by the direct posterior rule at the same "
    "level as the sites."
)
