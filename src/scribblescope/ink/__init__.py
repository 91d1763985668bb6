"""Pen strokes: the data model, its readers and its geometry."""
