"""Order, durations and sessions."""

from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest

from core.data.recipe import ReadingQuestion
from core.errors import InputError
from core.reading.load import load

GAPS = [2, 6, 5, 3600, 40000, 7]  # across noon and midnight
MOMENTS = [datetime(2021, 3, 14, 11, 59, 55) + timedelta(seconds=int(since)) for since in np.cumsum([0, *GAPS])]


def log(times, column="time"):
    return f"student\taction\t{column}\n" + "".join(f"1\tattempt\t{time}\n" for time in times)


def epoch(moment):
    return int(moment.replace(tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S.000 UTC",
        "%Y-%m-%d %H:%M:%S,250",
        "%Y/%m/%d %H:%M:%S",
        "%d/%m/%y, %H:%M:%S",
        "%d-%m-%y %H:%M:%S",
        "%m/%d/%Y %I:%M:%S %p",
        "%d.%m.%Y %H.%M.%S",
        "%d-%b-%Y %H:%M:%S",
        "%d%b%Y:%H:%M:%S",
        "%A, %d %B %Y, %I:%M:%S %p",
        "%a %b %d %H:%M:%S EST %Y",
        "%d. März %Y %H:%M:%S",
        "%H:%M:%S %d/%m/%Y",
        "%Y%m%d%H%M%S",
        "%Y%m%dT%H%M%S",
        epoch,
        lambda moment: epoch(moment) * 1000 + 100,
        lambda moment: epoch(moment) * 10**9,
        lambda moment: f"{epoch(moment) - epoch(MOMENTS[0]) + 4.1:.1f}",
        lambda moment: f"{epoch(moment) / 86400 + 25569:.5f}",
        lambda moment: f"{epoch(moment) / 86400 + 25569:.10f}".replace(".", ","),
        lambda moment: moment.replace(tzinfo=UTC).astimezone(timezone(timedelta(hours=moment.second % 5 - 2))),
    ],
    ids=lambda spelling: spelling if isinstance(spelling, str) else "",
)
def test_spellings_of_time(spelling, read):
    times = [spelling(moment) if callable(spelling) else format(moment, spelling) for moment in MOMENTS]
    actions = read(log(times), timing="with-pauses").actions
    np.testing.assert_array_equal(actions.duration, [np.nan, *GAPS])
    assert actions.session.tolist() == [0, 0, 0, 0, 1, 2, 2]


@pytest.mark.parametrize("day", ["%Y-%m-%d", "%d/%m/%Y", "%Y-%m-%d 00:00:00", "%Y%m%d", None])
def test_date_and_time_in_two_columns(day, read):
    times = [
        f"{format(moment, day) if day else epoch(moment) // 86400 + 25569}\t{moment:%H:%M:%S}" for moment in MOMENTS
    ]
    assert read(log(times, "Date\tTime"), timing="with-pauses").actions.duration[1:].tolist() == GAPS


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("Duration (ms)", ["1500", "65000"]),
        ("responseTimeMs", ["1 500", "65 000"]),
        ("time_spent_min", ["0.025", "1.08333333333"]),
        ("duration", ["00:00:01.5", "1:05"]),
        ("duration", ["1,5 s", "1 min 5 sec"]),
        ("duration", ["PT1.5S", "PT1M5S"]),
        ("duration", ["0 days 00:00:01.500000", "0 days 00:01:05"]),
        ("duration", ["1500ms", "65"]),
    ],
)
def test_spellings_of_duration(column, cells, read):
    assert read(log([*cells, "n/a", "-3"], column)).actions.duration.tolist() == pytest.approx(
        [1.5, 65, np.nan, np.nan], nan_ok=True
    )


def test_start_and_end(read):
    assert read(log(["10\t12.5", "20\t27"], "start_time\tend_time")).actions.duration.tolist() == [2.5, 7]


def answers(read, *arguments):
    with pytest.raises(ReadingQuestion) as asked:
        read(*arguments)
    return [load(recipe).actions for recipe in asked.value.answers.values()]


def test_day_and_month_are_asked_only_when_it_matters(read):
    assert read(log(["01/02/2021 10:00:01", "03/02/2021 10:00:04"])).actions.row.tolist() == [2, 3]
    day, month = answers(read, log(["01/03/2021 10:00:01", "02/02/2021 10:00:04"]))
    assert (day.row.tolist(), month.row.tolist()) == ([3, 2], [2, 3])
    day, month = answers(read, log(["01/02/2021 23:59:59", "02/02/2021 00:00:01"]))
    assert (np.diff(day.clock)[0], np.diff(month.clock)[0]) == (2, 30 * 86400 + 2)


def test_a_time_column_that_holds_durations_is_not_sorted_unasked(read):
    clock, durations, neither = answers(read, log([4, 2, 3, 9, 2]))
    assert clock.row.tolist() == [3, 6, 4, 2, 5]
    assert durations.duration.tolist() == [4, 2, 3, 9, 2]
    assert neither.duration is None


def test_a_clock_that_starts_again_is_not_sorted_unasked(read):
    with pytest.raises(ReadingQuestion, match="no dates"):
        read(log([2, 10, 25, 40, 60, 90] * 4))


def test_unsorted_rows_are_sorted(read):
    times = np.cumsum([3, 8, 2, 20] * 15)
    shuffled = np.random.default_rng(0).permutation(times)
    assert read(log(shuffled)).actions.duration[1:].tolist() == np.diff(times).tolist()


def test_times_that_lost_their_hours_are_not_sorted_unasked(read):
    with pytest.raises(ReadingQuestion, match="no dates"):
        read(log(["59:50.0", "59:52.0", "00:00.0", "00:06.0"]))


def test_minutes_and_seconds_since_the_start(read):
    assert read(log(["24:58", "25:02", "25:10"])).actions.duration[1:].tolist() == [4, 8]
    assert read(log(["0:58", "1:02", "1:10"])).actions.duration is None
    assert read(log(["0:58", "1:02", "1:10"]), time_unit="s").actions.duration[1:].tolist() == [4, 8]


def test_likely_milliseconds_are_asked(read):
    milliseconds, seconds = answers(read, log([2500, 9000], "duration"))
    assert (milliseconds.duration.tolist(), seconds.duration.tolist()) == ([2.5, 9], [2500, 9000])


def test_an_unreadable_time_is_named(read):
    with pytest.raises(InputError, match=r"Row 3 .* “2021-02-30 10:00:00” in “time”"):
        read(log(["2021-02-28 10:00:00", "2021-02-30 10:00:00"]))


def test_ties_keep_the_order_in_which_the_file_runs(read):
    assert read(log([1, 5, 5, 9])).actions.row.tolist() == [2, 3, 4, 5]
    assert read(log([9, 5, 5, 1])).actions.row.tolist() == [5, 4, 3, 2]


def test_a_blank_time_keeps_its_place_and_is_unknown(read):
    dataset = read(log([1, 3, "", 5, 6]))
    assert dataset.actions.row.tolist() == [2, 3, 4, 5, 6]
    np.testing.assert_array_equal(dataset.actions.duration, [np.nan, 2, np.nan, np.nan, 1])
    assert dataset.check.unknown_durations == 3


def test_rows_that_are_not_actions_mark_the_clock(read, spell):
    content = "student,action,time\n1,attempt,0\n1,,20\n1,hint,22\n1,scroll,40\n1,attempt,41\n"
    assert spell(read(content, meanings=(("scroll", "ignore"),))) == {"1": ["Aha"]}


def test_hints_can_last_until_the_next_event(read, spell):
    content = "student,action,time\n1,attempt,0\n1,hint,2\n1,attempt,22\n1,hint,24\n2,attempt,25\n"
    assert spell(read(content))["1"] == ["AhAh"]
    assert spell(read(content, hints_until_next=True))["1"] == ["AHAH"]


def test_a_session_ends_after_more_than_15_minutes_unless_a_column_says(read):
    assert read(log([1, 901, 1802, 1803, 1804])).actions.session.tolist() == [0, 0, 1, 1, 1]
    session = read(log(["1\tb", "2\ta", "9000\ta", "9001\t", "9002\tb"], "time (s)\tsession")).actions.session
    assert session[0] == session[4] != session[1] == session[2] != session[3] == -1


def test_only_a_log_with_no_clock_is_untimed(read):
    assert read("student,action\n1,hint\n").untimed
    minutes = read(log(["2021-03-14 09:59", "2021-03-14 10:30"]))
    assert (minutes.untimed, minutes.actions.duration, minutes.actions.session.tolist()) == (False, None, [0, 1])


def test_one_file_in_whole_minutes_spoils_the_clock(read, write):
    paths = [
        write(log(f"2021-03-{day} 09:{minute}{seconds}" for minute in range(10, 40)), f"{day}.csv")
        for day, seconds in ((14, ":07"), (15, ""))
    ]
    assert read(paths).actions.duration is None
