"""How well each method, trained on 21 students, recovers planted tactics and predicts students it never saw."""

import argparse
from dataclasses import replace

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.metrics import adjusted_rand_score

from benchmarks.outside import add_outside_option, outside_data
from core.data.students import Outcome
from core.evidence.new_students import counting_features, counting_predictor
from core.hmm.model import Collection
from core.jobs import Job
from core.search.coded_log import CodedLog
from core.search.methods import METHODS
from core.search.model import Candidate, OutcomeFit, SearchSettings
from core.search.ranking import ranked
from core.search.run import run_search
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.sequences.cut import Sequences, cut
from core.simulate.students import World, simulate
from core.stats.design import Design, design_of
from core.stats.predictor import predict

TRAINED = 21
UNSEEN = 150
WORLDS = {
    "Four usual tactics": World(),
    "The same, in a log of 7,429 actions": World(actions=7_429),
    "Tactics that differ only in order": World(tactics="reordered"),
    "Four random three-state tactics, 8 symbols": World(types=4),
}


def leader(log: CodedLog, training: Design, settings: SearchSettings) -> tuple[Candidate, OutcomeFit]:
    """The top-ranked collection of a search that sees only the `training` students."""
    method, students = METHODS[settings.method], np.isin(np.arange(len(log.active)), training.rows)
    found = run_search(Task(log, students, training if method.sees_outcome else None, settings), Job())
    top = ranked(found.candidates, found.fits, method.usual_ranking)[0]
    return top, method.fit_outcome(top, log, training, settings)


def draw(
    sequences: Sequences, outcome: Outcome, seed: int, true_shares: np.ndarray | None = None
) -> tuple[dict[str, float], Collection]:
    """Each method's R² on the other students, against the training mean; and the Recommended collection."""
    log, everyone = CodedLog(sequences), design_of(outcome, None, sequences.per_student > 0)
    drawn = np.random.default_rng(seed).permutation(len(everyone)) < TRAINED
    training, unseen = everyone.among(drawn), everyone.among(~drawn)

    counted = counting_features(log)
    predictions = {"counting": predict(counting_predictor(training, counted, log), counted, {})}
    for method in ("published", "recommended"):
        top, fit = leader(log, training, SearchSettings(method, seed=seed))
        predictions[method] = predict(fit.predictor, METHODS[method].training_features(top.collection, log), {})
    if true_shares is not None:
        oracle = RidgeCV(np.logspace(-4, 1, 30)).fit(true_shares[training.rows], training.y)
        predictions["true shares"] = oracle.predict(true_shares)
    scale = np.square(unseen.y - training.y.mean()).sum()
    r2 = {name: 1 - np.square(unseen.y - each[unseen.rows]).sum() / scale for name, each in predictions.items()}
    return r2, top.collection


def simulated(world: World, seed: int) -> dict[str, float]:
    students = TRAINED + UNSEEN
    group = simulate(replace(world, students=students, actions=world.actions * students // TRAINED), seed)
    sequences = cut(group.dataset.actions, Coding())
    assert group.dataset.outcome is not None
    figures, shown = draw(sequences, group.dataset.outcome, seed, group.shares)
    planted = Collection(group.tactics, np.bincount(group.truth) / len(group.truth))
    for name, collection in {"Rand index": shown, "best possible": planted}.items():
        figures[name] = adjusted_rand_score(group.truth, CodedLog(sequences).partition(collection).of_sequence)
    return figures


def top_test_r(seed: int) -> dict[str, float]:
    """The published method's own measure, with a planted R² of 0.8."""
    dataset = simulate(World(r2=0.8), seed).dataset
    log = CodedLog(cut(dataset.actions, Coding()))
    assert dataset.outcome is not None
    _, fit = leader(log, design_of(dataset.outcome, None, log.active), SearchSettings("published", seed=seed))
    return {"test r": fit.test_r or 0}


def show(name: str, draws: list[dict[str, float]]) -> None:
    columns = {key: np.array([each[key] for each in draws]) for key in draws[0]}
    means = (
        f"{key} {values.mean():.3f} ± {values.std() / np.sqrt(len(values)):.3f}" for key, values in columns.items()
    )
    print(f"{name}: {', '.join(means)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=40)
    parser.add_argument("--seed", type=int, default=70_000, help="the first; the method was tuned on seeds below 1000")
    add_outside_option(parser)
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.draws)
    show("As published, top-ranked, planted R² 0.8", [top_test_r(seed) for seed in seeds])
    for name, world in WORLDS.items():
        show(name, [simulated(world, seed) for seed in seeds])
    for name, (dataset, coding) in outside_data(args.outside).items():
        assert dataset.outcome is not None
        sequences = cut(dataset.actions, coding)
        show(name, [draw(sequences, dataset.outcome, seed)[0] for seed in seeds])


if __name__ == "__main__":
    main()
