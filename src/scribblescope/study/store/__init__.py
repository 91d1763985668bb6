"""The study file: its format, opening it, and its backups."""
