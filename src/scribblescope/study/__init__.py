"""A study: its SQLite file, and the reports and exports made from it."""
