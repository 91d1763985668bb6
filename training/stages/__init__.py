"""Rebuild and measure the stage model."""
