"""A column whose contents disagree with its name is not trusted for the name."""

import pytest

from core.data.recipe import ReadingQuestion
from core.reading.assign import Unassigned
from tests.reading.tables import notes, reads_alike_again, table

TYPED = ["Why is that so?", "ok", "I think it is twelve", "show me the whole answer", "thanks", "is this step allowed"]
MOMENTS = [f"2025-03-17 10:{clock}" for clock in ("00:00", "01:30", "01:33", "01:35", "02:15", "04:00")]
EVENTS = ["play", "pause", "seek", "play", "pause", "play"]
LOG = table("student,action", *((f"s{number}", "hint") for number in range(4)))


def scores(header, *columns):
    return table(f"student,{header}", *zip(["s0", "s1", "s2", "s3"], *columns, strict=True))


def video(header, *columns):
    return table(f"student,event,{header}", *zip(["s"] * 6, EVENTS, *columns, strict=True))


@pytest.mark.parametrize("heading", ["user", "Student", "learner"])
@pytest.mark.parametrize("cells", [TYPED, ["user", "assistant"] * 3])
def test_a_chats_text_or_speaker_is_not_the_student(heading, cells, read):
    rows = list(zip(["p1"] * 3 + ["p2"] * 3, cells, ["ask", "tell"] * 3, strict=True))
    assert read(table(f"subject_id,{heading},action", *rows)).actions.students == ("p1", "p2")
    with pytest.raises(Unassigned) as asked:
        read(table(f"conversation,{heading},action", *rows))
    assert asked.value.likely == ("conversation",)


def test_long_names_are_still_students(read):
    names = ["María de la Cruz Pérez", "Jan van der Berg", "Ada King", "Bo Li"]
    assert len(read(table("user,action", *((name, "hint") for name in names))).actions.students) == 4


def test_free_text_gives_way_to_another_column_of_actions(read):
    rows = (("s", f"typed the number {number}", ["edit", "run"][number % 2]) for number in range(40))
    assert read(table("student,action,type", *rows)).recipe.role("action") == ("type",)


@pytest.mark.parametrize("heading", ["time", "timestamp", "Time (s)"])
@pytest.mark.parametrize(
    "places",
    [
        [0, 90, 20, 20, 60, 60],
        [0, 90, 120, 120, 160, 160],
        [0, 90_000, 20_000, 20_000, 60_000, 60_000],
        ["0:00", "1:30", "0:20", "0:20", "1:00", "1:00"],
        ["00:00:00", "00:01:30", "00:00:20", "00:00:20", "00:01:00", "00:01:00"],
        ["intro", "intro", "middle", "middle", "end", "end"],
    ],
)
def test_the_place_in_a_video_is_not_the_clock(heading, places, read):
    dataset = read(video(f"{heading},recorded", places, MOMENTS))
    assert dataset.actions.duration[:-1].tolist() == [90, 3, 2, 40, 105]
    assert reads_alike_again(dataset)


def test_a_stopwatch_that_keeps_pace_with_the_clock_stays_the_time(read):
    assert read(video("time,recorded", [0.2, 90.4, 93.1, 95.5, 135, 240], MOMENTS)).recipe.role("time") == ("time",)


def test_the_place_in_a_video_is_asked_about_where_there_is_no_clock(read):
    with pytest.raises(ReadingQuestion, match="place in a video"):
        read(video("video_id,time", ["v"] * 6, [0, 90, 70, 80, 160, 170]))


@pytest.mark.parametrize("heading", ["video_id", "resource_id", "problem", "clip", "title"])
@pytest.mark.parametrize("lengths", [[312] * 6, [312] * 3 + [95.5] * 3, ["5:12"] * 3 + ["1:35"] * 3])
def test_a_videos_length_is_not_an_actions_duration(heading, lengths, read):
    dataset = read(video(f"{heading},timestamp,duration", "aaabbb", MOMENTS, lengths))
    assert dataset.actions.duration[:-1].tolist() == [90, 3, 2, 40, 105]


def test_equal_durations_stand_where_the_clock_agrees_or_the_user_says_so(read):
    assert read(video("time,duration", range(0, 30, 5), [5] * 6)).recipe.role("duration") == ("duration",)
    chosen = read(video("time,duration", MOMENTS, [312] * 6), roles={"duration": ("duration",)})
    assert chosen.actions.duration.tolist() == [312] * 6


@pytest.mark.parametrize("answers", [[12, 7, 12, 40, 7, 3], "abcadb"])
def test_the_right_answer_does_not_say_whether_an_answer_was_right(answers, read):
    assert read(video("correct", answers)).recipe.role("correct") == ()


@pytest.mark.parametrize("header", ["Total,Grade", "Points,Final grade", "Score,Final", "Percent,Result"])
def test_the_number_beside_a_letter_is_the_outcome(header, read):
    content = scores(f"Quiz,{header}", [1, 2, 3, 4], [62, 85, 47, 91], ["D", "B+", "F", "A-"])
    assert read(LOG, content).outcome.values.tolist() == [62, 85, 47, 91]


def test_a_letter_with_no_total_beside_it_is_asked_about(read):
    with pytest.raises(Unassigned) as asked:
        read(LOG, scores("Quiz,Exam,Grade", [1, 2, 3, 4], [62, 85, 47, 91], "DBFA"))
    assert asked.value.likely == ("Exam", "Quiz")


@pytest.mark.parametrize("weight", ["W_FSTUWT", "W_FSTR80", "weight", "SamplingWeight", "TOTWGT", "senwgt_STU", "wt"])
def test_a_sampling_weight_is_not_offered_as_the_outcome(weight, read):
    weights = [1.9, 2.4, 1.1, 3.0]
    with pytest.raises(Unassigned) as asked:
        read(LOG, scores(f"PV1,Weighted total,{weight}", [1, 2, 3, 4], [5, 6, 7, 9], weights))
    assert asked.value.likely == ("Weighted total", "PV1")
    with pytest.raises(Unassigned):
        read(LOG, scores(weight, weights))


def test_a_brightspace_grade_is_a_share_of_each_students_own_maximum(read):
    header = "OrgDefinedId,Username,Calculated Final Grade Numerator,Calculated Final Grade Denominator"
    dataset = read(LOG, table(header, "#s0,#ada,40,50", "#s1,#bo,40,100", "#s2,#cy,15,20", "#s3,#di,0,0"))
    assert (dataset.outcome.values[:3].tolist(), dataset.check.scored) == ([80, 40, 75], 3)
    assert "out-of" in notes(dataset)


@pytest.mark.parametrize(
    ("heading", "wrong", "right"), [("correct", 0, 1), ("answered_correctly", "0.0", "1.0"), ("success", False, True)]
)
def test_with_no_action_column_every_row_is_an_answer(heading, wrong, right, read, spell):
    rows = ("s1", "add", "b", wrong), ("s1", "sub", "c", right), ("s2", "add", "a", right)
    dataset = read(table(f"user_id,skill,user_answer,{heading}", *rows), split_correct=True)
    assert spell(dataset) == {"s1": ["WR"], "s2": ["R"]}
    assert reads_alike_again(dataset)


def test_a_column_that_may_name_the_actions_is_asked_about_first(read):
    with pytest.raises(Unassigned, match="holds the action"):
        read(table("student,Ereignis,correct", "s,Tipp,0", "s,Versuch,1", "s,Versuch,0"))


def test_verbs_that_are_addresses_go_by_their_last_word(read):
    verbs = "http://a.org/verbs/played/", "https://b.org/x#read", "http://a.org/one/open", "http://a.org/two/open"
    types = read(table("student,verb", *(("s", verb) for verb in verbs))).actions.types
    assert {kind.name for kind in types} == {"played", "read", *verbs[2:]}


@pytest.mark.parametrize("course", [(), ("Chemie",)])
@pytest.mark.parametrize("kept", [6, 7])
def test_a_moodle_log_is_known_without_its_last_columns(course, kept, read, spell):
    header = ["Zeit", "Name", "Betroffene", "Kontext", "Komponente", "Ereignisname", "Beschreibung"]
    rows = [
        ("14.02.25 09:12:40", "Ada King", "Ada King", "Test: Eins", "Test", "Versuch", "The user with id '5' did."),
        ("30.01.25 17:39:51", "Ada King", "-", "Kurs: Chemie", "System", "Kurs", "The user with id '5' did."),
    ]
    dataset = read(table(("Kurs",) * len(course) + tuple(header[:kept]), *((*course, *row[:kept]) for row in rows)))
    assert (dataset.recipe.preset, spell(dataset, "student")) == ("moodle", {"Ada King": ["KV"]})
    assert reads_alike_again(dataset)
