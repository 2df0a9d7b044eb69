"""What counts as a timestamp, and whose clock the days follow."""

from datetime import UTC, datetime

import numpy as np
import pytest

from core.data.recipe import Filter
from core.errors import InputError
from tests.reading.tables import notes, reads_alike_again, table

START = datetime(2025, 3, 17, 9, tzinfo=UTC).timestamp()


def log(header, *rows):
    return table(f"student;action;{header}", *(f"s;attempt;{row}" for row in rows))


def shown(dataset):
    return [f"{datetime.fromtimestamp(each, UTC):%Y-%m-%d %H:%M}" for each in dataset.actions.clock]


@pytest.mark.parametrize("per_second", [10**6, 10**9])
def test_a_fine_count_since_1970_is_found_under_any_name(per_second, read):
    dataset = read(log("wann", *(int(START + since) * per_second for since in (30, 0, 4))))
    assert (dataset.actions.row.tolist(), dataset.actions.duration[1:].tolist()) == ([3, 4, 2], [4, 26])


@pytest.mark.parametrize(
    "spelling", ["%d %b, %H:%M:%S", "%b %d %H:%M:%S", "%a, %d %B, %I:%M:%S %p", "%d.%m. %H:%M:%S", "%m/%d %H:%M:%S"]
)
@pytest.mark.parametrize("heading", ["time", "wann"])
def test_dates_with_no_year_go_on_past_new_year(spelling, heading, read):
    moments = datetime(2024, 1, 1, 0, 0, 3), datetime(2023, 11, 20, 9), datetime(2024, 2, 29, 8)
    dataset = read(log(heading, *(format(each, spelling) for each in (*moments, datetime(2023, 12, 31, 23, 59, 58)))))
    assert (dataset.actions.row.tolist(), dataset.actions.duration[2]) == ([3, 5, 2, 4], 5)
    assert "no-years" in notes(dataset)


def test_dates_with_no_year_that_go_all_round_the_calendar_are_refused(read):
    with pytest.raises(InputError, match=r"no year.*Add the years"):
        read(log("time", *(f"{datetime(2023, month, day):%d %b} 10:00" for month in range(1, 13) for day in (1, 15))))


def test_one_stray_number_does_not_hide_a_clock(read):
    times = [0, *(int(START) + since for since in range(100, 0, -10))]
    assert read(log("wann", *times)).recipe.role("time") == ("wann",)


def test_a_label_that_begins_like_a_month_is_no_date(read):
    assert read(log("block", "Set 2", "Set 1", "Set 3")).recipe.role("time") == ()


@pytest.mark.parametrize(
    ("heading", "days"),
    [
        ("Day", (2, 1, 1, 10)),
        ("study_day", (0, -3, -3, 1)),
        ("Tag", (2, 1, 1, 3)),
        ("Day", ("Day 2", "Day 1", "Day 1", "Day 10")),
    ],
)
@pytest.mark.parametrize("day_zero", ["", "1899-12-31 "])
def test_a_day_number_goes_with_the_clock_beside_it(heading, days, day_zero, read):
    times = "09:00:00", "18:00:00", "18:00:40", "08:00:00"
    dataset = read(log(f"{heading};Time", *(f"{day};{day_zero}{time}" for day, time in zip(days, times, strict=True))))
    assert (dataset.actions.row.tolist(), dataset.actions.session.tolist()) == ([3, 4, 2, 5], [0, 0, 1, 2])
    assert reads_alike_again(dataset)


def test_the_clock_is_the_logs_own_though_actions_are_timed_by_the_true_instant(read):
    content = log("time", "2025-10-26T02:00:05+01:00", "2025-10-26T02:59:58+02:00", "2025-10-26T23:30:00-05:00")
    dataset = read(content)
    assert shown(dataset) == ["2025-10-26 02:59", "2025-10-26 02:00", "2025-10-26 23:30"]
    assert (dataset.actions.row.tolist(), dataset.actions.duration[1]) == ([3, 2, 4], 7)
    assert shown(read(content, earlier_rules=True))[-1] == "2025-10-27 04:30"


def test_midnights_in_a_zone_are_days(read):
    assert read(log("time", "2025-03-29T00:00:00+01:00", "2025-03-31T00:00:00+02:00")).untimed


def test_a_range_of_times_is_by_the_logs_own_clock(read):
    content = log("time", "2025-03-17 08:30:00 -05:00", "2025-03-17 09:30:00 -05:00")
    assert read(content, filters=(Filter("time", low="09:00", high="10:00"),)).actions.row.tolist() == [3]


def test_a_spreadsheets_count_of_days_gives_its_own_dates(read):
    assert shown(read(log("time", "45733.375", "45733.37623"))) == ["2025-03-17 09:00", "2025-03-17 09:01"]


def test_a_stopwatch_may_pass_24_hours(read):
    assert read(log("time", "23:59:58", "24:00:01", "49:00:00")).actions.clock.tolist() == [86398, 86401, 176400]


def test_an_iso_duration_may_give_years_months_and_weeks(read):
    cells = "P0Y0M0DT0H1M5.5S", "P1W", "P0Y0M1D", "P1MT1M", "PT2M"
    np.testing.assert_array_equal(read(log("duration", *cells)).actions.duration, [65.5, 604800, 86400, 2592060, 120])


def test_a_known_format_may_have_a_clock_under_a_name_of_its_own(read):
    rows = (f"{number},s,Submit,2025-03-17 09:00:{second}" for number, second in enumerate(("30", "00", "04")))
    dataset = read(table("EventID,SubjectID,EventType,X-Logged", *rows))
    assert dataset.actions.duration[1:].tolist() == [4, 26]
