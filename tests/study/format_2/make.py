"""How version 1.1.0 made everything in this folder, from simulated students.

It runs only with that version on the path. What it wrote is the record of that version, and must never be made again.
"""

import json
from dataclasses import replace
from pathlib import Path

import polars as pl

from app.cli.main import main
from core import __version__
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.strategy_names import strategy_labels, strategy_sizes
from core.data.recipe import LabelRule, Recipe
from core.reading.load import load
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.course import simulate_course
from core.simulate.tutor import Tutor, simulate_tutor
from core.study.file import open_study, save
from core.study.model import Study
from core.tables.source import Source
from core.tactics.questions import OwnTactic, Questions, StrategyName

SMALL = SearchSettings(hmms=(3, 3), states=(1, 1))


def keep(name, coding, questions, **choices):
    recipe = Recipe(Source((f"{name}.csv",)), (Source((f"{name}-scores.csv",)),), **choices)
    study = Study.of(analyze(load(recipe), Settings(coding, SMALL)))
    analysis = replace(study.analysis, questions=questions)
    if questions.strategies:
        sizes = strategy_sizes(analysis.tactics())
        named = tuple(StrategyName(word, index, sizes) for index, word in enumerate(["Ants", "Bees", "Cats", "Dogs"]))
        analysis = replace(analysis, questions=replace(questions, strategy_names=named))
    save(study.with_analysis(analysis), f"{name}.tacticlens")
    main(["apply", f"{name}.tacticlens", f"{name}.csv", "--out", "applied"])
    tactics = open_study(f"{name}.tacticlens").analysis.tactics()
    shown = {
        "tactics": "".join(map(str, tactics.partition.of_sequence)),
        "predicted": tactics.predicted.tolist(),
        "own": {way.name: tactics.rates[:, way.index].tolist() for way in tactics.ways if way.own},
        "strategies": strategy_labels(tactics).texts,
        "applied": pl.read_csv("applied/students.csv")["predicted"].to_list(),
    }
    Path(f"{name}.json").write_text(json.dumps(shown), encoding="utf-8")


assert __version__ == "1.1.0"
course = simulate_course(students=44, kinds=1, seed=5, absent=0)
# Sessions end with actions of unknown duration, which are drawn at random.
course.log.filter(pl.col("time") < "2026-09-22").write_csv("course.csv")
course.scores.write_csv("course-scores.csv")
codebook = {
    "meanings": (("Quiz feedback", "Feedback"), ("Grades", "Feedback")),
    "label_rules": (LabelRule("starts", "Read", "Text"),),
}
keep(
    "course",
    Coding("session", (30.0,)),
    Questions((OwnTactic("Checking", "F?q"), OwnTactic("Other", "Z")), 2, ("Strategy",), strategies=4),
    **codebook,
)
tutor = simulate_tutor(Tutor(12, skills=4, turns=6), seed=1)
tutor.log.drop("duration").write_csv("tutor.csv")
tutor.scores.write_csv("tutor-scores.csv")
keep("tutor", Coding(), Questions((OwnTactic("Reading a hint", "H"),), 1))
