"""The stages of an analysis, in the order of the rail."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.study.model import Study


@dataclass(frozen=True)
class Stage:
    key: str
    title: str
    purpose: str
    manual_page: str
    group: str = ""  # its heading in the rail


STAGES = {
    stage.key: stage
    for stage in (
        Stage("start", "Start", "Open a log, a saved study or the example", "tutorial"),
        Stage("data", "Data", "Check how your log and scores are read", "data", "Prepare"),
        Stage("setup", "Set-up", "Choose how actions become sequences, and how to search", "setup", "Prepare"),
        Stage("search", "Search", "Watch the search for collections of tactics", "method", "Prepare"),
        Stage("findings", "Findings", "What was found, and how far to trust it", "results", "Tactics"),
        Stage("tactics", "Tactics", "What each way of working looks like", "tactics", "Tactics"),
        Stage("sequences", "Sequences", "From a tactic down to the rows of your log", "tactics", "Tactics"),
        Stage("collections", "Collections", "Every set of tactics that the search found", "results", "Tactics"),
        Stage("students", "Students", "Who uses which tactics, and the kinds of student", "questions", "Questions"),
        Stage("groups", "Groups", "Whether groups of students work differently", "questions", "Questions"),
        Stage("skills", "Skills", "Which tactics go with learning a skill", "questions", "Questions"),
        Stage("time", "Time", "How the use of tactics changes", "questions", "Questions"),
        Stage("networks", "Networks", "Which action follows which", "questions", "Questions"),
    )
}


def landing(study: "Study") -> str:
    """The stage where a search ends, and where a saved study opens."""
    analysis = study.analysis
    if analysis.search:
        return "findings"
    return "setup" if analysis.dataset else "data" if study.datasets else "start"


@dataclass(frozen=True)
class Files:
    """A request to the Data stage: read these logs and scores, which the user chose or dropped."""

    paths: tuple[Path, ...]


@dataclass(frozen=True)
class SideBySideWith:
    """A request to the Collections stage: set the tactics on show beside those of the analysis of this number."""

    analysis: int
