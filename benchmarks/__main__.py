"""Every timing: python -m benchmarks [--outside FOLDER]. With no display, run it under xvfb-run."""

import subprocess
import sys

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
