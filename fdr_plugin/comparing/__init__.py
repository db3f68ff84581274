"""Several results on one gene, side by side."""
