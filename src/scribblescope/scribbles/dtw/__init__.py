"""Exact dynamic time warping."""
