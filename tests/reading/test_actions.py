"""Formats, labels, visits, filters and tests inside the log."""

from pathlib import Path

import numpy as np
import pytest

from core.data.recipe import Filter, ReadingQuestion, Recipe
from core.errors import InputError
from core.reading.again import recipe_like
from core.reading.load import load
from core.reading.pointing import with_files
from core.reading.shelf import Shelf
from core.reading.units import guessed_use
from core.simulate.students import World, simulate

CASES = Path(__file__).parent / "cases"
DATASHOP = (CASES / "datashop.txt").read_text(encoding="utf-8")


def left_out(dataset):
    return {str(left.reason): left.rows.tolist() for left in dataset.check.left_out}


def types(dataset):
    return {kind.name: kind.letter for kind in dataset.actions.types}


def test_a_simulated_class_reads_back_as_it_was(tmp_path):
    simulated = simulate(World(students=12, actions=2_000, classes=2), seed=3)
    written, read = simulated.dataset, load(Recipe.of(*simulated.write(tmp_path)))
    assert read.simulated
    assert (read.actions.students, read.actions.types) == (written.actions.students, written.actions.types)
    for name in ("student", "type", "duration"):
        np.testing.assert_array_equal(getattr(read.actions, name), getattr(written.actions, name))
    np.testing.assert_allclose(read.outcome.values, written.outcome.values)
    np.testing.assert_array_equal(read.students.classes.codes, written.students.classes.codes)


def test_datashop_as_r_writes_it(read, spell):
    header, *rows = (line.split("\t") for line in DATASHOP.splitlines())
    names = [name.translate(str.maketrans(" ()", "...")) for name in header]
    copy = "\n".join("\t".join(f'"{cell}"' if cell else "NA" for cell in row) for row in [names, *rows])
    assert spell(read(copy)) == spell(read(DATASHOP))


def test_datashop_keeps_its_ids_beside_a_stray_byte(read):
    assert "Søren" in read(DATASHOP.encode().replace(b"\t45\t", b"\t45\xb0\t", 1)).actions.students
    assert "Søren" in read(DATASHOP.encode("cp1252")).actions.students


def test_datashop_page_views_are_not_actions(read):
    dataset = read(DATASHOP.replace("ATTEMPT", "VIEW_PAGE", 1).replace("\tATTEMPT", "\tSAVE_ATTEMPT", 1))
    assert left_out(dataset) == {"label is ignored": [2, 3]}


def test_a_problem_is_told_apart_by_its_unit_and_view(read, spell):
    rows = ["A\tP1\t1", "B\tP1\t1", "A\tP1\t1", "A\tP1\t2"]
    content = "Anon Student Id\tTime\tOutcome\tLevel (Unit)\tProblem Name\tProblem View\n"
    dataset = read(content + "".join(f"1\t2021-03-14 10:00:0{at}\tOK\t{row}\n" for at, row in enumerate(rows)))
    assert spell(dataset) == {"1": ["Aa", "a", "a"]}
    assert dataset.actions.problem.names == ("A / P1", "B / P1")


def test_a_view_number_outranks_what_came_between(read, spell):
    content = "student,problem,view,action\n1,P,1,hint\n1,Q,1,hint\n1,P,1,attempt\n1,P,2,attempt\n"
    assert spell(read(content)) == {"1": ["HA", "H", "A"]}


def test_overlapping_samples_of_an_old_export(read, spell):
    header, *rows = (CASES / "datashop-2009.txt").read_text(encoding="utf-8").splitlines(keepends=True)
    rows.insert(1, rows[1])
    overlap = [row.replace("All Data", "Angles") for row in rows[:4]]
    assert spell(read("".join([header, *rows, *overlap])))["007"][0] == "AaAAHhA"


@pytest.mark.parametrize(
    "header",
    [
        "Time,User full name,Affected user,Event context,Component,Event name,Description,Origin,IP address",
        "Zeit,Vollständiger Name,Betroffene Person,Ereigniskontext,Komponente,Ereignisname,Beschreibung,Herkunft,IP",
    ],
)
def test_moodle(header, read, spell):
    events = [
        ("59", "Ada", "Quiz attempt submitted"),
        ("52", "-", "User graded"),
        ("50", "Ada", "Quiz attempt started"),
    ]
    events.append(("50", "Ada", "Course module viewed"))
    rows = [
        f'"14/03/21, 09:59:{second}",{user},-,Quiz: 1,Quiz,{event},"a, b",web,::1' for second, user, event in events
    ]
    dataset = read("\n".join([header, *rows]))
    assert dataset.recipe.preset == "moodle"
    assert spell(dataset, "session") == {"Ada": ["cQU"]}, "each page lasts until the next click"
    assert left_out(dataset) == {"no student": [3]}


def test_progsnap(read, spell):
    content = """EventType,EventID,SubjectID,ProblemID,ServerTimestamp,Order,ParentEventID,InterventionCategory,Score
Compile,2,s,p,2021-03-14T10:00:10,2,1,,
Submit,1,s,p,2021-03-14T10:00:10,1,,,0.5
Session.Start,0,s,,2021-03-14T10:00:00,0,,,
X-HintRequest,3,s,p,2021-03-14T10:00:12,3,,,
Intervention,4,s,p,2021-03-14T10:00:20,4,,Feedback,
Intervention,5,s,p,2021-03-14T10:00:30,5,,Hint,
Submit,6,s,p,2021-03-14T10:00:31,6,,,1
"""
    assert spell(read(content)) == {"s": ["AhHa"]}
    assert spell(read(content, split_correct=True)) == {"s": ["WhHr"]}


def test_assistments(read, spell):
    content = """ITEST_id,assignmentId,assistmentId,problemId,startTime,timeTaken,correct,hint,bottomHint,MCAS
8,1,10,100,1096470301,49,0,1,0,45
8,1,10,100,1096470350,4.0,1,0,0,45
8,1,10,101,1096470354,6,0,0,0,45
8,2,10,101,1096470360,2,0,0,0,45
9,1,10,100,1096470301,3,1,0,0,-999
"""
    dataset = read(content)
    assert spell(dataset) == {"8": ["Ha", "A", "a"], "9": ["a"]}
    np.testing.assert_array_equal(dataset.outcome.values, [45, np.nan])


@pytest.mark.parametrize(
    "header",
    [
        "order_id,user_id,problem_id,correct,attempt_count,hint_count",
        "Row,Anon Student Id,Problem Hierarchy,Problem Name,Incorrects,Hints",
    ],
)
def test_totals_are_refused(header, read):
    with pytest.raises(InputError, match=r"totals.*[Ee]xport"):
        read(f"{header}\n1,2,3,4,5,6\n")


def labelled(*labels):
    return "student,action\n" + "".join(f"1,{label}\n" for label in labels)


def test_usual_labels(read, spell):
    dataset = read(labelled("Correct", "INCORRECT", "HintRequest", "hint.", "Hint", "Glossary", "show answer"))
    assert spell(dataset) == {"1": ["AAHHHHS"]}
    assert [use.rows for use in dataset.check.labels if use.label.lower().startswith("hint")] == [2, 1]


def test_labels_of_other_logs_are_their_own_types(read):
    labels = labelled("view", "submit", "search", "ignore")
    assert types(read(labels)) == {"ignore (action)": "i", "search": "s", "submit": "u", "view": "v"}
    assert types(read(labels, meanings=(("VIEW", "look"), ("search", "Look"), ("ignore", "ignore")))).keys() in (
        {"look", "submit"},
        {"Look", "submit"},
    )


def test_letters_never_run_out(read):
    assert len(set(types(read(labelled(*(f"课 {n}" for n in list(range(200)) * 3)))).values())) == 200


def test_glossary_and_correctness_can_be_split(read, spell):
    dataset = read(DATASHOP, split_correct=True, meanings=(("GLOSSARY_ITEM", "glossary"),))
    assert spell(dataset)["007"] == ["WwWHhR", "R", "r", "Gr", "R"]


def test_flags_for_hint_and_correct(read, spell):
    assert spell(read("user_id,hint,correct\n1,1,0\n1,0,0\n1,0,1\n", split_correct=True)) == {"1": ["HWR"]}


def test_blank_steps_and_problems(read, spell):
    dataset = read("student,problem,step,action\n1,P,s,hint\n1,P,,attempt\n1,,,hint\n1,p,,attempt\n1,P,s,attempt\n")
    assert spell(dataset, "step") == {"1": ["HA"]}
    assert spell(dataset, "problem") == {"1": ["HAAA"]}
    assert "no step: 3 actions" in str(dataset.check.notes[0])


def test_one_blank_part_of_a_key_is_a_blank_student(read):
    dataset = read("school,n,action\nA,1,hint\nB,1,hint\n,1,hint\nA,NULL,hint\n", roles={"student": ("school", "n")})
    assert dataset.actions.students == ("A / 1", "B / 1")
    assert left_out(dataset) == {"no student": [4, 5]}


def test_ids_that_two_schools_share_are_asked_about(read):
    with pytest.raises(ReadingQuestion, match="more than one “school”") as asked:
        read("school,student,action\nA,1,hint\nB,1,hint\nB,2,hint\n")
    apart, same = (load(recipe).actions.students for recipe in asked.value.answers.values())
    assert (apart, same) == (("A / 1", "B / 1", "B / 2"), ("1", "2"))


def test_filters_and_exclusions(read):
    content = "student,action,arm\n1,hint,Control\n2,hint,control\n3,hint,tutor\n4,hint,\n5,hint,control\n"
    filters = (Filter("Arm", ("control",)), Filter("consent", ("no",), keep=False))
    dataset = read(content, "student,gain,consent\n1,1,yes\n2,1,yes\n5,1,no\n", filters=filters, excluded=("2",))
    assert dataset.actions.students == ("1",)
    assert left_out(dataset) == {
        "student excluded": [3],
        "student filtered by “consent”": [6],
        "filtered by “arm”": [4, 5],
    }
    with pytest.raises(InputError, match="would keep nothing"):
        read(content, filters=(Filter("arm", ("ctl",)),))


@pytest.mark.parametrize(
    ("use", "names"),
    [
        ("pre", ["pretest", "Pre-Test A", "geometryPreTest2", "Quiz: pre test", "PRE", "fractions_pretest", "pre_1"]),
        ("post", ["POSTTEST", "Post-assessment", "unit3posttest", "postTestB"]),
        ("test", ["Delayed post-test", "midtest", "retention test"]),
        ("keep", ["Pre-algebra", "Hypothesis tests", "Postulates", "Forum post", "Pyramid test cases", "Interpret"]),
    ],
)
def test_names_of_tests(use, names):
    assert [guessed_use(name) for name in names] == [use] * len(names)


def test_tests_are_left_out_and_can_be_scored(read, spell):
    answers = {"Pretest": ["1,hint", "1,correct", "2,correct", "3,wrong", "4,wrong"], "Angles": ["1,wrong"]}
    answers["Posttest"] = ["1,correct", "2,wrong", "2,correct"]
    content = "student,unit,problem,action\n" + "".join(
        f"s,{unit},{row}\n" for unit in answers for row in answers[unit]
    )
    assert spell(read(content)) == {"s": ["A"]}
    assert len(read(content, units=(("pretest", "keep"),)).actions) == 6
    outcome = read(content, score_tests=True).outcome
    assert (outcome.pre[0], outcome.post[0], outcome.values[0]) == (0.25, 0.5, 0.25)


def test_a_log_of_nothing_but_a_test_is_kept(read):
    assert len(read("student,unit,action\n1,Pretest,hint\n").actions) == 1


def test_a_forum_post_is_no_post_test(read):
    assert len(read("student,problem,action\n1,Post 1,view\n1,Quiz,view\n").actions) == 2


def test_a_row_id_is_not_taken_for_the_student(read):
    assert read("id,name,action\n1,Ada,hint\n2,Ada,hint\n").actions.students == ("Ada",)


def test_another_class_is_read_with_the_saved_choices(read, write, spell):
    roles = {"student": ("who",), "action": ("what",), "step": ("part",)}
    saved = read("who,what,part\n1,tip,a\n1,go,a\n", roles=roles, meanings=(("tip", "hint"), ("go", "attempt"))).recipe
    other = Recipe.of(write("What;Who\nTIP;9\nnew;9\n", "other.csv"))
    assert spell(load(recipe_like(saved, other, Shelf()))) == {"9": ["HN"]}


def test_logs_are_told_from_scores():
    log, scores = CASES / "ds1_tx.zip", CASES / "scores-european.csv"
    assert with_files(Recipe(), Shelf(), [scores, log]) == Recipe.of(log, scores)
    assert with_files(Recipe.of(log), Shelf(), [scores]) == Recipe.of(log, scores)
    assert with_files(with_files(Recipe(), Shelf(), [scores]), Shelf(), [log]) == Recipe.of(log, scores)
    assert with_files(Recipe(), Shelf(), [log, CASES / "plain.csv"]).scores == ()
