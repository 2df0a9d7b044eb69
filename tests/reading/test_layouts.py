"""One log in every layout, and what is particular to each."""

import csv
import io
import json
import random
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import accumulate

import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from core.data.recipe import ReadingQuestion, Recipe
from core.errors import InputError
from core.jobs import Job
from core.reading.again import examine_like, read_again
from core.reading.load import load
from core.study.model import Analysis, Study
from core.tables import xapi
from tests.support import reopened

LABELS = ("plan", "write", "check", "révise", "ask a peer")
BEGIN = datetime(2025, 4, 14, 9)


def made_up(rng):
    """Rows of student, label, start and end, by student and time."""
    rows = []
    for student in rng.sample(range(1000, 9999), rng.randint(3, 12)):
        now = BEGIN + timedelta(days=rng.randrange(40), seconds=rng.randrange(9999))
        for _ in range(rng.randint(4, 30)):
            start, now = now, now + timedelta(seconds=rng.randint(1, 40))
            rows.append((f"u{student}", rng.choice(LABELS), start, now))
            now += timedelta(seconds=rng.randint(1, 30))
    return rows


def by_student(rows):
    found = {}
    for row in rows:
        found.setdefault(row[0], []).append(row)
    return found


def saved(rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def shuffled(rows, rng):
    return rng.sample(rows, len(rows))


def statement(student, label, start, **more):
    verb = {"id": f"http://example.org/verbs/{LABELS.index(label)}", "display": {"de": "x", "en-GB": label}}
    return {
        "actor": {"mbox": f"mailto:{student}"},
        "verb": verb,
        "object": {"id": "urn:1"},
        "timestamp": f"{start}Z",
    } | more


def statements(rows, rng):
    return [statement(*row[:3], result={"duration": f"PT{(row[3] - row[2]).seconds}S"}) for row in shuffled(rows, rng)]


def wide(rows, names=lambda place: f"T{place}", gap=""):
    own = {student: [row[1] for row in each] for student, each in by_student(rows).items()}
    width = max(map(len, own.values()))
    body = [[student, *labels, *[gap] * (width - len(labels))] for student, labels in own.items()]
    return [["student", *map(names, range(1, width + 1))], *body]


def wide_with_durations(rows, rng):
    own = by_student(rows)
    header = [name for place in range(1, 31) for name in (f"Action {place}", f"Duration {place}")]
    body = ([who, *(cell for row in each for cell in (row[1], (row[3] - row[2]).seconds))] for who, each in own.items())
    return saved([["id", *header], *body])


def per_student(rows, header):
    return {f"{student}.csv": saved([*header, *(row[1:] for row in own)]) for student, own in by_student(rows).items()}


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(f"logs/{name}", content)
    return out.getvalue()


def start_and_stop(rows, words):
    return [(row[0], row[1], word, row[at]) for row in rows for at, word in enumerate(words, 2)]


def moodle(rows, header, form, named=True, course=()):
    body = [
        [*course, f"{start:{form}}", who if named else "-", "-", "Page", "Page", label,
         f"The user with id '{who[1:]}' viewed the page with id '7'.", "web", ""]
        for who, label, start, _ in sorted(rows, key=lambda row: row[2], reverse=True)
    ]  # fmt: skip
    return saved([header.split(","), *body])


def in_milliseconds(rows, rng):
    seconds = [(row[3] - row[2]).seconds for row in rows]
    times = (BEGIN + timedelta(seconds=since) for since in accumulate(seconds))
    body = ((*row[:2], time, 1000 * own) for row, time, own in zip(rows, times, seconds, strict=True))
    return saved([("student", "action", "time", "Duration (sec)"), *body])


def merged_workbook(rows, rng):
    out, at = io.BytesIO(), 3
    with xlsxwriter.Workbook(out, {"default_date_format": "hh:mm"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 2, ["student", "action", "start", "end"])
        for student, own in by_student(rows).items():
            sheet.merge_range(at, 2, at + len(own) - 1, 2, student)
            for row in own:
                sheet.write_row(at, 3, row[1:])
                at += 1
    return out.getvalue()


def stata(rows, folder):
    frame = pl.DataFrame(rows, ["student", "action", "start", "end"], orient="row")
    coded = frame.with_columns(pl.col("action").replace_strict(LABELS, range(5)))
    pyreadstat.write_dta(coded, folder / "made.dta", variable_value_labels={"action": dict(enumerate(LABELS))})
    return (folder / "made.dta").read_bytes()


GERMAN = "Zeit,Vollständiger Name,Betroffene,Kontext,Komponente,Ereignisname,Beschreibung,Herkunft,IP"
JAPANESE = "時間,ユーザフルネーム,影響ユーザ,コンテクスト,コンポーネント,イベント名,説明,オリジン,IP"
# Each gives the content of a file, or of several by name.
TIMED = {
    "a start and an end": lambda rows, rng: saved([("student", "action", "began", "finished"), *shuffled(rows, rng)]),
    "start and stop rows": lambda rows, rng: saved(
        [("Subject", "Behavior", "Phase", "Time"), *start_and_stop(rows, ("START", "STOP"))]
    ),
    "an XES export": lambda rows, rng: saved(
        [
            ("case:concept:name", "concept:name", "lifecycle:transition", "time:timestamp"),
            *shuffled(start_and_stop(rows, ("start", "complete")), rng),
        ]
    ),
    "wide, with durations": wide_with_durations,
    "a file per student": lambda rows, rng: per_student(rows, [("action", "start", "end")]),
    "the same in a zip": lambda rows, rng: zipped(per_student(rows, [("event", "start_time", "stop")])),
    "a list of statements": lambda rows, rng: json.dumps(statements(rows, rng), indent=1),
    "a page of statements": lambda rows, rng: json.dumps({"statements": statements(rows, rng), "more": ""}),
    "a statement to a line": lambda rows, rng: "\n".join(map(json.dumps, statements(rows, rng))),
    "merged cells": merged_workbook,
    "milliseconds called seconds": in_milliseconds,
}
ORDERED = {
    "an unfamiliar clock": lambda rows, rng: saved(
        [("student", "action", "wann"), *(r[:3] for r in shuffled(rows, rng))]
    ),
    "an unfamiliar count of seconds": lambda rows, rng: saved(
        [("student", "action", "wann"), *((*row[:2], int(row[2].timestamp())) for row in shuffled(rows, rng))]
    ),
    "an order": lambda rows, rng: saved(
        [("student", "action", "SeqNo"), *shuffled([(*row[:2], 7 * at) for at, row in enumerate(rows)], rng)]
    ),
    "wide": lambda rows, rng: saved(wide(rows)),
    "wide, as TraMineR pads it": lambda rows, rng: saved(wide(rows, lambda place: f"[{place}]", "%")),
    "wide, under bare numbers": lambda rows, rng: saved(wide(rows, str, "NA")),
    "wide, with no header": lambda rows, rng: saved(
        row[: row.index("")] if "" in row else row for row in wide(rows)[1:]
    ),
    "Moodle in German": lambda rows, rng: moodle(rows, GERMAN, "%d.%m.%y, %H:%M:%S"),
    "Moodle in Japanese": lambda rows, rng: moodle(rows, JAPANESE, "%y/%m/%d %H:%M:%S"),
    "Moodle without names": lambda rows, rng: moodle(rows, GERMAN, "%d/%m/%y, %H:%M:%S", named=False),
    "a whole Moodle site": lambda rows, rng: moodle(rows, "Kurs," + GERMAN, "%m/%d/%y, %H:%M:%S", course=["Maths"]),
}
POINTED = {"student": ("Column 1",), "action": ("Column 2",), "end": ("Column 4",)}


def read_back(dataset):
    actions, found = dataset.actions, {}
    for at in range(len(actions)):
        student = "u" + actions.students[actions.student[at]].removeprefix("u")
        seconds = None if actions.duration is None else actions.duration[at]
        found.setdefault(student, []).append((actions.types[actions.type[at]].name, seconds))
    return found


@pytest.mark.parametrize("layout", [*TIMED, *ORDERED, "no header", "Stata"])
def test_one_log_reads_the_same_in_every_layout(layout, tmp_path):
    for seed in range(12):
        rng, folder = random.Random(seed), tmp_path / str(seed)
        folder.mkdir()
        rows = made_up(rng)
        others = {
            "no header": lambda rows, rng: saved(shuffled(rows, rng)),
            "Stata": lambda rows, rng: stata(rows, tmp_path),
        }
        content = (TIMED | ORDERED | others)[layout](rows, rng)
        for name, each in (content if isinstance(content, dict) else {"log.txt": content}).items():
            (folder / name).write_bytes(each if isinstance(each, bytes) else each.encode())
        dataset = load(Recipe.of(folder).with_roles(POINTED if layout == "no header" else {}))
        found = read_back(dataset)
        written = {who: [(row[1], (row[3] - row[2]).seconds) for row in own] for who, own in by_student(rows).items()}
        assert {who: [label for label, _ in own] for who, own in found.items()} == {
            who: [label for label, _ in own] for who, own in written.items()
        }
        assert layout in ORDERED or found == written
        assert dataset.check.rows == len(dataset.actions) + sum(len(left.rows) for left in dataset.check.left_out)

    # Another class's files are read alike, and a study reads its own again once the files are gone.
    assert str(read_back(examine_like(dataset.recipe, Recipe.of(folder), Job()).dataset)) == str(found)
    held = reopened(Study((Analysis(dataset=dataset),)), tmp_path).analysis.dataset
    folder.rename(tmp_path / "gone")
    again = read_again(held, lambda recipe, shelf: replace(recipe, excluded=("nobody",)), Job())
    assert str(read_back(again)) == str(found)
    assert again.actions.row.tolist() == dataset.actions.row.tolist()


def left_out(dataset):
    return {left.reason.kind: len(left.rows) for left in dataset.check.left_out}


def notes(dataset):
    return {note.kind: note for note in dataset.check.notes}


def test_wide_rows_are_sequences_and_keep_their_places(read, spell):
    dataset = read("student,class,s1,s10,s2\nAda,A,plan,check,write\nBo,B,,,\nAda,A,write,,plan\n")
    assert spell(dataset) == {"Ada": ["PWC", "WP"]}
    assert [dataset.check.locate(row) for row in dataset.actions.row[-2:]] == ["4, position 1", "4, position 2"]
    assert (left_out(dataset), dataset.students.classes.names) == ({"no-label": 1}, ("A",))
    assert dataset.check.in_file_order


def test_wide_rows_need_no_ids_and_no_numbered_names(read, spell):
    dataset = read("Sep,Oct,Nov,Dec\nschool,school,job,job\njob,job,school,\n")
    assert spell(dataset) == {"1": ["SSJJ"], "2": ["JJS"]}
    assert "row-students" in notes(dataset)
    assert not dataset.check.in_file_order


@pytest.mark.parametrize(
    "content",
    [
        "student,action,action,action\n1,a,b,a\n2,b,a,\n",
        "student,action,action.1,action.2\n1,a,b,a\n2,b,a,\n",
        "student,T1,T2,T3\n1,1,2.0,1.0\n2,2,1.0,\n",
        "student,first,second,third,result\n1,a,b,a,pass\n2,b,a,,fail\n",
    ],
)
def test_positions_are_neither_lost_nor_made_up(content, read, spell):
    assert spell(read(content), "student") == {"1": ["ABA"], "2": ["BA"]}


def test_numbered_columns_beside_an_action_are_not_positions(read, write):
    content = "student,action,KC1,KC2,KC3\n1,hint,add,sub,add\n1,attempt,sub,add,mul\n"
    assert len(read(content).actions) == 2
    recipe = Recipe.of(write(content))
    assert len(load(replace(recipe, log=replace(recipe.log, wide=True))).actions) == 6


def test_a_few_full_columns_beside_repeated_students_are_not_positions(read):
    with pytest.raises(InputError, match="holds the action"):
        read("student,what,x1,x2,x3\n" + "1,a,1,2,1\n1,b,2,2,1\n" * 2)


def test_starts_and_stops_in_other_words_or_at_random_are_asked_about(read):
    def answers(states):
        with pytest.raises(ReadingQuestion) as asked:
            read("student,action,Typ,time\n" + "".join(f"k,a,{state},{7 * at}\n" for at, state in enumerate(states)))
        return [len(load(recipe).actions) for recipe in asked.value.answers.values()]

    assert answers(["Anfang", "Schluss"] * 5) == [5, 10]
    assert answers(["started", "started", "completed", "completed"] * 3) == [6, 12]


def test_observations_whose_clocks_start_again_are_not_mixed(read, spell):
    rows = "b,plan,2,4", "b,write,10,30", "a,check,1,3", "a,plan,8,20"
    dataset = read("Subject,Observation id,Behavior,Start (s),Stop (s)\n" + "".join(f"k,{row}\n" for row in rows))
    assert spell(dataset) == {"k": ["pW", "cP"]}


def test_labels_for_starts_and_ends_are_pointed_out(read):
    assert "paired-labels" in notes(read("student,action\n1,read_start\n1,read_end\n1,write\n"))


def test_a_file_with_no_header_loses_no_row(read):
    with pytest.raises(InputError, match="Column 1"):
        read("s1,attempt\ns1,hint\ns2,attempt\n")
    dataset = read("student,action\ns1,hint\ns2,hint\ns3,hint\n", "s1,4\ns2,6\ns3,5\n")
    assert dataset.outcome.values.tolist() == [4, 6, 5]


def test_a_students_id_is_no_heading(read):
    log = "student,action\ns1,hint\nstudent,action\ns2,hint\n"
    assert read(log, "student,score\ns1,1\ns2,2\n").check.scored == 2
    with pytest.raises(InputError, match="seems to have no header"):
        read(log, "s1,pass\ns2,fail\n")


def test_files_of_several_students_are_not_each_one(write):
    paths = [write("wer,action\n" + "".join(f"{n},hint\n" * 4 for n in own), f"{own}.csv") for own in ("ab", "cd")]
    with pytest.raises(InputError, match="holds the student") as asked:
        load(Recipe.of(paths))
    assert asked.value.likely == ("File name", "wer")


def test_one_file_can_be_named_after_its_student_too(write):
    first = load(Recipe.of(write("action\nhint\n\n", "ada.l.csv")).with_roles({"student": ("File name",)}))
    assert (first.actions.students, left_out(first)) == (("ada.l",), {"empty-row": 1})
    other = examine_like(first.recipe, Recipe.of(write("action\nhint\n", "bo.csv")), Job())
    assert other.dataset.actions.students == ("bo",)


def test_starts_and_stops_may_overlap_or_be_lost(read):
    events = "talk START 0, look START 1, talk STOP 5, look STOP 8, talk START 10, talk START 20, talk STOP 22, "
    events += "nod POINT 23, look STOP 30, look schedule 31, look START 40, look STOP 2000, nod POINT 2001"
    dataset = read("subject,behavior,status,time\n" + "".join(f"k,{e.replace(' ', ',')}\n" for e in events.split(", ")))
    assert dataset.actions.duration.tolist() == pytest.approx(
        [5, 7, float("nan"), 2, 0, float("nan"), 1960, 0], nan_ok=True
    )
    assert (left_out(dataset), notes(dataset)["unpaired"].count) == ({"stop-row": 4, "between-row": 1}, 2)
    assert sum(use.rows for use in dataset.check.labels) == len(dataset.actions)
    assert not dataset.actions.session.any()


def test_voided_and_repeated_statements_do_not_count(read, spell, monkeypatch):
    monkeypatch.setattr(xapi, "PIECE", 37)
    monkeypatch.setattr(xapi, "BATCH", 2)
    kept = [
        statement("ada", label, BEGIN + timedelta(seconds=9 * at), id=f"id{at}") for at, label in enumerate(LABELS[:3])
    ]
    voiding = kept[0] | {"id": "id9", "verb": {"id": "http://adlnet.gov/expapi/verbs/voided"}, "object": {"id": "id1"}}
    dataset = read(json.dumps([*kept, kept[0], voiding]))
    assert spell(dataset) == {"ada": ["PC"]}
    assert left_out(dataset) == {"voided-row": 2, "repeated-row": 1}


def test_statements_say_who_what_and_whether_right(read, spell):
    def answer(actor, success, language):
        verb = {"id": "http://adlnet.gov/expapi/verbs/answered", "display": language}
        return {"actor": actor, "verb": verb, "object": {"id": "q"}, "result": {"success": success}}

    ada = {"name": "Ada King", "account": {"homePage": "x", "name": 7}}
    listed = [answer(ada, False, {"de": "beantwortete"}), answer(ada, True, {}), answer({"openid": "o"}, True, None)]
    dataset = read(json.dumps(listed), split_correct=True)
    assert spell(dataset) == {"7": ["WR"], "o": ["R"]}
    assert Study((Analysis(dataset=dataset),)).guard("Ask Ada") == "Ask [name 1]"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-1], "damaged"),
        (lambda text: text[:-30], "damaged"),
        (lambda text: text[:-1] + ", 7]", "Statement 4 "),
        (lambda text: text[:-1] + ', {"actor": {}}]', "Statement 4 "),
    ],
)
def test_damaged_statements_are_refused(change, cause, read):
    with pytest.raises(InputError, match=cause):
        read(change(json.dumps([statement("ada", "plan", BEGIN)] * 3)))


def moodle_rows(*rows):
    described = ((name, f"The user with id '{user}' did." if user else "x") for name, user in rows)
    body = "".join(f"14/04/25 10:00:30,{name},-,Page,Page,viewed,{text},web,\n" for name, text in described)
    return f"{GERMAN}\n{body}"


def test_moodle_users_are_told_apart_by_their_ids(read):
    rows = [("Ada King", "5"), ("Ada King", "9"), ("Ada King", ""), ("Bo Li", "6"), ("Bo Li", ""), ("Bo Li", "6")]
    rows += [("Eva Roth", "2"), ("Eva Roth", "6"), ("Eva Roth als Bo Li", "6"), ("Eva Roth als Cy Wu", "8"), ("-", "3")]
    dataset = read(moodle_rows(*rows, ("Bo Li Wang", "11")))
    assert dataset.actions.students == ("Ada King (5)", "Ada King (9)", "Bo Li", "Bo Li Wang", "Eva Roth")
    assert left_out(dataset) == {"logged-in-as": 2, "which-namesake": 1, "no-student": 1}


@pytest.mark.parametrize("names", ["Ada,King", "King,Ada"])
def test_a_grade_book_in_another_language(names, read):
    book = (
        "Vorname,Nachname,ID-Nummer,Test: Pre-lab (Punkte),Kurs gesamt (Punkte),Kurs gesamt (Stufe),Zuletzt geladen\n"
    )
    assert read(moodle_rows(("Ada King", "5")), f"{book}{names},,3,71.5,B,1744000000\n").outcome.values.tolist() == [
        71.5
    ]


def test_a_sites_log_says_that_it_has_several_courses(read):
    header, one, other = moodle_rows(("Ada King", "5"), ("Bo Li", "6")).splitlines()
    for content in (f"Kurs,{header}\nA,{one}\nB,{other}\n", f"{header},Kurs\n{one},A\n{other},B\n"):
        assert str(notes(read(content))["courses"]) == "The log is of 2 courses. To study one, filter by “Kurs”."
