"""A generated log, read into sequences, against polars' bare read of the same files."""

import argparse
import multiprocessing
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import psutil

from core.data.recipe import Recipe
from core.jobs import Job
from core.reading.load import load
from core.sequences.alphabet import Coding
from core.sequences.cut import cut

ROWS_PER_STUDENT = 1_000
PIECE = 100_000
FILES = 1_000


def write_export(path: Path, rows: int) -> None:
    """With every standard column, a few knowledge-component models and custom fields, and text beyond ASCII."""
    rng = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, PIECE):
            piece = _transactions(np.arange(start, min(start + PIECE, rows)), rng)
            piece.write_csv(file, separator="\t", quote_style="never", include_header=start == 0)


def _transactions(row: np.ndarray, rng: np.random.Generator) -> pl.DataFrame:
    seconds = np.ceil(rng.lognormal(1.7, 1.2, len(row))).astype(np.int64)
    draws = pl.DataFrame(
        {
            "row": row,
            "seconds": seconds,
            "clock": 1_600_000_000 + np.cumsum(seconds),
            "step": rng.integers(0, 5, len(row)),
            "outcome": rng.choice(["CORRECT", "INCORRECT", "HINT"], len(row), p=[0.5, 0.3, 0.2]),
        }
    )
    number, step, hint = pl.col("row"), pl.col("step"), pl.col("outcome") == "HINT"
    student, problem = number // ROWS_PER_STUDENT, number % ROWS_PER_STUDENT // 12

    def identifier(value: pl.Expr) -> pl.Expr:
        return pl.format("{}{}", value.hash(1), value.hash(2)).str.slice(0, 32)

    def moment(clock: pl.Expr) -> pl.Expr:
        return pl.from_epoch(clock).dt.to_string("%Y-%m-%d %H:%M:%S")

    def by_kind(for_hint: str, for_attempt: str) -> pl.Expr:
        return pl.when(hint).then(pl.lit(for_hint)).otherwise(pl.lit(for_attempt))

    columns = {
        "Row": number + 1,
        "Sample Name": pl.lit("All Data"),
        "Transaction Id": identifier(number),
        "Anon Student Id": "Stu_" + identifier(student),
        "Session Id": identifier(number // 250),
        "Time": moment(pl.col("clock")),
        "Time Zone": pl.lit("US/Eastern"),
        "Duration (sec)": pl.when(pl.col("seconds") > 600).then(pl.lit(".")).otherwise(pl.col("seconds").cast(str)),
        "Student Response Type": by_kind("HINT_REQUEST", "ATTEMPT"),
        "Student Response Subtype": pl.lit(""),
        "Tutor Response Type": by_kind("HINT_MSG", "RESULT"),
        "Tutor Response Subtype": pl.lit(""),
        "Level (Unit)": pl.format("Unit {}", problem // 20),
        "Level (Section)": pl.format("Section {}", problem // 5),
        "Problem Name": pl.format("ANGLES-PROBLEM-{}", problem),
        "Problem View": pl.lit(1),
        "Problem Start Time": moment(pl.col("clock").first().over(student, problem)),
        "Step Name": pl.format("angle-{}-{} UpdateTextField", problem, step),
        "Attempt At Step": pl.int_range(1, pl.len() + 1).over(student, problem, step),
        "Is Last Attempt": pl.lit(0),
        "Outcome": pl.col("outcome"),
        "Selection": pl.format("angle-{}-{}", problem, step),
        "Action": pl.lit("UpdateTextField"),
        "Input": number.hash() % 180,
        "Feedback Text": by_kind("The angles of a triangle add up to 180°. What is left for ∠ABC?", ""),
        "Feedback Classification": pl.lit(""),
        "Help Level": by_kind("1", ""),
        "Total Num Hints": by_kind("3", ""),
        "Condition Name": pl.format("condition {}", student % 2),
        "Condition Type": pl.lit("experimental"),
        **{f"KC (Model {model})": pl.format("skill-{}", (problem + step) % (9 + model)) for model in range(3)},
        **{f"KC Category (Model {model})": pl.lit("") for model in range(3)},
        "School": pl.lit("Simulated High School"),
        "Class": pl.format("class {}", student // 25),
        "CF (tool_event_time)": moment(pl.col("clock")) + ".000 UTC",
        "Event Type": by_kind("instruct", "assess"),
    }
    return draws.select(**columns)


def write_statements(path: Path, rows: int) -> None:
    """The same events as xAPI statements, one to a line."""
    rng, site = np.random.default_rng(0), "https://example.org/"
    verb = pl.col("Outcome").replace_strict({"HINT": "asked"}, default="answered")
    with path.open("wb") as file:
        for start in range(0, rows, PIECE):
            _transactions(np.arange(start, min(start + PIECE, rows)), rng).select(
                id="Transaction Id",
                actor=pl.struct(account=pl.struct(homePage=pl.lit(site), name="Anon Student Id")),
                verb=pl.struct(id=site + verb, display=pl.struct(en=verb)),
                object=pl.struct(
                    id=site + pl.col("Problem Name"), definition=pl.struct(name=pl.struct(en="Step Name"))
                ),
                result=pl.struct(success=pl.col("Outcome") == "CORRECT", response=pl.col("Input").cast(str)),
                context=pl.struct(registration="Session Id"),
                timestamp=pl.col("Time").str.replace(" ", "T") + ".000Z",
            ).write_ndjson(file)


def write_files(folder: Path, rows: int) -> None:
    """The same events in a file for each of a thousand students."""
    folder.mkdir()
    events = _transactions(np.arange(rows), np.random.default_rng(0)).select("Time", "Problem Name", action="Outcome")
    for student, own in enumerate(events.iter_slices(-(-rows // FILES))):
        own.write_csv(folder / f"u{student}.csv")


LAYOUTS = {"datashop": write_export, "xapi": write_statements, "files": write_files}


def _bare(path: Path) -> dict[str, float]:
    if path.name == "xapi":
        pl.read_ndjson(path)
    elif path.name == "files":
        pl.read_csv(path / "*.csv", infer_schema=False)
    else:
        pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False)
    return {}


def _into_sequences(path: Path) -> dict[str, float]:
    checks = [time.perf_counter()]

    def stopped() -> bool:
        checks.append(time.perf_counter())
        return False

    actions = load(Recipe.of(path), Job(stopped=stopped)).actions
    sequences = cut(actions, Coding())
    return {"actions": len(actions), "sequences": len(sequences), "longest_wait_for_stop": max(np.diff(checks))}


def _timed(work: Callable[[Path], dict[str, float]], path: Path) -> dict[str, float]:
    process, done, memory = psutil.Process(), threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.01):
            memory.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    began, cpu = time.perf_counter(), time.process_time()
    figures = work(path)
    done.set()
    seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
    return {**figures, "seconds": seconds, "cpu_seconds": cpu, "peak_gb": max(memory) / 1e9}


def _alone(work: Callable[[Path], dict[str, float]], path: Path, repeats: int) -> dict[str, float]:
    """The quickest of several runs, each in a process of its own so that its memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as executor:
        return min(executor.map(_timed, [work] * repeats, [path] * repeats), key=lambda run: run["seconds"])


def measure(rows: int = 1_000_000, repeats: int = 3, layout: str = "datashop") -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / layout
        LAYOUTS[layout](path, rows)
        bare, read = _alone(_bare, path, repeats), _alone(_into_sequences, path, repeats)
        return {
            "file_gb": sum(file.stat().st_size for file in Path(folder).rglob("*")) / 1e9,
            **read,
            **{f"bare_{name}": value for name, value in bare.items()},
            "times_bare": read["seconds"] / bare["seconds"],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--layout", choices=LAYOUTS, default="datashop")
    for name, value in measure(**vars(parser.parse_args())).items():
        print(f"{name.replace('_', ' '):<24}{value:>14,.2f}")


if __name__ == "__main__":
    main()
