"""The outcomes and groups that a data set offers."""

import pytest

from core.errors import InputError
from core.jobs import Job
from core.reading.again import read_again
from core.reading.questions import OutcomeChoice, group_choices, outcome_choices, with_groups_from

STUDENTS = range(12)
LOG = "student,action\n" + "".join(f"{n},hint\n" for n in STUDENTS)
SCORED_LOG = "student,action,pre,post\n" + "".join(f"{n},hint,0.1,0.{n}\n" for n in STUDENTS)
SCORES = "student,pre,post,exam,track\n" + "".join(f"{n},0.1,0.{n},{n},{'abc'[n % 3]}\n" for n in STUDENTS)
STREAMS = "id,stream\n" + "".join(f"{n},{'xy'[n % 2]}\n" for n in STUDENTS)


def test_every_outcome_on_offer_can_be_chosen_after_any_other(read):
    dataset = read(LOG, SCORES)
    offered = outcome_choices(dataset)
    assert [choice.column or choice.kind for choice in offered] == ["gain", "normalized", "post", "exam"]
    assert group_choices(dataset) == ["track"]
    for choice in [*offered[::-1], offered[-1]]:
        dataset = read_again(dataset, lambda recipe, _, choice=choice: choice.chosen_in(recipe), Job())
        assert OutcomeChoice.of(dataset.outcome) == choice
        assert set(outcome_choices(dataset)) == set(offered)


@pytest.mark.parametrize(
    ("files", "outcome"),
    [((LOG, SCORES), "gain"), ((SCORED_LOG,), "gain"), ((LOG,), None)],
    ids=["scores", "log", "none"],
)
def test_a_file_of_groups_leaves_the_outcome_as_it_was(files, outcome, read, write):
    path = write(STREAMS, "streams.csv")
    dataset = read_again(read(*files), lambda recipe, shelf: with_groups_from(recipe, shelf, path), Job())
    assert (dataset.outcome and dataset.outcome.name) == outcome
    assert [(each.name, each.groups.texts) for each in dataset.students.groupings] == [("stream", ["x", "y"] * 6)]


def test_a_file_without_groups_is_refused(read, write):
    path = write("id,age\n1,11\n2,12\n", "ages.csv")
    with pytest.raises(InputError, match=r"No column of ages\.csv"):
        read_again(read(LOG), lambda recipe, shelf: with_groups_from(recipe, shelf, path), Job())
