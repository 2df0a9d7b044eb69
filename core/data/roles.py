"""The parts that columns play, and the names they usually go by."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from core.tables.table import words


@dataclass(frozen=True)
class Role:
    name: str
    caption: str
    meaning: str
    file: Literal["log", "scores", "either"]
    usual: tuple[str, ...] = ()  # patterns for a column's name without case or punctuation, likeliest first
    several: bool = False


_ID = "(id|name|code|key|no|nr|num|number)?"
_UNIT = "(in)?(s|secs?|seconds?|ms|msecs?|millis|milliseconds?|mins?|minutes?|h|hours?|days?|h*m+s+)?"
_SCORE = "(test)?(score|total|result|grade|percent|pct)?"
TEACHER = "teacher|instructor|lecturer|professor"
CONDITION = rf"(experiment(al)?|exp|study|treatment)?(condition|cond|treatment|intervention|arm|group|cohort){_ID}\d*"
# Such as weight, PISA's W_FSTUWT, W_FSTR1 and SENWT, and TIMSS's TOTWGT; but not "weighted total".
_WEIGHT = r"(weights?|gewicht|wgt|wght|wt)\b|\bwgt|^w fs"
_STUDENT = (
    "(anon)?studentid", f"student{_ID}", f"(learner|pupil|participant){_ID}", "userid", f"user{_ID}", "subjectid",
    f"(stu|stud|person|actor|child){_ID}", "userfullname", "[su]id",
    "(id|code|no)(of)?(student|learner|pupil|participant|user)", "case(id|conceptname)",
)  # fmt: skip
_TIME = (
    f"timestamp{_UNIT}(utc)?", "date(and)?time(utc)?", f"time{_UNIT}(utc)?", "timecreated|created(at)?|loggedat|ts",
    f"(event|action|log|server|client|unix|epoch|time)time(stamp)?{_UNIT}", "start(ed)?(time|at)?|timestart", "date",
)  # fmt: skip
_DURATION = (
    f"(action)?duration{_UNIT}", f"(time(taken|spent|ontask)|(response|reaction)time|rt|latency|dur){_UNIT}",
    "seconds|secs|minutes|milliseconds",
)  # fmt: skip
_ACTION = (
    "action", "action(type|name|label|code)", "eventtype", "event(name|label)?", "verb|behaviou?r|activitytype",
    "(student)?responsetype|(interaction|transaction)(type)?", "type", "activity", "conceptname",
)  # fmt: skip

# fmt: off
ROLES = {role.name: role for role in (
    Role("student", "Student", "Who acted. Choose several columns if it takes them all to tell students apart.",
         "log", (*_STUDENT, "subject"), several=True),
    Role("action", "Action", "What kind of action it was, such as an attempt or a hint.",
         "log", _ACTION, several=True),
    Role("time", "Time", "When it happened. This orders the actions, and times them if no column holds durations.",
         "log", _TIME),
    Role("duration", "Duration", "How long the action took.", "log", _DURATION),
    Role("problem", "Problem", "The problem being worked on. Several columns make one key.",
         "log", (f"problem{_ID}", f"(item|question|task|exercise){_ID}"), several=True),
    Role("step", "Step", "The step within the problem.", "log", (f"step{_ID}",)),
    Role("session", "Session", "The sitting. Without it, a pause of more than 15 minutes begins a new session.",
         "log", (f"session{_ID}", "observationid")),
    Role("correct", "Correct", "Whether an attempt was right.", "log", ("(is)?correct(ness)?",)),
    Role("view", "Problem view", "Numbers a student's visits to a problem.",
         "log", (f"problemview{_ID}", "view(no|nr|num|number)")),
    Role("unit", "Unit", "The part of the course. Units that are tests are left out.",
         "log", (f"(unit|lesson|module|phase){_ID}",), several=True),
    Role("date", "Date", "The day, if the time column holds only the time of day.", "log", ("date",)),
    Role("end", "End time", "When the action ended, if the time column holds its start.",
         "log", ("end(ed)?(time|at)?|timeend",)),
    Role("order", "Order", "A number that orders actions with the same time.", "log"),
    Role("status", "Start or stop", "Whether the row is an action's start or its stop, where each has a row.", "log"),
    Role("skill", "Skill", "The skill, or knowledge component, that was being practised. Several are parted by ~~ or ;",
         "log", (f"(skill|kc|knowledgecomponent){_ID}",), several=True),
    Role("score-student", "Student", "Whose scores these are: the same ids as in the log.",
         "scores", (*_STUDENT, "subject", "id", "(full)?name"), several=True),
    Role("pre", "Pre-test", "The score before working with the tutor.", "scores", (f"pre{_SCORE}", "(score|test)pre")),
    Role("post", "Post-test", "The score afterwards.", "scores", (f"post{_SCORE}", "(score|test)post")),
    Role("outcome", "Outcome", "A measure to predict: a number, or two values such as pass and fail.",
         "scores", ("outcome", "(learning)?gain", "mcas", "final(grade|score|mark|exam)?", "coursetotal(real)?",
                    "score|grade|mark|result"), several=True),
    Role("covariate", "Covariate", "Something to allow for before tactics get any credit.", "scores", several=True),
    Role("class", "Class", "A class, section, teacher or school. The evidence compares students only within it.",
         "either", (f"class(room)?{_ID}", f"(class|course|lab)?section{_ID}|(class)?period", f"({TEACHER}){_ID}",
                    f"school{_ID}"), several=True),
    Role("group", "Group", "Groups whose use of tactics is to be compared, such as conditions.",
         "either", (f"group{_ID}", f"condition{_ID}"), several=True),
    Role("extra", "Also keep", "Further columns for the study to hold, so that they can be used without the files.",
         "either", several=True),
)}
# fmt: on


def roles_in(*files: str) -> list[Role]:
    return [role for role in ROLES.values() if role.file in files]


def usual_columns(role: Role, plain_names: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Yield those of these columns, each given with its plain name, that are named for the role, likeliest first."""
    names = list(plain_names)
    return (column for pattern in role.usual for column, name in names if re.fullmatch(pattern, name))


def usual_column(role: Role, plain_names: Iterable[tuple[str, str]]) -> str | None:
    """The likeliest of these columns, each given with its plain name."""
    return next(usual_columns(role, plain_names), None)


def is_weight(column: str) -> bool:
    """Return whether a column is named as a survey's sampling weight, which is a number but no outcome."""
    return re.search(_WEIGHT, words(column)) is not None
