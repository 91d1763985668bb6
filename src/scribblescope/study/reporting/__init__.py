"""What the reports say. Their templates are in `export`."""
