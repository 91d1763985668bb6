"""From a photo, a scan, a PDF page or recorded ink to a clean picture, and the backbone."""
