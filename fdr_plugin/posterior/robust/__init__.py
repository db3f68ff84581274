"""Site posteriors that allow for rate variation. docs/robust.md states the method."""
