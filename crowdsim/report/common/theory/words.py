"""The theory in plain words, for its pages and for the terminal."""

from collections.abc import Mapping, Sequence
from math import exp, floor, log

from crowdsim.report.common.names import Nouns, policy_name, policy_title
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import UNDEFINED, listed, number, power_of_ten, share, stated, stated_share
from crowdsim.studies.bounds import TheoryStudy
from crowdsim.theory.bounds import BOUNDS, bound_name
from crowdsim.theory.curves import Curves
from crowdsim.theory.departures import Departure
from crowdsim.theory.sizing import MOST_LABELS, LabelsNeeded

_DEPARTURES = {
    Departure.TWO_RATES: "{Predictors} have a sensitivity and a specificity. In the twin each has the mean of the two.",
    Departure.PREVALENCE: "Positive and negative {tasks} are not equally common. In the twin they are.",
    Departure.THRESHOLD: "The decision leans to one side (positive_above). In the twin it goes to the likelier answer.",
    Departure.CORRELATION: "Errors go together, because some {tasks} are hard for everyone. In the twin they do not.",
    Departure.COLLISIONS: "The same people give many {labels}, and none may see {a_task} twice. In the twin each "
    "{label} comes from a new person.",
    Departure.CONCURRENCY: "Several {labels} can be under way at once. In the twin each is in before the next starts.",
    Departure.ARRIVALS: "{Tasks} arrive over time. In the twin all are there from the start.",
    Departure.STOPPING_RULE: "A stopping rule closes {tasks}. In the twin only the total of {labels} is limited.",
    Departure.DEADLINES: "A deadline can force a decision. The twin has none.",
    Departure.CLASSES: "Some classes of {task} go first. In the twin all are alike.",
    Departure.ROUTING: "Some people give only certain of {a_task}'s {labels}. In the twin anyone gives any.",
    Departure.SKILLS: "Some people take only certain classes of {task}. In the twin anyone takes any.",
    Departure.ABANDONMENT: "{Tasks} that wait too long leave with no decision. In the twin all are decided.",
}
_IN_BRIEF = {
    Departure.TWO_RATES: "two error rates",
    Departure.PREVALENCE: "an uneven prevalence",
    Departure.THRESHOLD: "a decision that leans to one side",
    Departure.CORRELATION: "errors that go together",
    Departure.COLLISIONS: "people who give many {labels}",
    Departure.CONCURRENCY: "people who work at the same time",
    Departure.ARRIVALS: "{tasks} that arrive over time",
    Departure.STOPPING_RULE: "a stopping rule",
    Departure.DEADLINES: "deadlines",
    Departure.CLASSES: "classes of {task}",
    Departure.ROUTING: "people who give only certain {labels}",
    Departure.SKILLS: "people who take only certain classes",
    Departure.ABANDONMENT: "{tasks} that leave undecided",
}
_CONSTANTS = {
    "c_uni": "The paper's rate under a fixed quota.",
    "c_ada": "The paper's rate under the adaptive policies: how far {a_label} moves the log-odds towards the truth.",
    "mean_abs_step": "How far {a_label} moves the log-odds, either way.",
    "c_info": "The most that {a_label} can tell, whatever the dispatcher believes.",
    "kappa": "At most how far, on average, {a_task} overshoots the confidence that it needs.",
    "theta": "1 when the dispatcher's confidence is warranted; less when it is too sure, more when too unsure.",
    "rate_uni": "In the long run each added {label} per {task} lowers log error by this much under a fixed quota.",
    "rate_us": "The same under most uncertain first.",
}


def log_share(log_value: float | None) -> str:
    """A share given as its natural logarithm, even one too small for a float."""
    if log_value is None:
        return UNDEFINED
    if log_value > 1e-9:
        return "over 100%"
    if log_value > -700:
        return share(exp(log_value))
    exponent = floor(log_value / log(10) + 0.002)  # so that 9.96 is written as the next power's 1.0
    return f"{10 ** (log_value / log(10) - exponent):.1f}×{power_of_ten(exponent + 2)}%"


def labels_needed(labels: float | None) -> str:
    return f"over {MOST_LABELS:,}" if labels is None else number(labels)


def proven_range(needed: LabelsNeeded) -> str:
    """What the bounds alone show."""
    if needed.necessary is None:
        return ""
    enough = "" if needed.sufficient is None else f", {number(needed.sufficient)} sufficient"
    return f"{number(needed.necessary)} necessary{enough}"


def departure_sentences(departures: Sequence[Departure], nouns: Nouns) -> list[str]:
    return [nouns.fill(_DEPARTURES[departure]) for departure in departures]


def constant_meaning(key: str, nouns: Nouns) -> str:
    return nouns.fill(_CONSTANTS[key])


def mix_sentence(curves: Curves, shares: Mapping[str, float], nouns: Nouns) -> str:
    """Who gives the twin's labels."""
    groups = listed(f"{name} {share(part)}" for name, part in shares.items() if part)
    mix = f" Shares of the {nouns.labels}: {groups}." if len(shares) > 1 else ""
    return f"In the twin {nouns.a_label} is right {share(curves.population.true.mean)} of the time.{mix}"


def belief_sentence(curves: Curves) -> str:
    if curves.population.known:
        return "The dispatcher knows each accuracy."
    right = "right" if curves.population.calibrated else "not right"
    return f"The dispatcher estimates or assumes accuracies as the scenario says, and is {right} on average."


def headline(study: TheoryStudy) -> str:
    nouns, labels = study.scenario.nouns, study.scenario.dispatch.labels_per_task
    uni, us = (title[0].lower() + title[1:] for title in map(policy_title, ("uni", "us")))
    if labels is not None and "uni_error" in study.logs:
        committee = ""
        if log_share(own := study.committee.get("uni_error")) not in (UNDEFINED, log_share(study.logs["uni_error"])):
            committee = f" If each of these very people sees every {nouns.task}, it is {log_share(own)}."
        return (
            f"With {per_task(labels, nouns)}, an idealised twin of this service "
            f"decides {log_share(study.logs['uni_error'])} of {nouns.tasks} wrongly under a {uni}, "
            f"and {log_share(study.logs['us_error'])} under {us}.{committee}"
        )
    if not study.sizings:
        return study.reasons["uni_error"]
    sizing = study.target or next(sizing for sizing in study.sizings if sizing.error == 0.01)
    return (
        f"To decide at most {stated_share(sizing.error)} of {nouns.tasks} wrongly, an idealised twin of this service "
        f"needs {labels_needed(sizing.uni.exact)} {nouns.labels} per {nouns.task} under a {uni}, "
        f"and {labels_needed(sizing.us.exact)} on average under {us}."
    )


def caveat(departures: Sequence[Departure], nouns: Nouns) -> str:
    if not departures:
        return nouns.fill(
            "The scenario matches its twin, except that the figures for adaptive policies are for "
            "endlessly many {tasks}: a real batch does a little worse."
        )
    return nouns.fill(
        "The twin's figures are not a forecast or a guarantee, and the service can do much worse, or better. "
        f"Unlike its twin it has {listed(_IN_BRIEF[departure] for departure in departures)}."
    )


def broken_bounds(curves: Curves, nouns: Nouns, violated: Sequence[str] = ()) -> list[str]:
    """A sentence for each published bound that this population's exact error breaks."""
    sentences = []
    for key in ("us_upper_paper", "us_lower_paper"):
        first = curves.first_broken(key)
        if first is None and key not in violated:
            continue
        name = bound_name(key, curves.population).removesuffix(", as published")
        side, instead = ("upper", "corrected bound") if BOUNDS[key].upper else ("lower", "limit for any policy")
        where = "" if first is None else f", first at about {number(first, 2)} {nouns.labels} per {nouns.task}"
        cause = (
            "The published proof overlooks that large steps cross a threshold more often than small ones."
            if curves.population.calibrated
            else "The theorem assumes that believed accuracies are right on average, and here they are not."
        )
        advice = f" Use the {instead}." if "us_upper_corrected" in curves.bounds or side == "lower" else ""
        sentences.append(f"The exact error breaks the published {side} bound of {name}{where}. {cause}{advice}")
    return sentences


def warnings(study: TheoryStudy) -> list[str]:
    nouns = study.scenario.nouns
    if study.curves is None:
        return []  # the headline gives the reason
    found = [study.reasons[key] for key in ("uni_error", "theta") if key in study.reasons]
    if study.constants["c_info"] == 0:
        found.append(nouns.fill("The {labels} are no better than guesses, so no number of them lowers the error."))
    return found + broken_bounds(study.curves, nouns, study.violated)


def bound_rows(study: TheoryStudy, policy: str, logs: Mapping[str, float]) -> list[tuple[str, str, str]]:
    """Name, claim and key of the exact error and of each bound on it, from the highest down."""
    assert study.population
    rows = {f"{policy}_error": ("Exact", "")} | {
        key: (bound_name(key, study.population), "at most " if bound.upper else "at least ")
        for key, bound in BOUNDS.items()
        if bound.policy == policy
    }
    keys = sorted(rows.keys() & logs.keys(), key=lambda key: (-logs[key], key))
    return [(rows[key][0], ("" if logs[key] > 1e-9 else rows[key][1]) + log_share(logs[key]), key) for key in keys]


def bounds_tables(study: TheoryStudy) -> list[Table]:
    nouns = study.scenario.nouns

    def cells(needed: LabelsNeeded) -> list[str]:
        least = number(needed.necessary)
        proven = f"at least {least}" if needed.sufficient is None else f"{least} to {number(needed.sufficient)}"
        return [labels_needed(needed.exact), "" if needed.necessary is None else proven]

    def bounds(caption: str, policy: str, logs: Mapping[str, float], violated: Sequence[str]) -> Table:
        rows = [[name, "broken: " * (key in violated) + claim] for name, claim, key in bound_rows(study, policy, logs)]
        return Table(caption, ["Source", "Wrong decisions"], rows)

    tables = [
        Table(
            nouns.fill("{Labels} per {task} that the twin needs"),
            ["Wrong, at most", policy_name("uni"), "Bounds", policy_name("us"), "Bounds"],
            [[stated_share(sizing.error), *cells(sizing.uni), *cells(sizing.us)] for sizing in study.sizings],
            "The bounds alone prove the first of their numbers necessary, and the second sufficient.",
        ),
        *(bounds(policy_title(policy), policy, study.logs, study.violated) for policy in ("uni", "us")),
        bounds(nouns.fill("This very committee, if each member sees every {task}"), "uni", study.committee, ()),
    ]
    return [table for table in tables if table.rows]


def per_task(labels: float, nouns: Nouns) -> str:
    return f"{stated(labels)} {nouns.label if labels == 1 else nouns.labels} per {nouns.task}"
