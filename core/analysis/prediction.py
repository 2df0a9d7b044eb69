"""The best prediction of an outcome, which `predicted` holds in a study and in another class."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.analysis.model import Search, TacticSet
from core.data.actions import Actions
from core.data.students import Outcome
from core.evidence.behaviour import Behaviour
from core.evidence.ladder import PredictionLadder
from core.hmm.model import Collection
from core.search.coded_log import CodedLog
from core.search.methods import METHODS
from core.stats.design import design_of
from core.stats.predictor import Predictor, as_shares, predict


@dataclass(frozen=True, eq=False)
class Forecast:
    """A predictor, and the columns of one log that it reads."""

    predictor: Predictor
    pair_codes: np.ndarray | None  # None where it reads tactics alone, as those of version 1.0.0 do
    columns: np.ndarray  # a row per student

    def values(self, log: CodedLog, covariates: Mapping[str, np.ndarray]) -> np.ndarray:
        """NaN for a student with no sequence. Of an outcome with two values, it is the probability of the higher."""
        return np.where(log.active, predict(self.predictor, self.columns, covariates), np.nan)


def best_forecast(search: Search, collection: Collection, outcome: Outcome) -> Forecast:
    """Classes have no part in it, since another log's are other classes."""
    behaviour = Behaviour.of(search.log, search.dataset.actions)
    blocks = behaviour.blocks(as_shares(search.log.use(collection).whole))
    # Tactics that were chosen for fitting these very outcomes would be given evidence that they have not earned.
    fair = blocks | {"tactics": np.zeros_like(blocks["tactics"])} if search.method.sees_outcome else blocks
    design, columns = design_of(outcome, None, search.log.active), np.column_stack(list(blocks.values()))
    design = design.in_order(search.log.draw_places(search.dataset.students))  # or the last digit would follow the ids
    return Forecast(PredictionLadder(design, fair).predictor("best"), behaviour.pair_codes, columns)


def saved_forecast(tactics: TacticSet, predictor: Predictor, log: CodedLog, actions: Actions) -> Forecast:
    """A saved study's predictor, ready for another log."""
    if tactics.pair_codes is None:
        return Forecast(predictor, None, METHODS[tactics.method].training_features(tactics.collection, log))
    blocks = Behaviour.of(log, actions, tactics.pair_codes).blocks(as_shares(log.use(tactics.collection).whole))
    return Forecast(predictor, tactics.pair_codes, np.column_stack(list(blocks.values())))
