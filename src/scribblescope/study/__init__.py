"""A study: its SQLite file, and all the SQL on it."""
