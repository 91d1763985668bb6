"""Goodenough's Draw-a-Man scale, and the model that scores it."""
