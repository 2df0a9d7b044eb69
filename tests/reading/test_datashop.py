"""The habits of DataShop's exports: hints that are logged twice, rows in one second, and several conditions."""

import numpy as np

from tests.reading.tables import left_out, reads_alike_again, table

HEADER = "Anon Student Id,Time,Duration (sec),Student Response Type,Problem Name,Step Name"


def export(*rows, time="2024-04-07 10:00:{:02}"):
    return table(HEADER, *(("s", time.format(second), 0, kind, "P", step) for second, kind, step in rows))


HINTS = [(1, "ATTEMPT", "x"), (9, "HINT_REQUEST", ""), (9, "HINT_REQUEST", "x"), (9, "HINT_REQUEST", "")]
HINTS += [(20, "HINT_REQUEST", ""), (20, "HINT_REQUEST", ""), (22, "ATTEMPT", "x")]


def test_a_hint_with_no_step_in_the_second_of_another_is_the_same_request(read):
    dataset = read(export(*HINTS))
    assert left_out(dataset) == {"repeated-hint": [3, 5, 7]}
    np.testing.assert_array_equal(dataset.actions.duration, [np.nan, 8, 11, 2])
    assert reads_alike_again(dataset)


def test_hints_that_only_share_their_minute_are_kept(read):
    assert not left_out(read(export(*HINTS, time="2024-04-07 10:{:02}")))


def test_rows_in_one_second_have_unknown_durations(read):
    content = export((1, "ATTEMPT", "x"), (30, "ATTEMPT", "y"), (30, "ATTEMPT", "z"))
    np.testing.assert_array_equal(read(content).actions.duration, [np.nan, 29, np.nan])


def test_a_study_of_version_1_1_keeps_its_hints_and_durations(read):
    actions = read(export(*HINTS), earlier_rules=True).actions
    np.testing.assert_array_equal(actions.duration, [np.nan, 8, 0, 0, 11, 0, 2])


def with_conditions():
    rows = (
        (
            f"s{student}",
            f"2024-04-07 10:00:0{at}",
            at,
            "ATTEMPT",
            "P",
            "x",
            how,
            "how answered",
            f"list {student % 3}",
            "word list",
            "AB"[student % 2],
            "feedback",
        )
        for student in range(6)
        for at, how in enumerate(("timeout", "keypress", "keypress"))
    )
    return table(HEADER + ",Condition Name,Condition Type" * 3, *rows)


def test_conditions_go_by_their_types_and_one_per_answer_is_no_group(read):
    dataset = read(with_conditions())
    students = dataset.students
    assert [(each.name, each.groups.texts) for each in students.groupings] == [("Condition (feedback)", list("ABABAB"))]
    assert [each.name for each in students.conditions] == ["Condition (word list)"]
    assert [each.name for each in dataset.actions.columns] == ["Condition (how answered)"]
    assert reads_alike_again(dataset)


def test_a_condition_can_still_be_chosen_by_its_own_heading(read):
    dataset = read(with_conditions(), roles={"group": ("Condition Name (2)",)})
    assert [each.name for each in dataset.students.every_grouping] == ["Condition Name (2)", "Condition (feedback)"]
    assert reads_alike_again(dataset)


def test_no_log_gives_a_group_that_changes_with_each_answer(read):
    dataset = read(table("student,action,condition", "a,hint,easy", "a,hint,hard", "b,hint,hard", "b,hint,easy"))
    assert (dataset.students.groupings, [each.name for each in dataset.actions.columns]) == ((), ["condition"])
