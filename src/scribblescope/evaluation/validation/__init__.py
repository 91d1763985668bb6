"""A study's model, measured and tuned on that study's own children."""
