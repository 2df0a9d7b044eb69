"""How version 1.0.0 made everything in this folder, from simulated students.

It runs only with that version on the path. What it wrote is the record of that version, and must never be made again.
"""

import json
import os
import tempfile
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

import polars as pl
from core.actions.load import load
from core.actions.recipe import Filter, Recipe
from core.analysis.methods import methods_paragraph
from core.describe.checks import checks, standing
from core.describe.names import tactics_of
from core.study.tactic_set import tactic_set

from app.cli.main import main
from core import __version__
from core.analysis.model import Settings
from core.analysis.run import analyze, tactic_links
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study.file import save
from core.study.model import Study, TacticNote
from core.study.share import tactics_only, with_coded_students

SMALL = SearchSettings(hmms=(2, 3), states=(2, 2), seed=3)


def write_class(name, world, seed):
    """A log with durations and with a clock in their place, and its scores."""
    made = simulate(world, seed)
    log = made.log.with_columns(pl.col("action").replace({"hint": "peek", "attempt": "go"}))
    log.write_csv(f"{name}-log.csv")
    since = pl.duration(milliseconds=(1000 * pl.col("duration").cum_sum().over("student")).round())
    log.with_columns(time=datetime(2021, 3, 14, 9) + since).drop("duration").write_csv(f"{name}-clock.csv")
    place = pl.int_range(pl.len())
    more = {
        "age": 11 + place % 4,
        "track": pl.format("track {}", place // 2 % 2),
        "exam": (pl.col("post") / 7).round(1),
    }
    made.scores.with_columns(**more).write_csv(f"{name}-scores.csv")


def read(log="first-log.csv", scores="first-scores.csv", roles=None, **choices):
    recipe = Recipe.of(log, scores).with_roles({"class": ()} | (roles or {}))
    dataset = load(replace(recipe, meanings=(("peek", "hint"), ("go", "attempt")), **choices))
    # A file that is kept must not say where it was made.
    sources = {"log": replace(dataset.recipe.log, paths=(log,))}
    sources["scores"] = scores and replace(dataset.recipe.scores, paths=(scores,))
    return replace(dataset, recipe=replace(dataset.recipe, **sources))


def searched(dataset, rank=1, **choices):
    settings = Settings(**{"search": SMALL} | choices)
    analysis = analyze(dataset, settings)
    number = analysis.candidates[rank - 1].number
    notes = (TacticNote(number, 0, "Überlegt", 'Two\nlines, "quoted"'),)
    return Study(dataset, settings, analysis, None if rank == 1 else number, notes)


def studies():
    plain = searched(read())
    controlled = read(
        roles={"covariate": ("age", "track"), "class": ("class",)},
        outcome="post",
        excluded=("sim-03", "nobody"),
        filters=(Filter("step", ("Step 2", "Step 99"), keep=False),),
    )
    covariates = searched(controlled, rank=2)
    published = searched(read(), search=replace(SMALL, method="published"))
    return {
        "recommended": plain,
        "published": published,
        "clock": searched(read("first-clock.csv", hints_until_next=True), coding=Coding("problem", (3.0, 10.0))),
        "sweep": searched(read(), sweep=(Coding("step", (6.0,)), Coding(None, (3.0,)), Coding("problem", ()))),
        "stale": replace(plain, dataset=read(excluded=("sim-01",)), settings=Settings(Coding(tau=(4.0,)), SMALL)),
        "covariates": covariates,
        "normalized": searched(read(outcome="normalized", maximum=120.0), evidence=False),
        "unscored": searched(read(scores=None)),
        "coded": with_coded_students(covariates),
        "tactics": tactics_only(covariates),
        "published-tactics": tactics_only(published),
    }


def shown(study):
    """What 1.0.0 showed of the study's results."""
    analysis, candidate = study.results()
    tactics = tactics_of(analysis, candidate, study.notes)
    leading = [tactic.name for tactic in tactics_of(analysis, analysis.candidates[0], study.notes)]
    return {
        "stale": study.stale,
        "tactics": [[tactic.name, tactic.notes, tactic.count] for tactic in tactics],
        "verdict": asdict(standing(analysis)),
        "checks": [[check.status, check.answer, check.text] for check in checks(analysis, leading)],
        "links": [[link.effect, link.p] for link in tactic_links(analysis, candidate)],
        "data check": analysis.dataset.check and analysis.dataset.check.lines(ids=True),
        "methods": methods_paragraph(analysis),
    }


def applied(name, study):
    """What `apply` wrote for the next class, with each sequence's tactic as a digit."""
    log, names = "next-clock.csv" if name == "clock" else "next-log.csv", tactic_set(study).names
    arguments = [f"{name}.tacticlens", log, "--scores", "next-scores.csv"]
    with tempfile.TemporaryDirectory() as out:
        assert main(["apply", *arguments, "--out", out]) == 0
        sequences, students = (pl.read_csv(f"{out}/{table}.csv") for table in ("sequences", "students"))
    return {
        "arguments": arguments,
        "names": names,
        "actions": " ".join(sequences["actions"]),
        "tactics": "".join(str(names.index(tactic)) for tactic in sequences["tactic"]),
        "students": students.to_dict(as_series=False),
    }


if __name__ == "__main__":
    assert __version__ == "1.0.0"
    os.chdir(Path(__file__).parent)
    write_class("first", World(students=20, actions=900, classes=2, r2=0.9), seed=1)
    write_class("next", World(students=6, actions=150, classes=2), seed=2)
    for name, study in studies().items():
        save(study, f"{name}.tacticlens")
        record = {"shown": study.analysis and shown(study), "applied": applied(name, study)}
        Path(f"{name}.json").write_text(json.dumps(record, ensure_ascii=False) + "\n", encoding="utf-8")
