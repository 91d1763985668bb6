"""Labelled data, fair splits, and the comparison and audit of methods."""
