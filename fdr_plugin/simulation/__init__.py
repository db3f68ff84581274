"""Simulated genes, with the truth about each site."""
