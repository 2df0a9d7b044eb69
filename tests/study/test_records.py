"""Format 3 is what core/study/records.py lists, and no change to it may pass unnoticed."""

import json
import re
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import polars as pl
import pytest

from core.analysis.model import Search
from core.analysis.run import analyze
from core.data.recipe import Filter, Recipe
from core.reading.load import load
from core.search import budget
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study.codec import encode
from core.study.file import FORMAT
from core.study.model import Study
from core.study.records import RECORDS, Sharing
from core.study.share import tactics_only, with_coded_students
from tests.support import QUICK

SCHEMA = Path(__file__).with_name("schema.txt")
DERIVED = {(Search, "logs")}  # worked out again when a study is opened
# Text that the application chooses from its own words, and never the user.
OWN_TEXT = {
    "ActionType.colour",
    "ActionType.letter",
    "DataCheck.format",
    "Findings.version",
    "PatternPart.band",
    "Recipe.duration_unit",
    "Recipe.preset",
    "Recipe.time_unit",
    "Remark.kind",
    "Search.version",
    "SearchSettings.method",
    "Symbol.band",
    "TacticSet.method",
}


def spelled(kind):
    """A type, alike in every version of Python."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " | ".join(map(spelled, parts))
    if origin is Literal:
        return " | ".join(map(repr, parts))
    if origin:
        return f"{origin.__name__}[{', '.join(map(spelled, parts))}]"
    return {NoneType: "None", ...: "..."}.get(kind) or kind.__name__


def types_in(kind):
    yield kind
    for part in () if get_origin(kind) is Literal else get_args(kind):
        yield from types_in(part)


def stored_fields():
    """Each with its record, its type and its decision on sharing."""
    for record in sorted(RECORDS, key=lambda record: record.__name__):
        hints = get_type_hints(record)
        for name in sorted(RECORDS[record]):
            yield f"{record.__name__}.{name}", hints[name], RECORDS[record][name]


def schema():
    lines = (f"{name}: {spelled(kind)} [{sharing.name}]" for name, kind, sharing in stored_fields())
    return "\n".join([f"Format {FORMAT}", *lines, ""])


def test_the_schema_is_the_one_checked_in(tmp_path):
    (tmp_path / SCHEMA.name).write_text(schema(), encoding="utf-8")
    advice = f"A released format must not change: raise FORMAT and migrate. The new schema is in {tmp_path}."
    assert schema().splitlines() == SCHEMA.read_text(encoding="utf-8").splitlines(), advice


def test_every_field_that_a_study_can_reach_has_a_decision():
    waiting, reached, undecided = [Study], set(), set()
    while waiting:
        reached.add(record := waiting.pop())
        hints = get_type_hints(record)
        for name in (part.name for part in fields(record) if (record, part.name) not in DERIVED):
            if name not in RECORDS.get(record, {}):
                undecided.add(f"{record.__name__}.{name}")
            waiting += [kind for kind in types_in(hints[name]) if is_dataclass(kind) and kind not in reached]
    assert undecided == set()
    assert reached == set(RECORDS)


def test_no_field_that_can_hold_the_users_text_is_kept_as_it_is():
    unmasked = Sharing.KEPT, Sharing.PER_STUDENT, Sharing.PER_ACTION
    assert {
        name for name, kind, sharing in stored_fields() if sharing in unmasked and str in types_in(kind)
    } == OWN_TEXT


def test_what_is_left_out_of_a_copy_has_a_default_to_take_its_place():
    left_out = Sharing.PRIVATE, Sharing.SOURCE, Sharing.NOTES, Sharing.READING
    for record, decisions in RECORDS.items():
        if set(decisions.values()) != {Sharing.SOURCE}:  # such a record is left out whole
            required = {part.name for part in fields(record) if part.default is part.default_factory is MISSING}
            assert not [name for name in required if decisions[name] in left_out]


def texts_in(node):
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for part in node.values() if isinstance(node, dict) else node:
            yield from texts_in(part)


@pytest.mark.parametrize("share", [lambda study: study, with_coded_students, tactics_only])
def test_no_sentence_is_stored(share, write, monkeypatch):
    """None of the user's text here has two words, so any that does is the application's."""
    monkeypatch.setattr(budget, "MOST_WORK", 500)
    made = simulate(World(students=16, actions=1500, classes=2))
    log, scores = (table.with_columns(pl.col(pl.String).str.replace(" ", "")) for table in (made.log, made.scores[1:]))
    log = log.with_columns(pl.col("step").replace("Step3", None), pl.col("problem").replace("Problem2", "pretest"))
    recipe = Recipe.of(write(log.write_csv()), write(scores.write_csv(), "scores.csv"))
    filters = (Filter("step", ("Step2", "Step99"), keep=False),)
    dataset = load(replace(recipe, excluded=("sim-05", "nobody"), filters=filters))
    study = Study.of(analyze(dataset, replace(QUICK, sweep=(Coding("problem"),))))
    assert dataset.check.notes
    names = {
        *dataset.recipe.paths,
        *study.analysis.tactics().names,
        "Shared study",
        "cannot tell",
        "gain (pre to post)",
    }
    texts = set(texts_in(json.loads(encode(share(study))[0]))) - names
    assert [text for text in texts if re.search(r"[^\W\d]\W* \W*[^\W\d]", text)] == []
