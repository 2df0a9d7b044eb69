"""What the Methods paragraph says of how the files were read."""

from collections.abc import Iterator

from core import apa
from core.data.check import DataCheck
from core.data.dataset import Dataset
from core.data.recipe import IGNORE, Filter, Recipe
from core.data.remarks import clauses, first_few
from core.data.roles import ROLES, roles_in, usual_column
from core.reading.presets import PRESETS
from core.tables.table import find_column, plain
from core.wording.evidence import each_quoted, listed

MOST_LISTED = 12


def reading_sentences(dataset: Dataset) -> Iterator[str]:
    """A copy to share holds neither the data check nor the filters, and says the rest."""
    recipe, check = dataset.recipe_for_other_logs, dataset.check
    if recipe:
        roles = [
            f"{role.caption.lower()} in {' + '.join(each_quoted(columns))}"
            for role in roles_in("log")
            if (columns := recipe.role(role.name))
        ]
        kind = PRESETS[recipe.preset].caption if recipe.preset in PRESETS else "table"
        yield f"The log ({kind[:1].lower() + kind[1:] if recipe.preset == 'plain' else kind}) had the {listed(roles)}."
        yield from _recoding(recipe)
        yield from (_filter(rule, recipe) for rule in recipe.filters)
        if recipe.pre_maximum or recipe.post_maximum:
            pre, post = recipe.pre_maximum or 1, recipe.post_maximum or 1
            yield f"The pre-test was taken as a share of {pre:g} points, and the post-test of {post:g}."
    if check:
        yield f"Durations: {clauses(check.timing)}."
        yield from _exclusions(check)


def _recoding(recipe: Recipe) -> Iterator[str]:
    labels: dict[str, list[str]] = {}
    for label, meaning in recipe.meanings:
        labels.setdefault(meaning, []).append(label)
    recoded = [
        f"{first_few(each_quoted(own), MOST_LISTED)} as {'no action' if meaning == IGNORE else f'“{meaning}”'}"
        for meaning, own in labels.items()
        if own != [meaning]
    ]
    if recoded:
        yield f"Labels were recoded: {'; '.join(recoded)}."
    if recipe.split_correct:
        yield "Right and wrong attempts were told apart."


def _filter(rule: Filter, recipe: Recipe) -> str:
    values = rule.wording if rule.is_range else first_few(each_quoted(rule.values), MOST_LISTED)
    named_like_ids = usual_column(ROLES["score-student"], [(rule.column, plain(rule.column))])
    if named_like_ids or find_column(recipe.role("student"), rule.column):
        values = "in a range of ids" if rule.is_range else f"among {apa.counted(len(rule.values), 'id')}"
    return f"Rows were {'kept only' if rule.keep else 'left out'} where “{rule.column}” was {values}."


def _exclusions(check: DataCheck) -> Iterator[str]:
    if check.left_out:
        reasons = "; ".join(f"{left.reason}, {apa.count(len(left.rows))}" for left in check.left_out)
        yield f"Of {apa.counted(check.rows, 'row')}, these were left out: {reasons}."
    if check.lists:
        yield " ".join(f"{each.reason}: {apa.count(each.count)}." for each in check.lists)
    yield from (str(note) for note in check.notes if note.kind != "staff")
