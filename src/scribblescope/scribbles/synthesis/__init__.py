"""Generated strokes, and changes to real ones, for training."""
