"""Read again: a study's own data with other choices, or another class's files with the study's."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from core.data.actions import by_first_use
from core.data.dataset import Dataset
from core.data.names import digest, telling_words
from core.data.recipe import Recipe
from core.data.roles import ROLES, Role, roles_in
from core.data.same import same
from core.errors import InputError
from core.jobs import Job
from core.reading.assign import Unassigned, spare_columns, with_student_roles
from core.reading.codebook import overlaid
from core.reading.glimpse import Roles
from core.reading.load import Reading, examine, load
from core.reading.lookups import with_lookup
from core.reading.shelf import Shelf
from core.reading.stand_in import stand_in, with_copied_fields
from core.reading.units import NoTest
from core.tables.held import HeldTable
from core.tables.table import FILE_NAME, Headings, SideBySide

_ABOUT_STUDENTS = [role for role in roles_in("scores", "either") if role.name != "score-student"]


def own_tables(dataset: Dataset) -> tuple[Recipe, Shelf]:
    """The recipe that gives this data set, and the tables for it, which do not depend on its files being there."""
    recipe = dataset.recipe
    if recipe and (tables := dataset.tables or _tables_if_unchanged(dataset, recipe)):
        return recipe, Shelf(tables, real=dataset.first_recipe)
    made_up, tables = stand_in(dataset)
    return made_up, Shelf(tables, real=recipe)


def _tables_if_unchanged(dataset: Dataset, recipe: Recipe) -> tuple[HeldTable, ...]:
    """Return the tables of a data set that holds none, if its files are there and still give the same data."""

    def data(of: Dataset) -> object:
        actions, outcome = of.actions, of.outcome
        return actions.students, actions.student, by_first_use(actions.type), outcome and outcome.values

    with suppress(InputError):
        if same(data(now := load(recipe)), data(dataset)):
            return now.tables
    return ()


def read_again(dataset: Dataset, change: Callable[[Recipe, Shelf], Recipe], job: Job) -> Dataset:
    """The data set under the recipe that `change` makes of its own. Raises InputError."""
    recipe, shelf = own_tables(dataset)
    return in_place_of(dataset, load(change(recipe, shelf), job, shelf))


def in_place_of(before: Dataset | None, dataset: Dataset) -> Dataset:
    """Return the new data set, with what only the previous one knows, such as the names that must stay masked.

    If their actions are equal they share them, which tells at once that no new search is needed.
    """
    if before is None or dataset.recipe is None:
        return dataset
    actions, students = dataset.actions, dataset.students
    if dataset.recipe.log.stand_in:
        actions = with_copied_fields(actions, dataset.tables[0])
        students = replace(students, absent=students.absent or before.students.absent)
    # A note may still name a student whom only an earlier file had.
    forgotten: set[str] = set()
    if (then := before.known_ids) - (now := dataset.known_ids):
        forgotten = telling_words(list(then)) - telling_words(list(now))
    return replace(
        dataset,
        actions=before.actions if same(before.actions, actions) else actions,
        students=students,
        first_recipe=(before.first_recipe or before.recipe) if dataset.recipe.log.stand_in else None,
        name_digests=tuple(sorted({*before.name_digests, *dataset.name_digests, *map(digest, forgotten)})),
    )


def asking(recipe: Recipe, shelf: Shelf, new: Recipe) -> Recipe:
    """A study's recipe with the scores and the roles of `new`, which says only what is to change.

    A new file of scores is joined to the study's, and replaces any of them that has one of its columns in use.
    If it holds an outcome, that becomes the outcome.
    """
    for role, _ in new.columns:
        if role in ROLES and ROLES[role].file == "log" and role != "skill":
            raise InputError(f"Changing the {role} column would change the sequences, which takes a new search.")
    roles = dict(new.columns)
    for lookup in new.lookups:
        recipe = with_lookup(recipe, lookup)
    if new.scores:
        shelf.forget(new.paths)
        recipe, brought = _with_files(recipe, shelf, new)
        roles = brought | roles
    if roles.get("pre") or roles.get("post") or new.outcome not in (None, "column"):
        roles.setdefault("outcome", ())
    # The kind of outcome follows the columns, unless two tests have only given way to two others.
    has_tests = all(recipe.with_roles(roles).role(name) for name in ("pre", "post"))
    keeps_kind = recipe.outcome != "column" and has_tests and not roles.get("outcome")
    predicts_anew = bool({"outcome", "pre", "post"} & set(roles))
    # What the tests are out of was said of those tests.
    same_tests = not new.scores and all(
        roles.get(name, recipe.role(name)) == recipe.role(name) for name in ("pre", "post")
    )
    maxima = recipe if (same_tests or not predicts_anew) and not (new.pre_maximum or new.post_maximum) else new
    return replace(
        recipe.with_roles(roles),
        pre_maximum=maxima.pre_maximum,
        post_maximum=maxima.post_maximum,
        higher=recipe.higher + new.higher,
        missing_scores=tuple(each for each in recipe.missing_scores if each not in new.real_scores)
        + new.missing_scores,
        real_scores=recipe.real_scores + new.real_scores,
        outcome=new.outcome or (recipe.outcome if keeps_kind or not predicts_anew else None),
        score_tests=recipe.score_tests and not any(roles.get(name) for name in ("outcome", "pre", "post")),
        maximum=new.maximum or recipe.maximum,
        decimal_comma=recipe.decimal_comma if new.decimal_comma is None else new.decimal_comma,
        match_near=new.match_near or recipe.match_near,
        unique_classes=new.unique_classes or recipe.unique_classes,
    )


def _with_files(recipe: Recipe, shelf: Shelf, new: Recipe) -> tuple[Recipe, Roles]:
    """The recipe with the new files of scores, and the roles that their columns take."""
    log, added = shelf.log(recipe), shelf.scores(new)
    headings = SideBySide(added)
    in_use = [column for role in _ABOUT_STUDENTS for column in recipe.role(role.name)]
    kept = [
        table
        for table in shelf.scores(recipe)
        if not any(table.find(column) and headings.find(column) for column in in_use)
        and table.source.paths not in [source.paths for source in new.scores]
    ]
    # What the new files would be taken for if they were the only ones.
    theirs = {role: columns for role, columns in new.columns if all(map(headings.find, columns))}
    alone = replace(recipe.without_roles(role.name for role in roles_in("scores", "either")), outcome=new.outcome)
    alone = with_student_roles(alone.with_roles(theirs), log, added)
    brought = {
        role.name: columns
        for role in _ABOUT_STUDENTS
        if (columns := alone.role(role.name)) and all(map(headings.find, columns))
    }
    there = SideBySide([*kept, *added])
    for rule in recipe.filters:
        if not (there.find(rule.column) or log.find(rule.column)):
            raise InputError(
                f"{headings.name} takes the place of the file with “{rule.column}”, which chooses the study's "
                "students. Add that column to it, or give its scores new names so that both files are used."
            )

    def is_left(role: Role, name: str) -> bool:
        is_the_logs = role.file == "either" or not SideBySide(shelf.scores(recipe)).find(name)
        return bool(there.find(name) or (is_the_logs and log.find(name)))

    roles = {
        role.name: tuple(name for name in recipe.role(role.name) if is_left(role, name))
        for role in roles_in("scores", "either")
    }
    keys = [name for name in roles["score-student"] if SideBySide(kept).find(name)]
    roles["score-student"] = tuple(dict.fromkeys([*keys, *alone.role("score-student")]))
    if not {"outcome", "post"} & {*brought, *dict(new.columns)} and not (
        roles["outcome"] or roles["post"] or recipe.score_tests
    ):
        if spare_columns(alone, headings):
            raise Unassigned(f"Which column of {headings.name} holds the outcome?", "outcome", headings)
        recipe = replace(recipe, outcome=None)
    return replace(recipe.with_roles(roles), scores=tuple(table.source for table in [*kept, *added])), brought


def recipe_like(saved: Recipe | None, new: Recipe, shelf: Shelf) -> Recipe:
    """Read other files the way a study's were read, wherever `new` makes no choice and the same columns exist."""
    if saved is None:
        return new
    new = replace(new, lookups=new.lookups or saved.lookups)
    # A file's name is a column only for a recipe that asks for it.
    log = shelf.log(new.with_roles({"extra": (FILE_NAME,)}) if FILE_NAME in saved.role("student") else new)
    scores = SideBySide(shelf.scores(new)) if new.scores else None
    tables: dict[str, list[Headings]] = {"log": [log], "scores": [scores or log], "either": [scores or log, log]}
    roles = {
        name: columns
        for name, columns in saved.columns
        if columns and all(any(table.find(column) for table in tables[ROLES[name].file]) for column in columns)
    }
    of_log = {name: columns for name, columns in saved.columns if ROLES[name].file == "log"}
    if all(name in roles for name, columns in of_log.items() if columns):
        roles |= of_log  # the same kind of export, so what the study did without stays out
    if scores is None and saved.scores:
        roles = {name: columns for name, columns in roles.items() if ROLES[name].file != "scores"}
    names_scores = new.scores or any(new.role(role) for role in ("pre", "post", "outcome"))
    score_tests = new.score_tests or (saved.score_tests and not names_scores)
    has_tests = "pre" in roles and "post" in roles and not new.role("outcome")
    codebook = overlaid(saved, new)
    return replace(
        new,
        columns=tuple({**roles, **dict(new.columns)}.items()),
        meanings=codebook.meanings,
        guessed=codebook.guessed,
        label_rules=codebook.label_rules,
        letters=codebook.letters,
        colours=codebook.colours,
        higher=saved.higher + new.higher,
        pre_maximum=new.pre_maximum or (saved.pre_maximum if has_tests else None),
        post_maximum=new.post_maximum or (saved.post_maximum if has_tests else None),
        split_correct=saved.split_correct,
        hints_until_next=saved.hints_until_next,
        timing=new.timing or saved.timing,
        session_gap=new.session_gap or saved.session_gap,
        join_retries=saved.join_retries if new.join_retries is None else new.join_retries,
        hints_take_step=saved.hints_take_step if new.hints_take_step is None else new.hints_take_step,
        keep_repeats=saved.keep_repeats if new.keep_repeats is None else new.keep_repeats,
        earlier_rules=new.earlier_rules or saved.earlier_rules,
        time_unit=new.time_unit or (saved.time_unit if "time" in roles else None),
        duration_unit=new.duration_unit or (saved.duration_unit if "duration" in roles else None),
        units=tuple({**dict(saved.units), **dict(new.units)}.items()),
        outcome=new.outcome or (saved.outcome if has_tests or score_tests else None),
        score_tests=score_tests,
        unique_classes=new.unique_classes or saved.unique_classes,
        maximum=new.maximum or saved.maximum,
        unique_ids=new.unique_ids or saved.unique_ids,
    )


def examine_like(saved: Recipe | None, new: Recipe, job: Job) -> Reading:
    """Read another class's files as far as possible in the way that `saved` read a study's."""
    shelf = Shelf()
    recipe = recipe_like(saved, new, shelf)
    reading = examine(recipe, job, shelf)
    if isinstance(reading.error, NoTest) and not new.score_tests:
        # The class may not have taken its post-test yet.
        return examine(replace(recipe, score_tests=False, outcome=new.outcome), job, shelf)
    return reading
