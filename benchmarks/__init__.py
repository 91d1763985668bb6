"""Measurements of speed, memory and method. Run each as `python -m benchmarks.NAME`."""
