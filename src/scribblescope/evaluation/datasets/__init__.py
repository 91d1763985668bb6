"""Labelled strokes and figures, from wherever the user keeps them."""
