"""The recipe's switches, choices and numbers, each declared once for the window and the command line."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.data.recipe import SESSION_GAP, Recipe


@dataclass(frozen=True)
class Alternative:
    """One of an option's alternatives."""

    word: str  # on the command line
    caption: str
    settings: Mapping[str, Any]  # fields of the recipe, and their values


@dataclass(frozen=True)
class ReadingOption:
    """A choice among its `ways`; or else the recipe's field of this name, which is a switch unless it is a `number`."""

    name: str
    caption: str
    meaning: str
    ways: tuple[Alternative, ...] = ()
    number: str = ""  # what kind of number it is, such as SCORE
    of_scores: bool = False  # it leaves the sequences as they are

    @property
    def guessing(self) -> dict[str, Any]:
        """The settings that leave the choice to be guessed."""
        return {field: getattr(Recipe(), field) for way in self.ways for field in way.settings}

    def settings(self, word: str | None) -> dict[str, Any]:
        return self.guessing | next((dict(way.settings) for way in self.ways if way.word == word), {})

    def word_in(self, recipe: Recipe) -> str | None:
        """The way that this recipe has chosen, if any."""
        fits = (all(getattr(recipe, field) == value for field, value in way.settings.items()) for way in self.ways)
        return next((way.word for way, fit in zip(self.ways, fits, strict=True) if fit), None)


def _ways(field: str, captions: Mapping[str, str]) -> tuple[Alternative, ...]:
    """Where each word is the field's value."""
    return tuple(Alternative(word, caption, {field: word}) for word, caption in captions.items())


def _yes_or_no(field: str) -> tuple[Alternative, ...]:
    return Alternative("yes", "Yes", {field: True}), Alternative("no", "No", {field: False})


UNIT_NAMES = {"ms": "Milliseconds", "s": "Seconds", "min": "Minutes", "h": "Hours", "days": "Days"}
_TIMINGS = {
    "until-next": "Until the next", "since-previous": "Since the last", "with-pauses": "Since the last, with pauses",
}  # fmt: skip
_OUTCOMES = {
    "gain": "Gain: post − pre", "normalized": "Normalized gain", "post": "Post, allowing for pre",
    "column": "One outcome column",
}  # fmt: skip
_DATE_ORDERS = (
    Alternative("year-first", "Year first", {"year_first": True}),
    Alternative("day-first", "Day first", {"day_first": True}),
    Alternative("month-first", "Month first", {"day_first": False}),
)
_DECIMALS = (
    Alternative("point", "Point", {"decimal_comma": False}),
    Alternative("comma", "Comma", {"decimal_comma": True}),
)
_REPEATS = (
    Alternative("keep", "Keep them", {"keep_repeats": True}),
    Alternative("drop", "Leave them out", {"keep_repeats": False}),
)
_HABIT = "By default, where the log makes a habit of it."

# fmt: off
OPTIONS = {option.name: option for option in (
    ReadingOption("split_correct", "Split right from wrong attempts",
                  "Make right and wrong attempts two action types."),
    ReadingOption("hints_until_next", "Time hints until the next event",
                  "A long hint is then one that was read for long, not one that was asked for slowly."),
    ReadingOption("score_tests", "Score the tests to give the outcome",
                  "Score the log's own post-test, and any pre-test, as the share of steps right at the first try."),
    ReadingOption("unique_ids", "Each id is one student", "An id that is in two schools or classes is one student."),
    ReadingOption("join_retries", "Join retries",
                  f"A retry under the next view number goes on with the same visit. {_HABIT}",
                  _yes_or_no("join_retries")),
    ReadingOption("hints_take_step", "Hints take the next step",
                  f"A hint with no step belongs to the step that is tried next. {_HABIT}",
                  _yes_or_no("hints_take_step")),
    ReadingOption("repeated_rows", "Repeated rows",
                  "Rows that repeat an earlier event. By default, they are left out where that is beyond doubt.",
                  _REPEATS),
    ReadingOption("earlier_rules", "Read as version 1.1 did",
                  "Read time zones, gaps and the like as version 1.1 did, so that its studies keep their actions."),
    ReadingOption("timing", "An action lasts",
                  "How a clock times actions. By default, until the next in a course's log, and else since the last.",
                  _ways("timing", _TIMINGS)),
    ReadingOption("session_gap", "Gap between sessions",
                  f"The silence that ends a session, where no column says. By default, {SESSION_GAP:g}.",
                  number="MINUTES"),
    ReadingOption("date_order", "Dates", "What comes first in a date such as 03/04/05.", _DATE_ORDERS),
    ReadingOption("time_unit", "Unit of time", "The unit of a clock in plain numbers.", _ways("time_unit", UNIT_NAMES)),
    ReadingOption("duration_unit", "Unit of duration", "The unit of durations in plain numbers.",
                  _ways("duration_unit", UNIT_NAMES)),
    ReadingOption("outcome", "Predict", "What to predict. By default, gain.",
                  _ways("outcome", _OUTCOMES), of_scores=True),
    ReadingOption("maximum", "Highest possible score", "The highest score, for normalized gain.",
                  number="SCORE", of_scores=True),
    ReadingOption("pre_maximum", "Pre-test out of", "Divide the pre-test by this, where the tests' scales differ.",
                  number="SCORE", of_scores=True),
    ReadingOption("post_maximum", "Post-test out of", "Divide the post-test by this, where the tests' scales differ.",
                  number="SCORE", of_scores=True),
    ReadingOption("decimal", "Decimal mark", "The mark in a number such as 1,250.", _DECIMALS, of_scores=True),
    ReadingOption("match_near", "Accept near matches",
                  "Match ids that differ between the files only in case, spaces or leading zeros.", of_scores=True),
    ReadingOption("unique_classes", "Each class name is one class",
                  "A class's name that is in two schools or countries is one class.", of_scores=True),
)}
# fmt: on
