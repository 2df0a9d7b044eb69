"""Which action follows which: in the whole log, in each tactic, and in each group."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.periods import students_by_group
from core.answers.variables import Factor
from core.data.draw_order import draw_places
from core.errors import InputError
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.explore.transitions import Transitions, transitions_of
from core.stats.transitions import FEWEST_TESTED, PERMUTATIONS, bootstrap_intervals, difference_test, probabilities
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import each_quoted
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

WHOLE_LOG = "The whole log"
NETWORK = Statistic("Network", "Whose sequences the row is about.")
ACTION = Statistic("Action", "A kind of action.")
TIMES = Statistic("Times", "How often the second action came straight after the first.", apa.count)
PROBABILITY = Statistic("Probability", "The part of the first action’s successors that are the second.", apa.bounded)
INTERVAL = Statistic("95% CI", "The probabilities that fit the data, from resampling students.", apa.bounded)
IN_STRENGTH = Statistic(
    "In-strength",
    "The sum of the probabilities with which other actions lead to this one.",
    lambda value: f"{value:.3f}",
)
BETWEENNESS = Statistic(
    "Betweenness",
    "How many shortest paths between two other actions pass through it. An arrow’s length is 1 over its probability.",
    apa.fixed,
)
GAP = Statistic("Difference", "The first group’s probability less the second’s.", apa.bounded)


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    among: Selection  # its sequences
    counts: np.ndarray  # (from, to)


@dataclass(frozen=True, eq=False)
class NetworkAnswer(Answer):
    transitions: Transitions
    networks: tuple[Network, ...]
    of: str = ""  # what divides them, such as "tactic"

    @property
    def summary(self) -> str:
        counts = sum(each.counts for each in self.networks) * (1 - np.eye(len(self.transitions.names)))
        if not counts.any():
            return "No sequence goes from one kind of action to another."
        source, target = np.unravel_index(counts.argmax(), counts.shape)
        names = each_quoted(self.transitions.names[node] for node in (source, target))
        return f"The commonest change is from {names[0]} to {names[1]}: {apa.counted(int(counts.max()), 'time')}."

    @cached_property
    def table(self) -> ResultTable:
        """A row per edge. It takes a bootstrap, so work it out off the window's thread."""
        tactics = self.tactics
        names = self.transitions.names
        counts = np.array([each.counts for each in self.networks])
        ends = np.full((len(counts), 2, *counts.shape[1:]), np.nan)
        in_draw_order = tactics.log.in_draw_order(tactics.log.active)
        for place, each in enumerate(self.networks):
            by_student = self.transitions.by_student(
                tactics.sequences, each.among.pick(tactics.sequences, tactics.partition)
            )
            if by_student.any(axis=(1, 2)).sum() >= FEWEST_SHOWN:
                # The same draws for each network, so that the order of the groups changes nothing.
                rng = np.random.default_rng([tactics.search.settings.search.seed, 30])
                ends[place] = bootstrap_intervals(by_student[in_draw_order], rng)
        network, source, target = np.nonzero(counts)
        columns = [
            (NETWORK, [self.networks[each].name for each in network] if self.of else None),
            (ACTION.called("From"), [names[each] for each in source]),
            (ACTION.called("To"), [names[each] for each in target]),
            (TIMES, counts[network, source, target]),
            (PROBABILITY, probabilities(counts)[network, source, target]),
            (INTERVAL, list(map(tuple, ends[network, :, source, target].tolist()))),
        ]
        return result_table(
            "Transitions", columns, behind=lambda row: self.selection(network[row], source[row], target[row])
        )

    @cached_property
    def centralities(self) -> ResultTable:
        names, graphs = self.transitions.names, [np.nan_to_num(probabilities(each.counts)) for each in self.networks]
        graphs = [graph * (1 - np.eye(len(names))) for graph in graphs]
        columns = [
            (NETWORK, [each.name for each in self.networks for _ in names] if self.of else None),
            (ACTION, names * len(graphs)),
            (IN_STRENGTH, np.concatenate([graph.sum(axis=0) for graph in graphs])),
            (BETWEENNESS, np.concatenate([_betweenness(graph) for graph in graphs])),
        ]
        note = "Both leave out an action’s repeats. For betweenness, an arrow’s length is 1 over its probability."
        return result_table("The place of each action", columns, note)

    @property
    def tables(self) -> tuple[ResultTable, ...]:
        return self.centralities, self.table

    @property
    def reported(self) -> tuple[ResultTable, ...]:
        return () if self.of else (self.centralities,)

    def selection(self, network: int, source: int, target: int) -> Selection:
        return along(self.transitions, self.networks[network].among, source, target)


@dataclass(frozen=True, eq=False)
class DifferenceAnswer(Answer):
    transitions: Transitions
    factor: Factor
    groups: tuple[str, ...]  # all that are large enough to show
    networks: tuple[Network, Network]
    gaps: np.ndarray  # (from, to): the first's probability less the second's
    p: np.ndarray  # allowing for every edge; NaN for a rare one

    @property
    def differs(self) -> np.ndarray:
        """(from, to): whether the groups surely differ in this transition."""
        return self.p <= ALPHA

    @property
    def summary(self) -> str:
        first, second = (each.name for each in self.networks)
        sure = np.where(self.differs, np.abs(self.gaps), 0)
        if self.factor.is_of_strategies:
            return "Strategies were made from these same actions, so their networks differ by construction."
        if not sure.any():
            return f"No transition surely differs between {first} and {second}."
        source, target = np.unravel_index(sure.argmax(), sure.shape)
        before = "itself" if source == target else apa.quoted(self.transitions.names[source])
        after, more = apa.quoted(self.transitions.names[target]), first if self.gaps[source, target] > 0 else second
        return (
            f"The groups {first} and {second} differ in {apa.counted(int((sure > 0).sum()), 'transition')}. "
            f"Most of all, {after} follows {before} more often for {more}."
        )

    @property
    def table(self) -> ResultTable:
        names, tested = self.transitions.names, np.argwhere(np.isfinite(self.p))
        source, target = tested[np.lexsort((-np.abs(self.gaps[tuple(tested.T)]), self.p[tuple(tested.T)]))].T
        columns = [
            (ACTION.called("From"), [names[each] for each in source]),
            (ACTION.called("To"), [names[each] for each in target]),
            *((PROBABILITY.called(each.name), probabilities(each.counts)[source, target]) for each in self.networks),
            (GAP, self.gaps[source, target]),
            (glossary.FAMILY_P, self.p[source, target]),
        ]
        note = (
            f"Students were permuted {PERMUTATIONS} times, with their classes respected, and p allows for every "
            f"transition (Westfall–Young). Those that occur under {FEWEST_TESTED} times are not tested."
        )
        title = f"Transitions by {self.factor.name}"
        return result_table(title, columns, note, behind=lambda row: self.selection(source[row], target[row]))

    def selection(self, source: int, target: int) -> Selection:
        """In the group that makes this move more."""
        return along(self.transitions, self.networks[int(self.gaps[source, target] < 0)].among, source, target)


def networks_of(tactics: Tactics, by: Factor | str = "", paced: bool = False) -> NetworkAnswer:
    """Of the whole log, of each "tactic", or of each group of a factor. Raises InputError."""
    parts = {WHOLE_LOG: Selection()}
    if isinstance(by, Factor):
        parts = _groups(tactics, by)
    elif by:
        parts = {way.label: way.among(Selection()) for way in tactics.ways}
    transitions = _transitions(tactics, paced)
    return NetworkAnswer(
        tactics, transitions, _networks(tactics, transitions, parts), by.name if isinstance(by, Factor) else by
    )


def difference_of(tactics: Tactics, factor: Factor, paced: bool = False) -> DifferenceAnswer:
    """Return how the group that the user chose, or else the last, differs from the reference. Raises InputError."""
    students, transitions = students_by_group(tactics, factor), _transitions(tactics, paced)
    if len(students) < 2:
        raise InputError(f"“{factor.name}” gives a single group of {FEWEST_SHOWN} students or more.")
    reference, *others = sorted(students, key=lambda name: name != factor.groups.names[factor.reference])
    chosen = [
        factor.groups.names[at] for at, each in enumerate(factor.identities) if tactics.questions.compared in each
    ]
    names = next((name for name in chosen if name in others), others[-1]), reference
    first, second = _networks(tactics, transitions, {name: _groups(tactics, factor)[name] for name in names})
    both, classes = np.concatenate([students[name] for name in names]), tactics.dataset.class_codes
    both = both[np.argsort(draw_places(tactics.log.ranks, (), (classes, factor.groups.codes))[both])]
    counts = transitions.by_student(tactics.sequences, np.ones(len(tactics.sequences), bool))[both]
    rng = np.random.default_rng([tactics.search.settings.search.seed, 31])
    gaps, p = difference_test(counts, np.isin(both, students[names[0]]), classes[both], rng)
    return DifferenceAnswer(tactics, transitions, factor, tuple(students), (first, second), gaps, p)


def along(transitions: Transitions, among: Selection, source: int, target: int) -> Selection:
    """Those of the sequences that hold this transition."""
    patterns = transitions.patterns_with(source, target)
    move = f"{transitions.names[source]} → {transitions.names[target]}"
    patterns = patterns if among.patterns is None else np.intersect1d(patterns, among.patterns)
    return replace(among, patterns=patterns, label=f"{move}, {among.label}" if among.label else move)


def _transitions(tactics: Tactics, paced: bool) -> Transitions:
    transitions = transitions_of(tactics.sequences, paced)
    if not transitions.of_pattern.nnz:
        raise InputError("Every sequence is a single action, so none follows another. Choose a coarser level.")
    return transitions


def _groups(tactics: Tactics, factor: Factor) -> dict[str, Selection]:
    groups = students_by_group(tactics, factor)
    return {name: Selection(students=tuple(students.tolist()), label=name) for name, students in groups.items()}


def _networks(tactics: Tactics, transitions: Transitions, parts: Mapping[str, Selection]) -> tuple[Network, ...]:
    sequences, partition = tactics.sequences, tactics.partition
    return tuple(
        Network(name, among, transitions.among(sequences, among.pick(sequences, partition)))
        for name, among in parts.items()
    )


def _betweenness(graph: np.ndarray) -> list[float]:
    import networkx as nx

    lengths = nx.from_numpy_array(
        np.divide(1, graph, out=np.zeros_like(graph), where=graph > 0), create_using=nx.DiGraph
    )
    return list(nx.betweenness_centrality(lengths, normalized=False, weight="weight").values())
