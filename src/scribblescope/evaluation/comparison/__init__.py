"""Methods tried side by side on held-out data, and the audit of labels."""
