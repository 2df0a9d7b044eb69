"""How well a study predicts students it never saw, against a ridge on counts, and against what it reports."""

import argparse
import re
from dataclasses import replace

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.outside import add_outside_option, outside_data
from core.analysis.apply import apply
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import Actions, Labels
from core.data.dataset import Dataset
from core.data.students import Outcome, Students
from core.evidence.behaviour import Behaviour
from core.search.coded_log import CodedLog
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate.students import World, simulate
from core.stats.predictor import as_shares, predict
from core.tactics.tactics import Tactics

SMALL_CLASS = 21
UNSEEN = 300
WORLDS = {
    "Four usual tactics": World(),
    "The same, in a log of 7,429 actions": World(actions=7_429),
    "Tactics that differ only in order": World(tactics="reordered"),
    "Four random three-state tactics, 8 symbols": World(types=4),
    "Only the hint rate matters": World(driver="hints"),
    "Only the amount of work matters": World(driver="work"),
    "Noise": World(r2=0),
}


def only(dataset: Dataset, outcome: Outcome, chosen: np.ndarray) -> Dataset:
    """The log and the outcome of just these students."""
    actions = dataset.actions
    rows = chosen[actions.student]
    columns = {
        name: Labels(column.codes[rows], column.names) if isinstance(column, Labels) else column[rows]
        for name, column in vars(actions).items()
        if isinstance(column, Labels | np.ndarray)
    }
    columns["student"] = (np.cumsum(chosen, dtype=np.int32) - 1)[actions.student[rows]]
    kept = Actions(tuple(np.array(actions.students)[chosen]), actions.types, **columns)  # type: ignore[arg-type]
    return Dataset(dataset.name, kept, Students((Outcome(outcome.name, "column", outcome.values[chosen]),)))


def ridge_on_counts(log: CodedLog, actions: Actions, outcome: np.ndarray, training: np.ndarray) -> np.ndarray:
    """scikit-learn's, on each symbol's share and the amount of work."""
    behaviour = Behaviour.of(log, actions)
    x = np.column_stack([as_shares(behaviour.counts), behaviour.work])
    model = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-2, 5, 30)))
    return model.fit(x[training], outcome[training]).predict(x)


def draw(
    dataset: Dataset, settings: Settings, trained: int | None, truth: np.ndarray | None = None
) -> dict[str, float]:
    """R² on the other students, against the training mean, after a whole analysis of so many; by default of half."""
    outcome, log = dataset.outcome, CodedLog(cut(dataset.actions, settings.coding))
    assert outcome
    scored = np.flatnonzero(log.active & np.isfinite(outcome.values))
    drawn = np.random.default_rng(settings.search.seed).permutation(scored)[: trained or len(scored) // 2]
    training, unseen = np.isin(np.arange(len(log.active)), drawn), np.setdiff1d(scored, drawn)
    search = analyze(only(dataset, outcome, training), settings)
    tactics, reported = Tactics(search, search.leader), search.evidence.new_students
    assert tactics.fit
    assert reported
    predictions = {
        "predicted": apply(tactics.portable(), dataset).predicted,
        "ridge on counts": ridge_on_counts(log, dataset.actions, outcome.values, training),
        "tactics": predict(tactics.fit.predictor, search.method.training_features(search.leader.collection, log), {}),
    }
    actual = outcome.values[unseen]
    scale = np.square(actual - outcome.values[training].mean()).sum()
    r2 = {name: 1 - np.square(actual - np.asarray(each)[unseen]).sum() / scale for name, each in predictions.items()}
    r2 |= {
        "ahead of the ridge": r2["predicted"] - r2["ridge on counts"],
        "tactics overstated by": reported.r2 - r2["tactics"],
        "best overstated by": (reported.best_r2 or 0) - r2["predicted"],
    }
    if truth is not None:
        r2["Rand index"] = adjusted_rand_score(truth, log.partition(search.leader.collection).of_sequence)
    return r2


def simulated(world: World, trained: int, search: SearchSettings) -> dict[str, float]:
    students = trained + UNSEEN
    group = simulate(replace(world, students=students, actions=world.actions * students // trained), search.seed)
    return draw(group.dataset, Settings(search=search), trained, group.truth)


def show(name: str, draws: list[dict[str, float]]) -> None:
    columns = {key: np.array([each[key] for each in draws]) for key in draws[0]}
    means = (
        f"{key} {values.mean():.3f} ± {values.std() / np.sqrt(len(values)):.3f}" for key, values in columns.items()
    )
    ahead = columns.get("ahead of the ridge")
    worst = "" if ahead is None else f"; at worst {ahead.min():.3f} ahead"
    print(f"{name}: {', '.join(means)}{worst}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--seed", type=int, default=70_000, help="the first; the method was tuned on seeds below 1000")
    parser.add_argument("--method", default=SearchSettings.method)
    parser.add_argument("--only", default="", help="run the cases whose name matches this regular expression")
    add_outside_option(parser)
    args = parser.parse_args()
    searches = [SearchSettings(args.method, seed=seed) for seed in range(args.seed, args.seed + args.draws)]
    outside: dict[str, tuple[Dataset, Coding]] = outside_data(args.outside)
    for trained in (SMALL_CLASS, None):
        for name, world in WORLDS.items():
            if re.search(args.only, title := f"{name}, trained on {trained or 100}"):
                show(title, [simulated(world, trained or 100, search) for search in searches])
        for name, (dataset, coding) in outside.items():
            if re.search(args.only, title := f"{name}, trained on {trained or 'half'}"):
                show(title, [draw(dataset, Settings(coding, search), trained) for search in searches])


if __name__ == "__main__":
    main()
