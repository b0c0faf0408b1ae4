"""The app's own words: plain names for keys, and the library's sentences without their terminal advice."""

import re

from crowdsim import Nouns

# A key that is missing here goes by its own name. `block.key` comes before `key`.
_LABELS = {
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
    "every": "A new round every",
    "tasks.arrivals": "{Tasks} that keep arriving",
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
_IN_THE_APP = {
    r"try crowdsim plan": "open Find a plan",
    r"use crowdsim run": "open its week",
    r"\b([Aa])dd --replications (\d+)": r"\1sk for \2 runs under Edit, General",
    r",? or pass --no-limits": "",
    r",? (in the files )?or with --set \S+?=\.\.\.": "",
    r",? or start from an example with `crowdsim new`": "",
    r"\b(Add|Pass|Use|add|pass|use|with) --no-guards": r"\1 the box “Protect what the targets do not name” cleared",
}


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


def for_the_app(sentence: str) -> str:
    """Point to the app's screens where a sentence points to a command or an option."""
    for advice, instead in _IN_THE_APP.items():
        sentence = re.sub(advice, instead, sentence)
    return sentence
