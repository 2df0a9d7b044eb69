"""Each statistic's label, its meaning in one sentence, and how it is written."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from core import apa


@dataclass(frozen=True)
class Statistic:
    label: str
    meaning: str
    write: Callable[[Any], str] = str

    @property
    def numeric(self) -> bool:
        return self.write is not str

    def text(self, value: Any) -> str:
        """A value as it is shown. None and NaN are missing; a pair is an interval."""
        if isinstance(value, tuple):
            ends = [self.text(end) for end in value]
            return apa.MISSING if apa.MISSING in ends else f"[{', '.join(ends)}]"
        if value is None or (self.numeric and not math.isfinite(value)):
            return apa.MISSING
        return self.write(value)

    def phrase(self, value: Any) -> str:
        return apa.equation(self.label, self.text(value))

    def called(self, label: str) -> "Statistic":
        return replace(self, label=label)


# Collections
RANK = Statistic("Rank", "The collection's place in the ranking that the search used; 1 is the best.", apa.count)
HMMS = Statistic("Tactics", "How many tactics the collection has, each a hidden Markov model (HMM).", apa.count)
STATES = Statistic("States", "The most stages that any one tactic of the collection can pass through.", apa.count)
BIC = Statistic(
    "BIC", "How badly the tactics describe the sequences, with a penalty for complexity; lower is better.", apa.count
)
EXTENDED_BIC = Statistic(
    "Extended BIC",
    "How badly the tactics account for the outcome, with a penalty for the width of the search; lower is better.",
    apa.fixed,
)
ADJUSTED_R2 = Statistic(
    "Adjusted R²",
    "The part of the differences in outcome that the tactics account for among these same students, which flatters "
    "a collection that was picked from many.",
    apa.bounded,
)
TEST_R = Statistic(
    "Test r",
    "How closely the outcome predicted from the last 20% of each student's work follows the actual one (1 is "
    "perfectly), in the same students and so not a test on new ones.",
    apa.bounded,
)
BEST_TEST_R = Statistic(
    "Best test r",
    "The highest test r of any collection, which is only an upper bound because it was picked after seeing the test.",
    apa.bounded,
)

# Regression
TERM = Statistic("Predictor", "What the regression uses to predict the outcome.")
COEFFICIENT = Statistic(
    "B", "The difference in outcome that goes with one unit more of the predictor, the others held equal.", apa.number
)
STANDARD_ERROR = Statistic("SE", "The standard error: how much B would vary from one class to another.", apa.number)
T = Statistic("t", "B divided by its standard error; the further from 0, the clearer the link.", apa.fixed)
TERM_P = Statistic(
    "p",
    "How often chance alone would give a B this far from 0, which is too optimistic if the search chose the predictor.",
    apa.p_value,
)
ODDS_RATIO = Statistic(
    "Odds ratio", "How many times as high the odds of the higher outcome are; 1 is no difference.", apa.number
)
TERM_INTERVAL = Statistic(
    "95% CI", "The values of B that fit the data, too narrow a range if the search chose the predictor.", apa.number
)

# Evidence
P = Statistic(
    "p",
    "How often scrambled scores give a link as strong as the real one; at .05 or below, chance is a poor explanation.",
    apa.p_value,
)
SWEEP_P = Statistic(
    "p", "How often scrambled scores give a link this strong at any one of the settings that were tried.", apa.p_value
)
LINK_STRENGTH = Statistic(
    "Strength of link",
    "How much of the differences in outcome follows the shares of tactics that were found without the scores.",
    apa.number,
)
WORK_R = Statistic("r", "How closely the outcome follows the amount of work done, from -1 to 1.", apa.bounded)
NEW_STUDENT_R2 = Statistic(
    "New-student R²",
    "How much better than a guess without the log the tactics and the amount of work predict students whose scores "
    "were hidden: 1 is perfect, 0 no better, and below 0 worse.",
    apa.bounded,
)
COUNTING_R2 = Statistic(
    "Counting R²",
    "How well new students are predicted by the amount of work and counts of each kind of action, with no tactics.",
    apa.bounded,
)
WORK_R2 = Statistic("Work R²", "How well new students are predicted by the amount of work alone.", apa.bounded)
COMBINED_R2 = Statistic(
    "Combined R²", "How well new students are predicted by work, counts and tactics together.", apa.bounded
)
BEST_R2 = Statistic(
    "Best R²", "How well new students are predicted by work, counts, tactics and pairs of actions.", apa.bounded
)
R2_DIFFERENCE = Statistic(
    "95% CI of what tactics add",
    "How much the tactics may really add to counting; if the range includes 0, they may add nothing.",
    apa.bounded,
)
AUC = Statistic(
    "AUC",
    "How often a student with the higher of the two outcomes gets the higher prediction; .50 is guessing.",
    apa.bounded,
)
GAIN_P = Statistic("Gain p", "The chance check with post-test minus pre-test as the outcome.", apa.p_value)
POST_P = Statistic(
    "Post-test p", "The chance check on the post-test, among students with the same pre-test.", apa.p_value
)
STANDING_P = Statistic(
    "Standing p", "The chance check on how far each student rose or fell against the others.", apa.p_value
)
RIVAL_P = Statistic("p", "The chance check once this other explanation is allowed for.", apa.p_value)
AGREEMENT = Statistic(
    "Replication",
    "How far a tactic holds the same sequences in two separate searches, from 0 (none) to 1 (all).",
    apa.bounded,
)
REPLICATION = Statistic(
    "Replication",
    "How alike two halves of the students, searched apart, sort the sequences, as an adjusted Rand index: from 0 (as "
    "if by chance) to 1 (identically).",
    apa.bounded,
)
FOUND_AGAIN = Statistic("Found again", "How many of the tactics both halves of the students show.", apa.count)
FIT_GAIN = Statistic(
    "Fit", "How much better the tactics describe a sequence than a single one does, on a log scale.", apa.number
)
RAND_INDEX = Statistic(
    "Adjusted Rand index",
    "How alike two searches sort the sequences into tactics, from 0 (as if by chance) to 1 (identically).",
    apa.bounded,
)
LEVEL = Statistic("Level", "How much of a student's work makes one sequence.")
TAU = Statistic("τ", "The number of seconds that separates a short action from a long one.")
RECURRENCE = Statistic(
    "Recurrence",
    "How far a tactic covers the same actions as its match at this setting, from 0 (none) to 1 (all).",
    apa.bounded,
)
RECURRING = Statistic("Recur", "How many of the main analysis's tactics are found again at this setting.", apa.count)
LINK = Statistic(
    "Link",
    "The difference in outcome that goes with 10 percentage points more of this tactic in place of the others.",
    apa.number,
)
CORRELATION = Statistic(
    "r", "How closely the outcome follows the tactic's share, from -1 to 1, with nothing held equal.", apa.bounded
)
STANDARD_LINK = Statistic(
    "Link (β)",
    "How many standard deviations higher the outcome is with one more of this tactic's share, in place of the others.",
    apa.fixed,
)
LINK_INTERVAL = Statistic("95% CI", "The links that fit the data, allowing for the number of tactics.", apa.number)
LINK_P = Statistic(
    "p",
    "How often chance alone would give a link this strong, allowing for the number of tactics and for the verdict.",
    apa.p_value,
)

# Another class
APPLIED_R2 = Statistic(
    "R²",
    "How well the saved study predicts this class's outcomes: 1 is perfect, and below 0 is worse than an average.",
    apa.bounded,
)
APPLIED_R = Statistic(
    "r", "How closely the actual outcomes follow the predicted ones, whatever their scale; 1 is perfectly.", apa.bounded
)

# Students and groups
TACTIC = Statistic("Tactic", "A recurring way of working: a family of similar sequences of actions.")
STUDENT = Statistic("Student", "The student's id in the log.")
CLASS = Statistic("Class", "The class the student was taught in.")
GROUP = Statistic("Group", "The student's value in the group column.")
SEQUENCES = Statistic("Sequences", "How many sequences of actions there are.", apa.count)
OUTCOME = Statistic("Outcome", "The score that the tactics are compared with.", apa.number)
PREDICTED = Statistic(
    "Predicted", "The outcome to expect from the student's work or, of two, the probability of the higher.", apa.number
)
MEAN = Statistic("M", "The mean.", apa.number)
SD = Statistic("SD", "The standard deviation: how far students typically lie from the mean.", apa.number)
SHARE = Statistic("Share", "The part of all sequences that the tactic holds.", apa.share)
STUDENT_SHARE = Statistic("Share", "The part of a student's sequences that the tactic holds.", apa.share)
MEAN_SHARE = Statistic("Mean share", "The tactic's share of a student's work, averaged over students.", apa.share)
HEDGES_G = Statistic(
    "Hedges’ g",
    "The difference measured against how much students vary: about 0.2 is small, 0.5 medium and 0.8 large.",
    apa.fixed,
)
G_INTERVAL = Statistic("95% CI", "The values of g that fit the data, taking this comparison alone.", apa.fixed)
CORRECTED_P = Statistic(
    "Corrected p",
    "How often chance alone would give a difference this large, allowing for every comparison in the table.",
    apa.p_value,
)
GROUP_P = Statistic("p", "How often chance alone would make the groups differ this much.", apa.p_value)
PAIR = Statistic("Groups", "The two groups that are compared: the first less the second.")
GROUP_T = Statistic("t", "The difference divided by its standard error; the further from 0, the clearer.", apa.fixed)
F = Statistic("F", "How much more the groups differ than chance would make them; about 1 is no more.", apa.fixed)
DEGREES = Statistic("df", "The degrees of freedom of the test.", apa.count)
ETA_SQUARED = Statistic("η²", "The part of the differences between students that goes with the groups.", apa.bounded)
STUDENTS = Statistic("Students", "How many students there are.", apa.count)

# Skills and time
POINTS_INTERVAL = Statistic("95% CI", "The values that fit the data, taking this tactic alone.", apa.points)
FAMILY_P = Statistic("p", "How often chance alone would give as much, allowing for the whole table.", apa.p_value)
RIGHT_AT_ONCE = Statistic("Right at once", "The part of the steps that began with a right answer.", apa.share)
STEPS = Statistic("Steps", "How many steps there are.", apa.count)
OPPORTUNITIES = Statistic("Opportunities", "How many steps there are, counting each once per skill.", apa.count)
SEVERAL_SKILLS = "A step with several skills is an opportunity at each, and the percentages are of opportunities."
GUESSED_RIGHT = "The log does not say what was right, so a step of one attempt counts as that."
