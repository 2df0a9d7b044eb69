"""The window and the command line."""

import os

# Read when numpy loads. The matrices here are small, and BLAS's threads would only spin beside the searches' own.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
