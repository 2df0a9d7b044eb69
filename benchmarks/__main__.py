"""Every timing: python -m benchmarks [--outside FOLDER]. With no display, run it under xvfb-run."""

import argparse
import subprocess
import sys

from benchmarks.outside import add_outside_option

parser = argparse.ArgumentParser(description=__doc__)
add_outside_option(parser)
parser.parse_args()

PARTS = {
    "search": [],
    "cores": [],
    "reading": [],
    "questions": ["--only", "Timings"],
    "commands": sys.argv[1:],
    "window": [],
}

for name, arguments in PARTS.items():
    print(f"\n# {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
