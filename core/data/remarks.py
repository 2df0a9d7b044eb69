"""What the data check has to say, as values. A study stores these, and never the sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.apa import counted

# {0}, {1}… are single names, {names} lists them all, {count:noun} is a number of things, and {number} a bare one.
SENTENCES = {
    # Why rows were left out
    "empty-row": "empty",
    "header-row": "the header again",
    "no-student": "no student",
    "repeated-row": "repeats an earlier transaction",
    "repeated-event": "repeats an earlier event",
    "repeated-hint": "a hint with no step, in the same second as another hint",
    "excluded-row": "student excluded",
    "filtered-student": "student filtered by “{0}”",
    "filtered-row": "filtered by “{0}”",
    "no-label": "no action label",
    "ignored-label": "label is ignored",
    "test-row": "part of a test",
    "stop-row": "the stop of an action",
    "between-row": "neither a start nor a stop",
    "grader-row": "written by the grader",
    "voided-row": "voided, or voids another",
    "logged-in-as": "done while logged in as another user",
    "which-namesake": "does not say which of two namesakes acted",
    # Where durations came from
    "stated-or-clock": "from “{0}” where it is above 0, else from the clock",
    "stated-hints-too": "from “{0}”, hints too, since stated durations are used as they are",
    "stated": "from “{0}”",
    "since-previous": "from the clock, each since the student’s previous event",
    "until-next": "from the clock, each until the student’s next event in the session",
    "start-to-stop": "from each start to its stop, by “{0}”",
    "stated-if-any": "from “{0}” where it is given",
    "whole-minutes": "none: the clock is in whole minutes, which cannot tell short actions from long ones",
    "whole-days": "none: the log has only the day of each action",
    "no-times": "none: the log has no times or durations",
    "hints-until-next": "hints last until the next event "
    "(a hint and the attempt after it then share one interval, so hA and Ha cannot occur)",
    # How the outcome was worked out
    "gain": "gain: “{1}” − “{0}”",
    "post": "“{1}”, with “{0}” as a covariate",
    "normalized": "normalized gain: (“{1}” − “{0}”) / ({number} − “{0}”)",
    "two-values": "“{0}”, with {2} as 1 and {1} as 0",
    "column": "“{0}”",
    "first-try": "each test is the share of its steps right at the first try",
    "own-scales": "each test as a share of its own maximum, {0} and {1}",
    "post-alone": "the post-test in the log",
    "covariates": "allowing for {names}",
    # Lists of students
    "excluded": "Students excluded",
    "excluded-absent": "Students to exclude who are not in the log",
    "no-action": "Students with no action left",
    "ids-alike": "Ids in the log that differ only in case, read as different students",
    "unscored": "Students in the log but not in the scores",
    "unlogged": "Students in the scores but not in the log",
    "near": "Near matches, not assumed (scores ≈ log)",
    "near-accepted": "Near matches, accepted (scores ≈ log)",
    "ceiling": "Students at the ceiling on the pre-test, where normalized gain is undefined",
    "no-covariate": "Students with a missing covariate",
    "no-score": "Students with a missing score",
    "several-values": "Students in more than one {0}, given their commonest",
    "namesakes": "Students who share a name, told apart by their ids",
    "classless": "Students with no class",
    "groupless": "Students with no value in “{0}”, which is controlled for",
    "missing-code": "Students with {number} in “{0}”, read as missing",
    "outlier": "Students with {number} in “{0}”, far from the others",
    # Notes
    "staff": "A Moodle log includes staff. Exclude them, or their actions will help to shape the tactics.",
    "no-level": "Left out at {0} level, for having no {0}: {count:action}.",
    "drawn": "Unknown durations were drawn at random from the known ones of the same type, so that they form no "
    "pattern: {count:action}.",
    "retries-joined": "The log counts each retry as a new visit to the problem. Joined to the try before: {count:row}.",
    "retries-apart": "The log counts each retry as a new visit to the problem. Cut off from the try before: "
    "{count:row}.",
    "hints-placed": "Hints with no step were given the step that was tried next: {count:hint}.",
    "hints-stepless": "Many hints have no step, and are left out at step level: {count:hint}.",
    "minute-clock": "The clock counts whole minutes, which cannot tell short actions from long ones. Any seconds only "
    "keep actions in order.",
    "steps-alike": "Steps that differ only in case, such as side a and angle A, are kept apart: {count:name}.",
    "tests": "Left out as tests, since answers to a test would “predict” its score: {names}.",
    "unused-meanings": "Given a meaning, but not among this log’s actions or units: {names}.",
    "unused-filter": "The filter on “{0}” names {count:value} that no row has.",
    "unread-log": "Not read: {count:other table} in the log’s workbook or zip.",
    "unread-scores": "Not read: {count:other table} in the scores’ workbook or zip.",
    "nameless-scores": "Left out of the scores, for having no student: {count:row}.",
    "nested-classes": "Classes are told apart by {names} together, since one name stands for several classes.",
    "no-class": "“{0}” changes as students work, so it is not taken for their class.",
    "order-repeats": "“{0}” repeats within students, so it is not taken for the order of their actions.",
    "unit-by-clock": "“{0}” is read as {1}, since it then agrees with “{2}”.",
    "counts-days": "“{0}” is read as a count of days.",
    "clock-per-session": "The clock starts again with each “{0}”, so those are taken in the file’s order.",
    "year-first": "The dates are read with the year first.",
    "no-years": "The dates have no year. They are read as within twelve months, from the end of their longest silence.",
    "wide": "Each row is read as one sequence, of up to {count:action}.",
    "wide-gaps": "Nothing is known to follow across a gap in a row, so a new session begins after each: {count:gap}.",
    "same-rows": "Some rows match an earlier one in student, action and time, and are kept: {count:row}. If they were "
    "logged twice, leave out repeated rows.",
    "only-answers": "No column names the action, so each row is an attempt, right or wrong by “{0}”.",
    "out-of": "“{0}” is read as a percentage of “{1}”, which differs between students.",
    "row-students": "No column names the student, so each row counts as one student’s.",
    "file-students": "Each file is read as one student’s, who is known by its name.",
    "no-header": "The log has no header: its first row is read as an action.",
    "whole-ids": "Ids such as 7 and 7.0 are read as one student.",
    "nameless-users": "The log has no names, so students are known by the ids in its descriptions.",
    "courses": "The log is of {count:course}. To study one, filter by “{0}”.",
    "unpaired": "Starts with no stop, or stops with no start, are actions of unknown duration: {count:row}.",
    "paired-labels": "Starts and ends count as actions of their own: {names}. To count each once, ignore the ends.",
    "unclear-correct": "Neither right nor wrong, as far as can be told: {names}.",
    "partly-simulated": "“{0}” marks only some rows as simulated: {count:row}. Filter by it to keep them apart.",
    "lookup": "A lookup table adds {0}, by {1}. Matched: {count:action}.",
    "lookup-lacks": "That table lacks {names}. Not matched: {count:action}.",
    "scores-matched": "File {0} of the scores ({1}) matches {number} of the log’s {2} students.",
    "bare-percent": "“{0}” has numbers with a % sign and without. Those without are read as percentages "
    "too, unless none is above 1.",
    "two-scales": "“{0}” and “{1}” seem to be on different scales, which their difference takes no account of.",
    # What format 1 stored as a sentence that none of the above gives
    "verbatim": "{0}",
}


@dataclass(frozen=True)
class Remark:
    kind: str  # a key of SENTENCES
    names: tuple[str, ...] = ()  # the user's text that it quotes
    count: float = 0

    def __str__(self) -> str:
        return SENTENCES[self.kind].format(
            *self.names, names=first_few(self.names), count=_Counted(self.count), number=f"{self.count:.12g}"
        )


class _Counted(int):
    def __format__(self, noun: str) -> str:
        return counted(int(self), noun)


def clauses(remarks: Iterable[Remark]) -> str:
    return "; ".join(map(str, remarks))


def first_few(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name if len(name) <= 60 else name[:59] + "…" for name in names[:most]) + more
