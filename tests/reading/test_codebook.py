"""Rules, letters and colours; lookup tables; and filters by range."""

import json
from dataclasses import replace

import polars as pl
import pytest

from core.analysis.run import analyze
from core.data.recipe import Filter, LabelRule, Recipe
from core.errors import InputError
from core.jobs import Job
from core.reading.again import examine_like, read_again
from core.reading.codebook import with_rule, without_rule
from core.reading.load import examine, load
from core.reading.lookups import open_lookup
from core.reading.pointing import with_files
from core.reading.shelf import Shelf
from core.study.file import open_study
from core.study.model import Study
from core.study.share import tactics_only, with_coded_students
from core.wording.data_check import check_lines
from tests.support import QUICK, QUICK_OPTIONS, asked, members, reopened, run

LOG = "student,problem,action\n1,P1,Quiz viewed\n1,P2,Quiz attempt viewed\n1,p1 ,=Forum post\n2,P3,Page viewed\n"
VIEWS, QUIZZES = LabelRule("contains", "VIEWED", "read"), LabelRule("starts", "quiz", "quiz")


def meanings(dataset):
    return {use.label: use.meaning for use in dataset.check.labels}


def test_a_label_overrules_a_rule_and_a_later_rule_an_earlier(read):
    dataset = read(LOG, label_rules=(VIEWS, QUIZZES), meanings=(("quiz viewed", "ignore"),))
    assert list(meanings(dataset).values()) == ["=Forum post", "read", "quiz", "ignore"]


def test_a_rule_can_be_added_to_what_was_read_and_taken_away(read):
    first = read(LOG)
    ruled = load(with_rule(first.recipe, VIEWS))
    assert [kind.name for kind in ruled.actions.types] == ["read", "=Forum post"]
    assert meanings(load(without_rule(ruled.recipe, VIEWS))) == meanings(first)


def test_hundreds_of_labels_can_be_merged_by_rule(write):
    recipe = Recipe.of(write("student,action\n" + "".join(f"1,page {n % 400}\n" for n in range(2000))))
    reading = examine(recipe, Job(), Shelf())
    assert ("400 action types" in str(reading.error), len(reading.check.labels)) == (True, 400)
    assert len(load(with_rule(recipe, LabelRule("starts", "page", "read"))).actions.types) == 1


@pytest.mark.parametrize(
    "choices",
    [{"letters": (("read", "7"),)}, {"letters": (("read", "x"), ("quiz", "X"))}, {"colours": (("read", "red"),)}],
)
def test_letters_and_colours_are_checked(choices, read):
    with pytest.raises(InputError, match=r"cannot have the letter|not a colour"):
        read(LOG, label_rules=(VIEWS, QUIZZES), **choices)


def test_a_codebook_serves_the_next_course(write, capsys):
    choices = (
        "--rule",
        "contains:viewed=read",
        "--label",
        r"\=Forum post=-talk",
        "--letter",
        "read=T",
        "--colour",
        "read=#102030",
    )
    run("inspect", write(LOG), "--print-codebook", *choices)
    book = write(capsys.readouterr().out, "book.csv")
    assert "is,'=Forum post,'-talk,a," in book.read_text()
    run("inspect", write("student,action\n5,Book viewed\n5,=Forum post\n5,Test\n"), "--codebook", book, "--sequences")
    assert capsys.readouterr().out.splitlines()[1].endswith("TAE")


def test_another_letter_or_colour_needs_no_new_search(small_class, tmp_path):
    search = analyze(load(Recipe.of(*small_class.write(tmp_path))), QUICK)
    looks = {"letters": (("hint", "q"),), "colours": (("hint", "#102030"),)}
    moved = asked(search, read_again(search.dataset, lambda recipe, shelf: replace(recipe, **looks), Job()))
    assert moved.sequences.alphabet.letters == ("a", "A", "q", "Q")
    shared = reopened(with_coded_students(Study.of(moved)), tmp_path).analysis.dataset
    assert read_again(shared, lambda recipe, shelf: recipe, Job()).actions.types == moved.dataset.actions.types


@pytest.mark.parametrize("header", ["Problem,skill", "item,skill"])
def test_a_lookup_table_adds_columns_and_says_what_matched(header, read, write):
    dataset = read(LOG, lookups=(open_lookup(write(f"{header}\nP1,sums\np2,angles\nP2,angles\nP9,areas\n", "k.csv")),))
    assert dataset.actions.skill.texts == ["sums", "angles", "sums", ""]
    assert {
        "Note: A lookup table adds skill, by problem. Matched: 3 actions.",
        "Note: That table lacks P3. Not matched: 1 action.",
    } <= set(check_lines(dataset.check))


def test_a_lookup_table_can_recode_the_actions(read, write):
    lookup = open_lookup(write("label,action\nQuiz viewed,test\nPage viewed,read\n", "codes.csv"))
    dataset = read(LOG, roles={"action": ("action (lookup)",)}, lookups=(lookup,))
    assert meanings(dataset) == {"read": "read", "test": "test"}
    assert [len(left.rows) for left in dataset.check.left_out] == [2]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("problem,skill\nP1,a\nP1,b\n", "two different rows for “p1”"), ("x,y\nq,a\n", "Which column")],
)
def test_a_lookup_table_that_does_not_fit_is_refused(content, cause, read, write):
    with pytest.raises(InputError, match=cause):
        read(LOG, lookups=(open_lookup(write(content, "k.csv")),))


def test_dropped_files_are_told_apart(write):
    files = {
        "skills": "problem,skill\nP1,a\nP2,b\n",
        "codes": "action,code\nQuiz viewed,a\nPage viewed,b\n",
        "survey": "student,Q1,Q2,Q3\n1,yes,no,yes\n2,no,no,yes\n",
        "log": LOG,
    }
    paths = [write(content, f"{name}.csv") for name, content in files.items()]
    recipe = with_files(Recipe(), Shelf(), paths)
    assert ([each.path for each in recipe.lookups], recipe.paths) == (
        list(map(str, paths[:2])),
        (str(paths[3]), str(paths[2])),
    )


def test_a_lookup_table_outlives_its_file_and_is_not_shared(small_class, tmp_path, write):
    log, scores = small_class.write(tmp_path)
    student = small_class.dataset.actions.students[0]
    table = write(f"action,code,skill\nattempt,try,Secret skill\nhint,ask,{student}\n", "codes.csv")
    options = "--lookup", table, "--column", "action=code", "--no-report", "--no-evidence", *QUICK_OPTIONS
    run("analyze", log, "--scores", scores, *options, "--out", tmp_path / "first")
    table.unlink()
    study = open_study(tmp_path / "first" / "study.tacticlens")
    other = examine_like(study.portable_tactics().recipe, Recipe.of(log), Job()).dataset
    assert other.actions.types == study.analysis.dataset.actions.types
    log.unlink()
    units = write(
        small_class.log.select("problem").unique().with_columns(topic=pl.lit("all")).write_csv(), "topics.csv"
    )
    more = "--lookup", units, "--column", "skill=topic", "--outcome", "post", "--no-report"
    run("ask", tmp_path / "first" / "study.tacticlens", *more, "--out", tmp_path / "second")
    assert open_study(tmp_path / "second" / "study.tacticlens").analysis.dataset.actions.skill.names == ("all",)
    for copy in (with_coded_students(study), tactics_only(study)):
        reopened(copy, tmp_path)
        text = json.dumps(json.loads(members(tmp_path / "reopened.tacticlens")["study.json"]))
        assert not [secret for secret in ("Secret", student, "codes.csv") if secret in text]


RANGED = """student,action,time,stamp,points
1,hint,2024-03-13 23:59:59+01:00,1710374399,"1,5"
1,hint,2024-03-14 00:00:00+01:00,1710374400,2
1,hint,2024-03-14 23:30:10+01:00,1710459010,10
2,hint,2024-03-15 09:00:00+01:00,1710493200,
"""


@pytest.mark.parametrize(
    ("rule", "rows"),
    [
        (Filter("time", low="2024-03-14", high="2024-03-14"), [3, 4]),
        (Filter("stamp", low="2024-03-14", high="2024-03-14 23:30"), [3, 4]),
        (Filter("time", keep=False, low="2024-03-14 12:00"), [2, 3]),
        (Filter("time", low="08:00", high="16:00"), [5]),
        (Filter("points", low="1.5", high="9"), [2, 3]),
        (Filter("points", keep=False, high="2"), [4, 5]),
        (Filter("age", low="15"), [5]),
    ],
)
def test_filters_by_range(rule, rows, read):
    scores = "student,age,score\n1,9,1\n2,15,2\nMean,see above,\n"
    assert read(RANGED, scores, filters=(rule,)).actions.row.tolist() == rows


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (Filter("time", low="14/03/2024"), "cannot end a range"),
        (Filter("time", low="5"), "holds dates"),
        (Filter("points", low="2024-03-14"), "holds no dates"),
        (Filter("points", low="11"), "would keep nothing"),
        (Filter("action", low="1"), "Row 2 .* “hint”"),
    ],
)
def test_a_range_that_makes_no_sense_is_refused(rule, cause, read):
    with pytest.raises(InputError, match=cause):
        read(RANGED, filters=(rule,))


def test_a_range_of_dates_does_not_guess_their_order(read):
    content, rule = "student,action,time\n1,hint,01/02/2024 10:00:01\n", Filter("time", low="2024-02-01")
    with pytest.raises(InputError, match="two orders"):
        read(content, filters=(rule,))
    assert len(read(content, filters=(rule,), day_first=True).actions) == 1
