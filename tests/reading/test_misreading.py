"""Logs and scores that could be misread without a word: each is read rightly, or asked about."""

import numpy as np
import pytest

from core.data.recipe import ReadingQuestion, Recipe
from core.errors import InputError
from core.reading.assign import Unassigned
from core.reading.load import load
from core.reading.pointing import with_more_scores
from core.reading.shelf import Shelf
from core.wording.data_check import check_lines

NAN = np.nan
LOG = "student,action\n" + "".join(f"s{number},hint\n" for number in range(8))
PRE, POST = [3, 5, 4, 6, 2, 7, 5, 3], [5, 6, 8, 9, 7, 8, 7, 9]
GAINS = [2, 1, 4, 3, 5, 1, 2, 6]


def table(header, *columns):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def log(header, *columns):
    return table(f"student,action,{header}", ["s"] * len(columns[0]), ["attempt"] * len(columns[0]), *columns)


def scores(header, *columns):
    return table(f"student,{header}", [f"s{number}" for number in range(8)], *columns)


def answers(read, *arguments, match=None):
    with pytest.raises(ReadingQuestion, match=match) as asked:
        read(*arguments)
    return [load(recipe) for recipe in asked.value.answers.values()]


def moments(*seconds):
    return [f"2022-03-14 09:{each // 60:02}:{each % 60:02}" for each in seconds]


def said(dataset):
    return "\n".join(check_lines(dataset.check, ids=True))


@pytest.mark.parametrize(
    "content",
    [
        log("Zeitpunkt", moments(30, 10, 20)),
        log("born,erfasst", ["2010-05-01"] * 3, moments(30, 10, 20)),
        log("when", [1647248430000, 1647248410000, 1647248420000]),
        log("Datum,Uhrzeit", ["15.03.2022", "14.03.2022", "14.03.2022"], ["08:00:00", "09:00:00", "10:00:00"]),
        log("date,Uhrzeit", ["2022-03-15", "2022-03-14", "2022-03-14"], ["08:00:00", "10:00:00", "11:00:00"]),
        log("date,logged", ["2022-03-14"] * 3, moments(30, 10, 20)),
        log("date,event order", ["2022-03-14"] * 3, [3, 1, 2]),
        log("date", [20220401, 20220330, 20220331]),
        log("when", [44634.37535, 44634.37512, 44634.37523]),
        log("Day", [9, -2, 3]),
        log("sequence_number", [30, 10, 20]),
        log("time", ["25-06-02 10:00:01", "25-04-14 10:00:01", "25-05-07 10:00:01"]),
        log("time", ["02/06/25 10:00:01", "14/04/25 10:00:01", "27/05/25 10:00:01"]),
    ],
)
def test_order_is_found_under_any_name(content, read):
    dataset = read(content)
    assert dataset.actions.row.tolist() == [3, 4, 2]
    assert not dataset.in_file_order


@pytest.mark.parametrize(
    "content",
    [
        log("nr", [3, 1, 2]),
        log("row_id", [1043, 17, 560]),
        log("fällig", ["2022-03-16", "2022-03-14", "2022-03-15"]),
        log("total_time", [30, 10, 20]),
        log("date_sent", [30, 10, 20]),
        log("a,b", moments(30, 10, 20), moments(100, 300, 200)),
    ],
)
def test_a_column_that_may_be_the_order_is_asked_about(content, read):
    sort, *_, leave = answers(read, content)
    assert (sort.actions.row.tolist(), leave.actions.row.tolist()) == ([3, 4, 2], [2, 3, 4])
    assert leave.in_file_order


def test_a_time_that_many_rows_share_is_not_the_clock_unasked(read):
    deadlines, own = moments(*[900, 1800] * 4), moments(*range(10, 90, 10))
    assert answers(read, log("deadline", deadlines))[-1].in_file_order
    dataset = read(log("deadline,start,session_end", deadlines, own, moments(*[40] * 4, *[80] * 4)))
    assert (dataset.recipe.role("time"), dataset.recipe.role("end")) == (("start",), ())


def test_a_log_of_days_needs_no_word_about_durations(read):
    dataset = read(log("date", [3, 4, 4, 25]))
    assert (dataset.untimed, dataset.actions.session.tolist()) == (True, [0, 1, 1, 2])


def test_adding_scores_does_not_settle_a_question_about_the_log(write):
    recipe = Recipe.of(write(log("nr", [3, 1, 2])), write("student,score\ns,1\n", "a.csv"))
    with pytest.raises(ReadingQuestion, match="order of actions"):
        load(with_more_scores(recipe, Shelf(), [write("student,group\ns,a\n", "b.csv")]))


def test_a_number_that_runs_like_a_clock_is_asked_about(read):
    clock, no_clock = answers(read, log("Zeit", np.cumsum([3, 8, 2, 20] * 3)))
    assert (clock.actions.duration[1], no_clock.actions.duration) == (8, None)


@pytest.mark.parametrize(
    "content",
    [
        log("points", [5, 1, 5, 0]),
        log("index", [0, 1, 0, 1]),
        log("index", [*range(300), *range(300)]),
        log("n", [1, 2, 3]),
    ],
)
def test_the_files_order_is_owned_up_to(content, read):
    dataset = read(content)
    assert (np.diff(dataset.actions.row) == 1).all()
    assert "Order: that of the file’s rows" in said(dataset)


@pytest.mark.parametrize("header", ["Beginn,Ende", "time,completed_at", "onset,offset", "Start (s),Stop (s)"])
def test_an_end_is_found(header, read):
    columns = ([10, 30, 50], [12, 39, 51])
    content = log(header, *(columns if "(s)" in header else (moments(*each) for each in columns)))
    assert read(content).actions.duration.tolist() == [2, 9, 1]


def test_a_second_clock_is_not_taken_for_an_end_unasked(read):
    ended, received = answers(read, log("von,bis", moments(10, 30, 50), moments(12, 39, 51)))
    assert (ended.actions.duration[1], received.actions.duration[1]) == (9, 20)
    local = ["2022-03-14 10:00:10", "2022-03-14 10:00:30", "2022-03-14 10:00:50"]
    assert read(log("time,local", moments(10, 30, 50), local)).recipe.role("end") == ()


@pytest.mark.parametrize(
    ("name", "size"), [("Duration (sec)", 0.001), ("duration", 60), ("duration_ms", 1), ("time spent", 86400)]
)
def test_the_clock_shows_the_unit_of_durations(name, size, read):
    seconds = np.array([4, 30, 12, 90, 7])
    content = log(f"time,{name}", moments(*np.cumsum(seconds)), seconds / size)
    assert read(content).actions.duration.tolist() == pytest.approx(seconds)
    assert "since it then agrees with “time”" in said(read(content))
    assert read(content, duration_unit="h").actions.duration[0] == pytest.approx(3600 * 4 / size, rel=1e-4)


def test_durations_show_the_unit_of_the_clock(read):
    seconds = np.array([4, 30, 1200, 90, 7, 12])
    dataset = read(log("time,duration (s)", np.cumsum(seconds) / 60, seconds))
    assert dataset.actions.session.tolist() == [0, 0, 1, 1, 1, 1]


def test_durations_that_cannot_be_seconds_are_asked_about(read):
    content = log("time,duration (s)", moments(10, 40, 70, 130), [2100, 900, 4000, 800])
    assert [each.actions.duration[0] for each in answers(read, content, match="milliseconds")] == [2.1, 2100]
    assert answers(read, log("duration", [0.05, 0.2, 0.1]))[1].actions.duration.tolist() == [3, 12, 6]
    assert read(log("time,duration", moments(10, 140, 270, 430), [2, 1, 4, 3])).actions.duration.tolist() == [
        2,
        1,
        4,
        3,
    ]


def test_a_column_called_name_must_look_like_people(read):
    actions = ["attempt", "hint", "attempt"] * 4
    assert read(table("name,action", ["Ada"] * 6 + ["Bo"] * 6, actions)).actions.students == ("Ada", "Bo")
    for names in (["basic", "open", "basic"] * 4, ["Sums", "Sums", "Angles", "Angles"] * 3):
        with pytest.raises(Unassigned) as asked:
            read(table("spieler,name,action", [7] * 6 + [8] * 6, names, actions))
        assert asked.value.likely[0] == "spieler"
    with pytest.raises(Unassigned):
        read(table("name,action", ["click", "drag"] * 6, actions))


def test_ids_that_a_spreadsheet_made_numbers_of(read):
    dataset = read("student,action\n7,hint\n7.0,hint\n8.00,hint\n")
    assert dataset.actions.students == ("7", "8")
    assert "read as one student" in said(dataset)
    assert len(read("student,action\n7,hint\n7.0,hint\n7.1,hint\n").actions.students) == 3


def test_words_for_right_and_wrong(read):
    cells = ["Not correct", "NotCorrect", "not_ok", "Partially correct", "isn’t right", "No errors", "OK", "falsch"]
    dataset = read(log("correct", cells))
    assert dataset.actions.correct.tolist() == [0, 0, 0, 0, 0, 1, 1, -1]
    assert "Neither right nor wrong, as far as can be told: falsch" in said(dataset)


def test_study_trials_are_not_hints(read):
    content = "Anon Student Id,Time,Problem Name,Student Response Type,Outcome\n"
    dataset = read(content + "s,2022-03-14 09:00:01,P,HINT_REQUEST,STUDY\ns,2022-03-14 09:00:05,P,ATTEMPT,OK\n")
    assert {use.label: use.meaning for use in dataset.check.labels} == {"STUDY": "ignore", "OK": "attempt"}


def test_a_students_own_compiles_are_actions(read):
    rows = "File.Edit,1,,\nCompile,2,,\nCompile.Error,3,2,\nRun.Program,4,,true\nCompile,5,4,\n"
    dataset = read("SubjectID,EventType,EventID,ParentEventID,Correct\n" + "".join(f"s,{r}\n" for r in rows.split()))
    assert [dataset.actions.types[kind].name for kind in dataset.actions.type] == ["File.Edit", "Compile", "attempt"]
    assert dataset.actions.correct[-1] == 1


@pytest.mark.parametrize(
    ("cells", "simulated"), [(["yes", "TRUE"], True), (["no", "no"], False), (["", "0"], False), (["1", "0"], False)]
)
def test_a_log_is_simulated_only_if_it_says_so(cells, simulated, read):
    dataset = read(log("simulated", cells))
    assert dataset.simulated == simulated
    assert ("only some rows" in said(dataset)) == (cells == ["1", "0"])


@pytest.mark.parametrize(
    "header",
    [
        "student,Pre-test,,,Post-test,,\n,Q1,Q2,Total,Q1,Q2,Total",
        ",Pretest,,,Posttest,,\nstudent,Q1,Q2,Gesamt,Q1,Q2,Gesamt",
        "student,pre,pre,pre,post,post,post\nstudent,1,2,sum,1,2,sum",
        "student,Pre-test,,,Post-test,,\n,1,2,3,1,2,3",
        "student,Pre-test,,,Post-test,,\nout of 10,,,,,,\n,Q1,Q2,Total,Q1,Q2,Total",
        "student,pre_1,pre_2,pre_all,post_1,post_2,post_all",
    ],
)
def test_of_a_tests_questions_and_total_the_total_is_the_score(header, read):
    ones, ids = np.ones(8, int), [f"s{number}" for number in range(8)]
    assert (
        read(LOG, table(header, ids, ones, PRE - ones, PRE, 2 * ones, POST - 2 * ones, POST)).outcome.values.tolist()
        == GAINS
    )


def test_two_columns_are_tests_only_if_they_look_like_a_pair(read):
    assert read(LOG, scores("Pre-lab quiz,Post-lab quiz", PRE, POST)).outcome.values.tolist() == GAINS
    with pytest.raises(Unassigned) as asked:
        read(LOG, scores("Pre-reading,Forum post,Summe", PRE, POST, GAINS))
    assert asked.value.likely[0] == "Summe"


def test_a_code_for_missing_is_no_score(read):
    content = scores("pre,post", PRE, [999, *POST[1:]])
    assert "with 999 in “post”, read as missing: 1 (s0)" in said(read(LOG, content))
    assert read(LOG, content, real_scores=(("post", "999"),)).outcome.values[0] == 996
    assert read(LOG, scores("score", [999, 420, 510, 640, 380, 700, 850, 560])).check.scored == 8


@pytest.mark.parametrize("odd", [99, -1, -9, 85, 700])
def test_a_score_far_from_the_others_is_asked_about(odd, read):
    missing, real = answers(read, LOG, scores("pre,post", PRE, [odd, *POST[1:]]), match=f"“post” has {odd},")
    np.testing.assert_array_equal(missing.outcome.values, [NAN, *GAINS[1:]])
    assert real.outcome.values[0] == odd - 3


def test_one_far_score_does_not_hide_another(read):
    with pytest.raises(ReadingQuestion, match="has 99,") as asked:
        read(LOG, scores("score", [98, 99, *POST[2:]]))
    with pytest.raises(ReadingQuestion, match="has 98,"):
        load(asked.value.answers["Read it as missing"])


def test_a_milder_outlier_is_listed(read):
    assert "with 20 in “score”, far from the others: 1 (s0)" in said(read(LOG, scores("score", [20, *POST[1:]])))


@pytest.mark.parametrize(("before", "after"), [(0.1, 10), (1, 10), (10, 0.1)])
def test_tests_on_two_scales_are_asked_about(before, after, read):
    content = scores("pre,post", np.round(np.multiply(PRE, before), 2), np.round(np.multiply(POST, after), 2))
    shares, post, as_they_are = answers(read, LOG, content, match="scales")
    assert shares.outcome.values.tolist() == pytest.approx(np.divide(GAINS, 10))
    assert post.outcome.kind == "post"
    assert "seem to be on different scales" in said(as_they_are)


@pytest.mark.parametrize(
    ("low", "high"), [("U", "S"), ("nicht bestanden", "bestanden"), ("Unsatisfactory", "Satisfactory"), ("F", "P")]
)
def test_two_values_whose_order_is_plain(low, high, read):
    assert read(LOG, scores("result", [low, high] * 4)).outcome.values.tolist() == [0, 1] * 4


@pytest.mark.parametrize(("low", "high"), [("durchgefallen", "bestanden"), ("Pass", "Merit"), ("Aprobado", "Notable")])
def test_otherwise_the_better_value_is_asked_for(low, high, read):
    found = answers(read, LOG, scores("result", [low, high] * 4), match="better")
    assert {each.recipe.higher[0]: each.outcome.values[1] for each in found} == {high: 1, low: 0}


def test_the_key_is_the_column_that_matches_the_log(read):
    names, ids = [f"Name {n}" for n in range(8)], [f"s{number}" for number in range(8)]
    assert read(LOG, table("Student,ID,Login,Final Score", names, range(8), ids, POST)).outcome.values.tolist() == POST
    numbered = "student,action\n" + "".join(f"{number},hint\n" for number in range(8))
    with pytest.raises(InputError, match="No student in"):
        read(numbered, table("Student,rank,score", names, range(8), POST))


def test_students_with_no_class_are_listed(read):
    assert "with no class: 6" in said(read(LOG, scores("class,score", ["A", "", "", "", "B", "", "", ""], POST)))


def test_a_post_test_alone_can_be_the_outcome(read):
    rows = (
        "a,Sums,p,wrong\na,Posttest,q,correct\na,Posttest,r,wrong\nb,Sums,p,hint\nb,Posttest,q,correct\nc,Sums,p,hint\n"
    )
    dataset = read("student,unit,problem,action\n" + rows, score_tests=True)
    np.testing.assert_array_equal(dataset.outcome.values, [0.5, 1, NAN])
    assert (dataset.outcome.name, len(dataset.actions)) == ("post-test", 3)
    np.testing.assert_array_equal(load(dataset.recipe).outcome.values, dataset.outcome.values)
