"""Measurements of speed and of the method. docs/benchmarks.md has the commands and the figures."""

import os

# As the application itself does.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
