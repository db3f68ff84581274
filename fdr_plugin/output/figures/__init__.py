"""Figures of a result. Only `draw` and `save` import Matplotlib."""
