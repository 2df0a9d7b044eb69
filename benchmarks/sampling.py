"""Whether fitting a large log on a sample gives the tactics that fitting all of it does."""

import argparse
from unittest.mock import patch

import numpy as np
from sklearn.metrics import adjusted_rand_score

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.search import budget
from core.search.model import SearchSettings
from core.simulate.students import SimulatedClass, World, simulate

SEED = 92_000
WORLDS = {
    "3,000,000 actions, 3,000 students": (World(3000, 3_000_000), 2),
    "600,000 actions, 24 symbols": (World(200, 600_000, types=12), 3),
}


def tactics(group: SimulatedClass, states: int) -> tuple[np.ndarray, bool]:
    """Each sequence's tactic, and whether a sample was used."""
    settings = Settings(search=SearchSettings(hmms=(3, 5), states=(states, states)), evidence=False)
    search = analyze(group.dataset, settings)
    return search.log.partition(search.leader.collection).of_sequence, search.sampled


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for name, (world, states) in WORLDS.items():
        group = simulate(world, SEED)
        sampled, was_sampled = tactics(group, states)
        with patch.object(budget, "MOST_WORK", 10**9):
            whole, also_sampled = tactics(group, states)
        assert (was_sampled, also_sampled) == (True, False)
        pairs = {
            "sample and whole": (sampled, whole),
            "sample and truth": (sampled, group.truth),
            "whole and truth": (whole, group.truth),
        }
        print(f"{name}: " + ", ".join(f"{key} {adjusted_rand_score(*pair):.3f}" for key, pair in pairs.items()))


if __name__ == "__main__":
    main()
