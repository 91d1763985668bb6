"""Rebuilds and measures the shipped Draw-a-Person model."""
