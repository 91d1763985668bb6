"""A study on its way out: tables, files, reports and how they were made."""
