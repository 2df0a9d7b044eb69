"""What the Methods paragraph says of each further question that a report answers."""

METHODS_OF = {
    "Own tactics": (
        "Tactics that we defined ourselves faced the same tests one at a time, with a Bonferroni correction for all "
        "that we had defined."
    ),
    "Groups": (
        "Groups were compared on the whole mix of tactics by Pillai’s trace (within students, Hotelling’s T²; with "
        "one sequence per student and no classes, χ²), whose p-value was raised to that of a robust score test where "
        "that was larger. Each tactic and pair was compared by Welch’s or the paired t test, on class means where "
        "groups were whole classes, or by a regression within classes, with Hedges’ g and the Holm–Šidák correction "
        "(Holm, 1979)."
    ),
    "Skills": (
        "Among steps that were not right at once, being right at once at the student’s next step on that skill was "
        "regressed on each tactic (a linear probability model with fixed effects for student, skill and opportunity, "
        "and jackknife errors clustered by student; Holm, 1979). The same was done for the previous step, and an "
        "effect was claimed only if that one showed none and was clearly smaller. Shares per skill and problem were "
        "shrunk by empirical Bayes."
    ),
    "Time": (
        "Trends were slopes of tactic use on time, with fixed effects for student and any problems, and errors "
        "clustered by student. Successions of tactics were tested against each student’s own mix by a t test over "
        "students. Both were corrected by the Holm–Šidák method (Holm, 1979)."
    ),
    "Strategies": (
        "Strategies were sought without the outcome, by Gaussian mixtures with one covariance on six principal "
        "components of each student’s square-rooted shares per tactic and quarter and their amount of work. The most "
        "(up to six) that were separated by valleys and replicated between halves of the students were recommended; "
        "any other number was found by k-means."
    ),
    "Strategies compared": "They were compared by analysis of variance and Welch’s t tests.",
    "Networks": (
        "Transition networks gave the probability of each next action within a sequence, with intervals from 499 "
        "bootstrap samples of students."
    ),
    "Networks compared": (
        "Two groups’ networks were compared by 999 permutations of students, using the largest studentised difference "
        "(Westfall & Young, 1993)."
    ),
}
