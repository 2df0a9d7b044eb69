"""Every choice about how files become a data set."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from core.data.remarks import first_few
from core.data.students import OutcomeKind
from core.errors import InputError
from core.tables.dates import DateOrder
from core.tables.lookup import Lookup
from core.tables.source import Source, is_table_name

IGNORE = "ignore"  # the meaning of a label that is not an action
UNITS = {"ms": 0.001, "s": 1.0, "min": 60.0, "h": 3600.0, "days": 86400.0}  # in seconds

# How a clock times actions. "with-pauses" is "since-previous" as version 1.0.0 had it: a pause between sessions is the
# next action's duration, and every unknown duration is long.
Timing = Literal["until-next", "since-previous", "with-pauses"]
Match = Literal["contains", "starts"]
Pairs = tuple[tuple[str, str], ...]
SESSION_GAP = 15.0  # minutes
UnitUse = Literal["pre", "post", "test", "keep"]  # "test": left out, and not scored


@dataclass(frozen=True)
class Filter:
    """Keep only, or leave out, the rows whose cell in a column of the log or the scores is among these, or in range."""

    column: str
    values: tuple[str, ...] = ()
    keep: bool = True
    low: str = ""  # a number, a date or a time, as the user wrote it; blank for no end
    high: str = ""

    @property
    def is_range(self) -> bool:
        return bool(self.low or self.high)

    @property
    def wording(self) -> str:
        """What the cell is to be."""
        if self.low and self.high:
            return f"from {self.low} to {self.high}"
        if self.is_range:
            return f"from {self.low} on" if self.low else f"up to {self.high}"
        return first_few([value or "(blank)" for value in self.values])


@dataclass(frozen=True)
class LabelRule:
    """Gives a meaning to every label that holds a text, those of another course too."""

    match: Match
    text: str
    meaning: str


@dataclass(frozen=True)
class Recipe:
    """None, and a role, label or unit that is not listed, mean "guess"."""

    log: Source = field(default_factory=Source)
    scores: tuple[Source, ...] = ()  # joined by student
    preset: str | None = None
    columns: tuple[tuple[str, tuple[str, ...]], ...] = ()  # role and its columns; none leaves the role empty
    meanings: tuple[tuple[str, str], ...] = ()  # action label, and the name of its action type or IGNORE
    # The labels whose meaning there was only written down, and not chosen by the user. It changes no reading.
    guessed: tuple[str, ...] = field(default=(), compare=False)
    split_correct: bool = False
    hints_until_next: bool = False
    timing: Timing | None = None
    session_gap: float | None = None  # minutes of silence that end a session, where no column says; None: SESSION_GAP
    join_retries: bool | None = None  # a retry under the next view number goes on with the same visit
    hints_take_step: bool | None = None  # a hint with no step belongs to the step that is tried next
    day_first: bool | None = None
    decimal_comma: bool | None = None
    time_unit: str | None = None  # one of UNITS, for a clock in plain numbers
    duration_unit: str | None = None
    filters: tuple[Filter, ...] = ()
    excluded: tuple[str, ...] = ()  # students
    units: tuple[tuple[str, UnitUse], ...] = ()
    score_tests: bool = False  # take the pre- and post-test from the log's test units
    outcome: OutcomeKind | None = None
    maximum: float | None = None  # the highest possible score, for normalized gain
    match_near: bool = False  # accept ids that differ between the files only in case or leading zeros
    unique_ids: bool = False  # an id that is in two schools or classes is one student
    unique_classes: bool = False  # a class's name that is in two schools or countries is one class
    year_first: bool = False  # in dates such as 25/06/02; it overrules `day_first`
    lookups: tuple[Lookup, ...] = ()  # joined to the log
    label_rules: tuple[LabelRule, ...] = ()  # for labels that have no meaning of their own; the last that fits counts
    letters: Pairs = ()  # an action type, and its letter
    colours: Pairs = ()  # an action type, and its colour as #rrggbb
    higher: tuple[str, ...] = ()  # of an outcome's two values, the better
    missing_scores: Pairs = ()  # a column, and a number that stands for a missing score there
    real_scores: Pairs = ()  # a column, and a number that is a score there though it lies far from the others
    pre_maximum: float | None = None  # with these two, each test is taken as a share of its own highest score
    post_maximum: float | None = None
    keep_repeats: bool | None = None  # a row that repeats an earlier event is an action too
    earlier_rules: bool = False  # read as version 1.1 did, so that a study saved by it keeps its very actions

    @classmethod
    def of(
        cls, log_paths: str | os.PathLike | Iterable[str | os.PathLike], scores_path: str | os.PathLike | None = None
    ) -> "Recipe":
        return cls(source_of(log_paths), () if scores_path is None else (source_of(scores_path),))

    @property
    def paths(self) -> tuple[str, ...]:
        """Every file that is read."""
        return tuple(path for source in (self.log, *self.scores) if not source.stand_in for path in source.paths)

    @property
    def date_order(self) -> DateOrder | None:
        return "year" if self.year_first else None if self.day_first is None else "day" if self.day_first else "month"

    @property
    def keeps_repeats(self) -> bool:
        """Whether every repeated row is certain to be kept, as it was under the earlier rules."""
        return self.earlier_rules if self.keep_repeats is None else self.keep_repeats

    def role(self, role: str) -> tuple[str, ...]:
        return dict(self.columns).get(role, ())

    def with_roles(self, roles: Mapping[str, tuple[str, ...]]) -> "Recipe":
        return replace(self, columns=tuple({**dict(self.columns), **roles}.items()))

    def with_types_of(self, stand_in: "Recipe") -> "Recipe":
        """With the merges and new names made since in a recipe for its stand-in, whose labels are this one's types."""
        renamed = dict(stand_in.meanings)
        meanings = tuple((label, renamed.get(kind, kind)) for label, kind in self.meanings)
        unchanged = {label for label, _ in set(meanings) & set(self.meanings)}
        return replace(self, meanings=meanings, guessed=tuple(label for label in self.guessed if label in unchanged))

    def without_roles(self, roles: Iterable[str]) -> "Recipe":
        """Leave these roles to be guessed again."""
        dropped = set(roles)
        return replace(self, columns=tuple(entry for entry in self.columns if entry[0] not in dropped))


def source_of(paths: str | os.PathLike | Iterable[str | os.PathLike]) -> Source:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Source(tuple(dict.fromkeys(str(file.absolute()) for file in files_in(map(Path, listed)))))


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The paths, with the tables in a folder in place of the folder."""

    def tables(path: Path) -> list[Path]:
        return sorted(filter(is_table_name, path.glob("*"))) if path.is_dir() else []

    return [file for path in paths for file in tables(path) or [path]]


class ReadingQuestion(InputError):
    """The files can be read in more than one way. Each answer is a caption, and what becomes of the recipe `asked`."""

    def __init__(self, question: str, asked: Recipe, answers: Mapping[str, Recipe]) -> None:
        super().__init__(question)
        self.asked, self.answers = asked, answers
