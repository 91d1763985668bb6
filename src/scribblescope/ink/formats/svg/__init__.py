"""SVG, read as it looks on the page, and written."""
