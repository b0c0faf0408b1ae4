"""Plain names for the keys of a scenario, and for the words that they may hold."""

import re
from collections.abc import Sequence
from functools import cache

from crowdsim import Nouns, schema

# A key that is missing here goes by its own name. `block.key` comes before `key`.
_LABELS = {
    "tasks": "{Tasks}",
    "domain": "Kind of work",
    "starts": "The simulation starts on",
    "duration": "Time to simulate",
    "warmup": "Warm-up",
    "replications": "Runs",
    "predictors": "Groups of people",
    "machine": "A machine that scores each {task}",
    "prices": "Prices of harm",
    "unsure": "Guesses",
    "count": "Number of {tasks}",
    "every": "Time between rounds",
    "tasks.arrivals": "{Tasks} that keep arriving",
    "classes.arrivals": "Arrivals",
    "shifts.per_hour": "This shift's own pay an hour",
    "predictors.arrivals": "People who drop in",
    "arrivals.per_hour": "Arrivals an hour",
    "arrivals.per_day": "Arrivals a day",
    "by_hour": "How busy each hour is",
    "by_day": "How busy each weekday is",
    "by_week": "How busy each hour of each weekday is",
    "file": "File of arrivals",
    "day_to_day": "Swing from day to day",
    "growth": "Growth in a year",
    "sites.every": "Its own time between checks",
    "trouble.per_day": "Times a day, at a site of weight 1",
    "found": "Trouble found in time",
    "prevalence": "Share truly positive",
    "correlation": "Mistakes that go together",
    "decide_by": "Deadline for a decision",
    "backlog": "Waiting at the start",
    "classes": "Classes of {task}",
    "service": "Time for one {label}",
    "other_work": "Other duties after each",
    "capacity": "Most {labels} in a shift or visit",
    "predictors.staff": "People always present",
    "shifts.staff": "Posts",
    "gold": "Entry test",
    "trials": "Questions",
    "pool": "People in the pool",
    "predictors.cost": "Pay",
    "per_hour": "Pay an hour",
    "per_label": "Pay for one {label}",
    "extra": "Hours at a higher rate",
    "from_label": "First {label} they may give",
    "to_label": "Last {label} they may give",
    "takes": "Classes that they take",
    "contract": "Contract and leave",
    "contract.hours": "Hours a week",
    "contract.rest": "Rest between shifts",
    "days_running": "Most working days in a row",
    "nights_running": "Most nights in a row",
    "weekends": "Most weekends worked",
    "absence": "Unplanned absence",
    "backlog_cleared": "Backlog cleared within",
    "at_least": "Fewest posts at any hour",
    "shift_choices": "Shifts for a plan to choose from",
    "dispatch": "Rule",
    "policies": "Policies to compare",
    "labels_per_task": "Fixed quota of {labels}",
    "confidence": "Stop when this sure",
    "min_labels": "Fewest {labels}",
    "max_labels": "Most {labels}",
    "agree": "Stop when this many agree",
    "positive_above": "Call positive above",
    "steps.labels": "{Labels}",
    "by": "Done by",
    "auc": "Area under the curve",
    "error": "Wrong decisions, at most",
    "missed": "Missed positives, at most",
    "false_alarms": "False alarms, at most",
    "prices.missed": "One missed positive",
    "prices.false_alarms": "One false alarm",
    "prices.late": "One late {task}",
    "utilisation": "Paid time in use, at most",
    "makespan": "All finished within",
    "targets.cost": "Cost, at most",
    "abandoned": "Abandoned, at most",
    "on_time": "Decided on time",
    "started_on_time": "Started on time",
    "each": "Must hold in each",
    "counting": "Only some hours count",
    "holds_in": "Share of futures that must hold",
    "mean": "Average",
    "sd": "Spread (sd)",
}
_CHOICES = {
    "uni": "Fixed quota",
    "us": "Most uncertain first",
    "ig": "Most informative first",
    "oldest": "Oldest first",
    "fixed": "Always the same",
    "uniform": "Anywhere in a range",
    "triangular": "Least, likeliest and most",
    "beta": "Like a score of right and wrong",
    "exponential": "Often short, at times long",
    "lognormal": "Around an average (lognormal)",
    "gamma": "Around an average (gamma)",
    "geometric": "Often few, at times many",
    "empirical": "One of my own observations",
    "mixture": "A mixture",
}
_KEY = re.compile(r"`(?:[a-z_]+\.)*([a-z_]+)`")


def label_of(key: str, block: str, nouns: Nouns) -> str:
    """Name a key that stands in this block, such as `staff` in `shifts`."""
    known = _LABELS.get(f"{block}.{key}") or _LABELS.get(key)
    return nouns.fill(known) if known else key.replace("_", " ").capitalize()


def choice_name(value: str) -> str:
    return _CHOICES.get(value) or value.replace("_", " ").capitalize()


def in_domain(help_text: str, nouns: Nouns) -> str:
    """Put a line of the schema's help into the domain's nouns."""
    phrases = re.sub(r"\b([Aa]) (task|label)\b", r"{\1_\2}", help_text.replace("{", "{{").replace("}", "}}"))
    return nouns.fill(re.sub(r"(?<![`_])\b([Tt]asks?|[Ll]abels?)\b", r"{\1}", phrases))


def with_labels(sentence: str, nouns: Nouns, path: Sequence[str | int] = ()) -> str:
    """Call each key in a sentence what the forms call it. `path` is that of the field that the sentence is about."""

    def label(found: re.Match[str]) -> str:
        key = found[1]
        block = next((str(one) for one in reversed(path) if f"{one}.{key}" in _LABELS), "")
        return f"“{label_of(key, block, nouns)}”" if key in _scenario_keys() else found[0]

    return _KEY.sub(label, sentence)


@cache
def _scenario_keys() -> set[str]:
    described = schema()
    return {key for block in (described, *described["$defs"].values()) for key in block.get("properties", ())}
