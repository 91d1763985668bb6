"""Errors, limits, tables and files: what every other layer stands on."""
