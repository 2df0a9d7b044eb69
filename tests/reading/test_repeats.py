"""Rows that repeat an earlier event count once, and rows that only look alike are kept."""

import pytest

from tests.reading.tables import left_out, notes, reads_alike_again, table

SECONDS = [f"2025-03-17 10:00:{second}" for second in (10, 19, 19, 31)]
ACTIONS = "attempt", "hint", "hint", "attempt"


def log(header, *columns):
    return table(f"student,action,{header}", *zip("ssss", ACTIONS, *columns, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        log("event_id,time", [1, 2, 2, 3], SECONDS),
        log("UUID,time,received", "abbc", SECONDS, [1, 2, 3, 4]),
        log("id,duration", [1, 2, 2, 3], [4, 5, 5, 6]),
        log("time,page", [f"{each}.482" for each in SECONDS], "abbc"),
        log("time", [1742205610120, 1742205619483, 1742205619483, 1742205631007]),
        log("time", [1742205610.125, 1742205619.48, 1742205619.48, 1742205631.007]),
    ],
)
def test_an_event_that_was_sent_twice_counts_once(content, read):
    dataset = read(content)
    assert left_out(dataset) == {"repeated-event": [4]}
    assert reads_alike_again(dataset)
    assert len(read(content, keep_repeats=True).actions) == 4


@pytest.mark.parametrize(
    "content",
    [
        log("event_id,time", [1, 2, 3, 4], SECONDS),
        log("id,time", [7] * 4, SECONDS),
        log("id", [7] * 4),
        log("time,field", [f"{each}.482" for each in SECONDS], "abcd"),
    ],
)
def test_events_that_only_share_a_moment_are_kept(content, read):
    dataset = read(content)
    assert len(dataset.actions) == 4
    assert reads_alike_again(dataset)


def test_rows_that_share_only_a_second_are_pointed_out_and_can_be_left_out(read):
    dataset = read(log("time", SECONDS))
    assert (len(dataset.actions), notes(dataset)["same-rows"].count) == (4, 1)
    assert left_out(read(log("time", SECONDS), keep_repeats=False)) == {"repeated-event": [4]}
