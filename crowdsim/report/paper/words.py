"""What the paper claims of each figure, beside what was measured, for the page and for the terminal."""

from functools import partial
from math import ceil, exp

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import estimate, interval, listed, number, share, stated_share
from crowdsim.studies.paper.ratios import RATIO_LABELS
from crowdsim.studies.paper.setups import (
    FEW_TASKS,
    MANY_TASKS,
    NEW_PEOPLE,
    TRIALS,
    USUAL_LABELS,
    crowd_curves,
    exact_error,
)
from crowdsim.studies.paper.study import FigurePoint, PaperStudy


def headline(study: PaperStudy) -> str:
    uni, us = (study.point(figure, policy, USUAL_LABELS).error for figure, policy in (("1a", "uni"), ("1b", "us")))
    return (
        f"With the paper's workers and {USUAL_LABELS} labels per task, a fixed quota (UNI) decides {share(uni.mean)} "
        f"of tasks wrongly in our simulation, and most uncertain first (US) {share(us.mean)}."
    )


def warnings(study: PaperStudy) -> list[str]:
    return ["This is the quick version: it has fewer runs, and so wider intervals."] if study.quick else []


def claims(study: PaperStudy) -> dict[str, tuple[str, str]]:
    """By figure: the claim in our words, and the measurement."""
    return {
        "1a": ("Theorems 1 and 3 bound the error of UNI more tightly than Equations 5 to 7.", _tighter_bounds()),
        "1b": ("US and IG do equally well, and the upper bound of Theorem 4 is close.", _adaptive_policies(study)),
        "2a": (
            "US gains an order of magnitude over UNI while each worker labels up to 40% of the tasks.",
            f"At 40% the error is {_gain(study.point('2a', 'us', 40))} lower than under UNI.",
        ),
        "2b": (
            "Ten tasks are enough for an order of magnitude, and by 50 the error has converged.",
            f"With 10 tasks the error is {_gain(study.point('2b', 'us', 10))} lower than under UNI. With 50 it is "
            f"{_over(study.point('2b', 'us', 50))} its limit.",
        ),
        "3": (
            "US lowers the error about three times as fast as UNI, and less for equal workers near 50%.",
            f"At {RATIO_LABELS} labels per task the ratio is {_ratios(study, '3a', 0.55, 0.8)} for equal workers, and "
            f"{_ratios(study, '3b', 0.5, 0.8)} for varied ones. With endless labels it is {_limits(study, '3')}.",
        ),
        "4": ("With estimated accuracies, the curves approach Figure 1 as the test grows.", _gold_tests(study)),
        "5": (
            "For equal workers the ratio is much the same when accuracies are estimated, whatever the test's length.",
            _by_test(study, "5", 0.6, 0.8),
        ),
        "6": ("The same holds for varied workers.", _by_test(study, "6", 0.5, 0.8)),
    }


def open_questions(study: PaperStudy) -> dict[str, tuple[str, str]]:
    """By chart: the question, and the measurement. Each figure is the error of US over its exact limit."""
    visits, working = study.series("collisions", NEW_PEOPLE), study.figures["at_once"]
    pool = study.point("collisions", "pool of 50", 1)
    arrivals = [point for point in study.figures["arrivals"] if point.x in (None, 6)]
    return {
        "collisions": (
            "What do collisions cost?",
            f"With a new person for each visit, the error is {_over(visits[0])} the limit at one label a visit, "
            f"{_over(visits[2])} at {visits[2].x}, and {_over(visits[-1])} at {visits[-1].x}. With a pool of 50 it is "
            f"{_over(pool)} at one label a visit.",
        ),
        "at_once": (
            "Does it matter how many work at once?",
            f"On {FEW_TASKS} tasks, the error is {_over(working[0])} the limit with one person at work on average, and "
            f"{_over(working[-1])} with {working[-1].x}.",
        ),
        "arrivals": (
            "What if tasks arrive over time?",
            f"In a batch the error is {_over(arrivals[0])} the limit. With 6 hours to decide, it is "
            f"{listed(f'{_over(point)} for the {point.series}' for point in arrivals[1:])}.",
        ),
    }


def errata_table(study: PaperStudy) -> Table:
    e1, e2, e3, e4, e5, e6 = study.errata.values()
    rows = [
        [
            "An error: Theorem 4 fails for some populations",
            f"If a quarter of the workers are 99.9% accurate and the rest guess, 2 labels per task leave an error of "
            f"{share(e1['exact'])}, above the bound of {share(e1['published'])}. For the paper's own workers the error "
            f"never passes {ceil(100 * e1['closest_for_beta']) / 100:.2f} of the bound, up to 100 labels per task.",
        ],
        [
            "An error in a proof: Theorems 3 and 10 still hold",
            f"For two equal weights, the tail that Equation 23 puts at {number(e2['claimed_tail'])} is "
            f"{number(e2['tail'], 2)}. Another proof raises the factor of 0.36 to {number(e2['best_factor'], 2)}.",
        ],
        [
            "A refinement: Theorem 5 can be tightened",
            f"At {USUAL_LABELS} labels per task it gives {share(e3['published'])}. A limit for any policy gives "
            f"{share(e3['any_policy'])}, and the exact error is {share(e3['exact'])}.",
        ],
        [
            "Beyond its claims: the ratio of the rates is not always near 3",
            f"With endless labels it is {number(e4['near_half'])} for equal workers near 50%, {number(e4['at_99'])} at "
            f"99%, and {number(e4['rare_experts'])} for guessers with one expert in ten.",
        ],
        [
            "Beyond its claims: Theorem 11 needs a matched prior",
            f"With workers of 70%, ten gold trials and a flat prior, the error at 20 labels per task is "
            f"{share(e5['exact'])}. The formula gives {share(e5['published'])}, and the corrected bound "
            f"{share(e5['corrected_upper'])}.",
        ],
        [
            "Beyond its claims: IG equals US only for symmetric workers",
            f"A worker of 99% sensitivity and 60% specificity tells most about a task at log-odds "
            f"{number(e6['peak_log_odds'])}, where US would choose one at 0.",
        ],
    ]
    return Table("", ["Finding", "Example"], rows, words=2)


def _tighter_bounds() -> str:
    drawn = crowd_curves(None)
    logs = drawn.bounds
    earlier_upper = np.minimum(logs["eq5_upper"], logs["eq6_upper"])
    tighter = (logs["thm1_upper"] < earlier_upper) & (logs["thm3_lower"] > logs["eq7_lower"])
    low, high, earlier_low, earlier_high = (
        share(exp(values[drawn.index(USUAL_LABELS)]))
        for values in (logs["thm3_lower"], logs["thm1_upper"], logs["eq7_lower"], earlier_upper)
    )
    return (
        f"They are tighter at {'every' if tighter.all() else 'not every'} point drawn. At {USUAL_LABELS} labels per "
        f"task they put the error of {share(exact_error('uni', USUAL_LABELS))} between {low} and {high}, and the "
        f"earlier bounds between {earlier_low} and {earlier_high}."
    )


def _adaptive_policies(study: PaperStudy) -> str:
    us, ig = (study.point("1b", policy, USUAL_LABELS) for policy in ("us", "ig"))
    drawn = crowd_curves(None)
    bound = exp(drawn.bounds["us_upper_paper"][drawn.index(USUAL_LABELS)])
    return (
        f"At {USUAL_LABELS} labels on each of {MANY_TASKS:,} tasks, US has an error of {estimate(us.error, share)} and "
        f"IG {estimate(ig.error, share)}. The exact limit is {share(us.exact)} and the bound {share(bound)}, which "
        f"fails for some other populations."
    )


def _gold_tests(study: PaperStudy) -> str:
    def errors(policy: str, known: str) -> str:
        return listed(share(study.point(figure, policy, USUAL_LABELS).error.mean) for figure in ("4a", "4b", known))

    return (
        f"At {USUAL_LABELS} labels per task, with {TRIALS['4a']} trials, {TRIALS['4b']} trials and known accuracies, "
        f"UNI has errors of {errors('uni', '1a')}, and US of {errors('us', '1b')}."
    )


def _gain(point: FigurePoint) -> str:
    uniform, error = exact_error("uni", USUAL_LABELS), point.error
    low, high = (uniform / end if end else None for end in (error.high, error.low))
    return _times(Estimate(uniform / error.mean, low, high))


def _over(point: FigurePoint) -> str:
    return _times(point.over_exact)


def _times(factor: Estimate) -> str:
    unit = partial(number, digits=3 if factor.mean < 2 else 2)
    return f"{unit(factor.mean)}× ({interval(factor, unit) or 'too few runs for an interval'})"


def _ratios(study: PaperStudy, panel: str, *accuracies: float) -> str:
    return listed(f"{number(study.ratio(panel, mean).ratio)} at {stated_share(mean)}" for mean in accuracies)


def _limits(study: PaperStudy, figure: str) -> str:
    limits = [ratio.limit for panel in "ab" for ratio in study.ratios[figure + panel] if ratio.limit]
    return f"between {number(min(limits))} and {number(max(limits))}"


def _by_test(study: PaperStudy, figure: str, *accuracies: float) -> str:
    short, long = (_ratios(study, figure + panel, *accuracies) for panel in "ab")
    return f"The ratio is {short} after 10 trials; after 100, {long}."
