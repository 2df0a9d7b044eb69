"""Format 3: every field that a study stores, and what becomes of it in whatever leaves the application.

A class or field that is not listed here is not stored, and so cannot pass into a copy. Any change to this table, or to
the type of a listed field, is a new format: see docs/study-file.md.
"""

from enum import Enum, auto

from core.analysis.model import CodingRun, Findings, Refit, Search, TacticSet
from core.analysis.settings import Settings
from core.data.actions import ActionColumn, Actions, ActionType, Labels
from core.data.check import DataCheck, LabelUse, LeftOut, StudentList, Unit
from core.data.dataset import Dataset
from core.data.recipe import Filter, LabelRule, Recipe
from core.data.remarks import Remark
from core.data.students import Absent, Grouping, Outcome, Students, Variable
from core.evidence.model import Chance, Evidence, NewStudents, OutcomeTest, PreTest, Rival, SweepRow, Unscored
from core.explore.calendar import TimeScale
from core.hmm.model import HMM, Collection, Profiles
from core.search.model import Candidate, OutcomeFit, Replication, Rung, SearchSettings
from core.sequences.alphabet import Alphabet, Coding, Symbol
from core.stats.predictor import Predictor
from core.study.model import Analysis, Study
from core.tables.held import HeldTable
from core.tables.lookup import Lookup
from core.tables.source import Source
from core.tactics.questions import Group, KeptStrategies, OwnTactic, PatternPart, Questions, StrategyName
from core.tactics.tactics import TacticNote


class Sharing(Enum):
    """What a coded copy does with a field. A report masks all the user's text, and keeps the rest as it is."""

    KEPT = auto()  # numbers, codes and records, whose own fields have their own decisions
    MASKED = auto()  # the user's text, without any student's name
    PRIVATE = auto()  # left out
    SOURCE = auto()  # left out of reports too
    DATASET_NAME = auto()  # replaced
    NOTES = auto()  # left out unless the user ticks them, and then masked
    LOG_ROLES = auto()  # only the columns of the log, masked
    TEST_UNITS = auto()  # their names masked
    READING = auto()  # moved to `first_recipe`, since the copy has no files
    STUDENT_IDS = auto()  # S01, S02… in a random order
    PER_STUDENT = auto()  # put in that order
    PER_ACTION = auto()  # put in that order, by their students
    OWNERS = auto()  # per action, its student's new place
    ROWS = auto()  # numbered afresh
    RUNS = auto()  # visits and sessions, numbered afresh
    PLACES = auto()  # problems and steps, numbered unless the user ticks them
    ACTION_LABELS = auto()  # the values of a further column of the log, numbered
    GROUPS = auto()  # classes and groups, numbered
    COVARIATES = auto()  # numbered, since one in words is named after its values
    VARIABLE_NAMES = auto()  # masked, and a covariate's by its number
    GROUP_NAME = auto()  # by its number
    CLOCK = auto()  # counted from the midnight before the log begins
    MEASURES = auto()  # in the students' new order, and without any that only number them
    ABSENT = auto()  # in the order of their scores


def _fields(**by_sharing: str) -> dict[str, Sharing]:
    """From the names of the fields under each decision, with spaces between them."""
    return {name: Sharing[sharing.upper()] for sharing, names in by_sharing.items() for name in names.split()}


RECORDS: dict[type, dict[str, Sharing]] = {
    Study: _fields(kept="analyses current tactics"),
    Analysis: _fields(
        kept="number dataset settings search outgrown chosen notes origin tested questions", masked="name"
    ),
    TacticNote: _fields(kept="candidate tactic colour", masked="name", notes="notes"),
    Questions: _fields(
        kept="own own_tried references compared thirds time strategies strategy_names kept_strategies",
        variable_names="factors",
        masked="labels",
    ),
    Group: _fields(kept="place", variable_names="variable", group_name="name"),
    OwnTactic: _fields(kept="pattern where candidate merged", masked="name"),
    PatternPart: _fields(kept="band wildcard", masked="type labels"),
    TimeScale: _fields(kept="period own_start", clock="start"),
    StrategyName: _fields(kept="index sizes", masked="name"),
    KeptStrategies: _fields(kept="candidate time wanted replication recommended", per_student="of_student"),
    TacticSet: _fields(
        kept="method coding alphabet collection colours simulated predictor recipe pair_codes",
        masked="names outcome_name",
    ),
    # The data
    Dataset: _fields(
        kept="actions students simulated first_recipe",
        dataset_name="name",
        reading="recipe",
        private="check",
        source="tables name_digests",
    ),
    Actions: _fields(
        kept="types columns",
        student_ids="students",
        owners="student",
        per_action="type duration correct drawn after_gap",
        rows="row",
        runs="visit session",
        places="problem step skill",
        clock="clock",
    ),
    ActionType: _fields(kept="letter colour", masked="name"),
    ActionColumn: _fields(masked="name", action_labels="labels"),
    Labels: _fields(kept="codes", masked="names"),
    Students: _fields(
        kept="outcomes groupings conditions categories",
        groups="classes",
        masked="class_columns",
        measures="measures",
        absent="absent",
    ),
    Variable: _fields(kept="values", masked="name"),
    Absent: _fields(kept="classes outcomes"),
    Grouping: _fields(masked="name", groups="groups"),
    Outcome: _fields(kept="kind", masked="name tests", per_student="values pre post", covariates="covariates"),
    # How they were read
    Recipe: _fields(
        kept="preset split_correct hints_until_next time_unit duration_unit score_tests outcome maximum unique_ids "
        "unique_classes day_first decimal_comma match_near timing session_gap join_retries hints_take_step "
        "year_first label_rules pre_maximum post_maximum keep_repeats earlier_rules",
        masked="meanings guessed letters colours higher",
        log_roles="columns",
        test_units="units",
        private="filters missing_scores real_scores",
        source="log scores excluded lookups",
    ),
    Source: _fields(source="paths sheets header_row separator encoding quoted wide stand_in"),
    Filter: _fields(kept="keep", masked="column values low high"),
    Lookup: _fields(source="path header rows on"),
    LabelRule: _fields(kept="match", masked="text meaning"),
    HeldTable: _fields(source="source title header files cells value_labels other_sheets measures categories per_row"),
    DataCheck: _fields(
        kept="format rows actions students timing unknown_durations left_out labels units outcome scored lists notes "
        "per_row in_file_order",
        masked="files",
    ),
    Remark: _fields(kept="kind count", masked="names"),
    LeftOut: _fields(kept="reason rows"),
    LabelUse: _fields(kept="rows", masked="label meaning"),
    Unit: _fields(kept="use rows", masked="name"),
    StudentList: _fields(kept="reason count", source="ids"),
    # The search
    Settings: _fields(kept="coding search evidence sweep adopted"),
    Coding: _fields(kept="level tau shortest longest collapse", masked="type_tau"),
    SearchSettings: _fields(kept="method ranking hmms states seed"),
    Alphabet: _fields(kept="symbols"),
    Symbol: _fields(kept="type band"),
    Search: _fields(kept="dataset settings version runs findings planned refits sampled seconds"),
    CodingRun: _fields(kept="coding candidates blind"),
    Refit: _fields(kept="candidate", per_student="students"),
    Candidate: _fields(kept="number k n collection log_likelihood bic rung"),
    Rung: _fields(kept="gain distinct order_needed reason replication"),
    Collection: _fields(kept="hmms weights profiles"),
    Profiles: _fields(kept="scores most_actions"),
    HMM: _fields(kept="start transition emission end"),
    # Its findings
    Findings: _fields(kept="version ranking order is_adopted fits evidence outcomes finished seconds"),
    OutcomeFit: _fields(kept="candidate adjusted_r2 extended_bic test_r predictor"),
    Predictor: _fields(kept="intercept coefficients means selected binary logistic", variable_names="columns"),
    OutcomeTest: _fields(kept="p new_student_r2", masked="label"),
    Evidence: _fields(kept="chance pre_test new_students replication sweep rivals unscored"),
    Chance: _fields(
        kept="p observed shuffles students within_classes work_r work_p detectable_r2 work_held inseparable_from"
    ),
    Rival: _fields(kept="kind p", masked="names"),
    Unscored: _fields(kept="count p"),
    PreTest: _fields(kept="gain_p post_p standing_p same_way before_p"),
    NewStudents: _fields(
        kept="r2 counting_r2 difference against_counting auc counting_auc work_r2 combined_r2 best_r2 folds",
        per_student="predicted counted reference",
    ),
    Replication: _fields(kept="agreement rand_index of_halves"),
    SweepRow: _fields(kept="coding hmms states adjusted_r2 test_r best_test_r p recurrence"),
}

# Several analyses may hold the very same one of these. Each is stored once, and pointed at by its place in a list.
STORED_ONCE = (Dataset, Actions, HeldTable)
