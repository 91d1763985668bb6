"""The resumable runner for many files, and its jobs."""
