"""What an analysis will search, and what its user should know about that."""

from dataclasses import dataclass, replace

from core import apa
from core.analysis.settings import Settings
from core.data.actions import Actions
from core.data.dataset import Dataset
from core.jobs import Job
from core.search.run import is_sampled
from core.search.tally import tally_of
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.sequences.cut import Sequences, cut
from core.stats.design import design_of, require_usable

SWEPT_TAU = (3.0, 6.0, 9.0, 12.0)


@dataclass(frozen=True, eq=False)
class Plan:
    """The search of one coding."""

    sequences: Sequences
    task: Task

    @property
    def blind(self) -> Task | None:
        """The search that the chance check needs besides, where this one is steered by the outcome."""
        if self.task.design is None or self.task.settings.method == "recommended":
            return None
        return replace(self.task, design=None, settings=replace(self.task.settings, method="recommended"))


def codings_of(actions: Actions, settings: Settings) -> list[Coding]:
    """The main coding first, then the rest of the sweep."""
    codings = (replace(each, level=each.level or actions.levels[0]) for each in (settings.coding, *settings.sweep))
    return list(dict.fromkeys(codings))


def plans_of(dataset: Dataset, settings: Settings, job: Job) -> list[Plan]:
    plans = []
    for coding in codings_of(dataset.actions, settings):
        job.report(0, "Cutting the log into sequences")
        sequences = cut(dataset.actions, coding)
        job.check()
        active, design = sequences.per_student > 0, None
        if dataset.outcome is not None:
            design = design_of(dataset.outcome, active)
            require_usable(design, dataset.outcome)
        plans.append(Plan(sequences, Task(tally_of(sequences), active, design, settings.search)))
    return plans


def default_sweep(actions: Actions) -> tuple[Coding, ...]:
    """Several τ at the log's two finest levels."""
    levels = [level for level in actions.levels if level != "student"][:2] or actions.levels
    taus = [()] if actions.duration is None else [(tau,) for tau in SWEPT_TAU]
    return tuple(Coding(level, tau) for level in levels for tau in taus)


def notes_on(plan: Plan) -> tuple[str, ...]:
    sequences, design = plan.sequences, plan.task.design
    notes = []
    if sequences.left_out:
        level = sequences.coding.level
        notes.append(f"Left out of the sequences for having no {level}: {apa.counted(sequences.left_out, 'action')}.")
    if design is not None and (without := len(sequences.students) - len(design)):
        notes.append(
            "Left out of the regression and the checks for lack of an outcome, a covariate or a sequence: "
            f"{apa.counted(without, 'student')}. Their sequences still shape the tactics."
        )
    if design is not None and sequences.per_student.max() == 1:
        notes.append("Each student has a single sequence, so all were used for training and there is no test r.")
    if is_sampled(plan.task):
        notes.append(
            "The log is large, so the HMMs were fitted on a seeded sample of its sequences (of very long ones, on "
            "their beginnings). Every sequence was then classified and counted."
        )
    return tuple(notes)
