"""The whole default analysis of the outside logs, against another release in the same run."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.commands import outside_inputs
from benchmarks.outside import add_outside_option


def seconds(checkout: Path, home: Path, arguments: list[str]) -> float:
    """From start to exit. Each release has a `home` of its own, for its compiled kernel."""
    command = [sys.executable, "-m", "app.cli.main", "analyze", *arguments, "--out", str(home / "out")]
    began = time.perf_counter()
    environment = os.environ | {"TACTICLENS_HOME": str(home)}
    subprocess.run(command, cwd=checkout, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("against", type=Path, help="a checkout of the other release")
    parser.add_argument("--runs", type=int, default=3)
    add_outside_option(parser)
    args = parser.parse_args()
    checkouts = args.against, Path(__file__).parents[1]
    with tempfile.TemporaryDirectory() as folder:
        homes = Path(folder, "theirs"), Path(folder, "ours")
        for place, (name, files, options) in enumerate(outside_inputs(args.outside and args.outside.resolve())):
            runs = [
                [seconds(checkout, home, [*files, *options]) for checkout, home in zip(checkouts, homes, strict=True)]
                for _ in range(args.runs + (place == 0))  # the very first compiles the kernels
            ]
            theirs, ours = map(statistics.median, zip(*runs[-args.runs :], strict=True))
            print(f"{name}: {theirs:.1f} s against {ours:.1f} s, {theirs / ours:.2f} times as fast", flush=True)


if __name__ == "__main__":
    main()
