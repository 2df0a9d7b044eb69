"""Every timing: python -m benchmarks [--outside FOLDER]. With no display, run it under xvfb-run."""

import subprocess
import sys

for name, arguments in {"search": [], "cores": [], "reading": [], "commands": sys.argv[1:], "window": []}.items():
    print(f"\n# {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
