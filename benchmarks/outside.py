"""Three public data sets to measure on. They are not part of the project: docs/benchmarks.md gives their sources."""

import argparse
from pathlib import Path

from core.data.dataset import Dataset
from core.data.recipe import Recipe
from core.reading.load import load
from core.sequences.alphabet import Coding


def add_outside_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--outside", type=Path, help="a folder that holds pisa-climate, moodle-course and epm-genoa")


def outside_recipes(folder: Path | None) -> dict[str, tuple[Recipe, Coding]]:
    if folder is None:
        return {}
    pisa = Recipe.of(folder / "pisa-climate/log.csv", folder / "pisa-climate/scores.csv").with_roles(
        {
            "student": ("cnt", "schoolid", "StIDStd"),
            "action": ("event_type",),
            "time": ("time",),
            "outcome": ("PV1CPRO",),
        }
    )
    moodle = Recipe.of(folder / "moodle-course/Events.xlsx", folder / "moodle-course/Results.xlsx").with_roles(
        {"student": ("user",), "action": ("Action",), "time": ("timecreated",), "outcome": ("Final_grade",)}
    )
    genoa = Recipe.of(folder / "epm-genoa/log.zip", folder / "epm-genoa/scores.csv")
    return {
        "PISA climate control": (pisa, Coding("student")),
        "Moodle course": (moodle, Coding("session", ())),
        "Genoa labs": (genoa, Coding("problem")),
    }


def outside_data(folder: Path | None) -> dict[str, tuple[Dataset, Coding]]:
    return {name: (load(recipe), coding) for name, (recipe, coding) in outside_recipes(folder).items()}
