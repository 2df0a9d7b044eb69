"""Measurements of speed and of the method. Run each as `python -m benchmarks.NAME`."""
