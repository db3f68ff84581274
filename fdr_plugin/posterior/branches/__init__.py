"""Posteriors for selection on part of a tree: on a given foreground, or on any branch."""
