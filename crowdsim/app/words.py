"""The app's own words: plain names for keys, and the library's sentences without their terminal advice."""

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
_IN_THE_APP = {
    r'^"" is not': "An empty box is not",
    r"try crowdsim plan": "open “Find a plan”",
    r"let crowdsim plan": "let “Find a plan”",
    r"use crowdsim run": "open its week",
    r"crowdsim run shows": "the week's full report shows",
    r"measure it with crowdsim fit": "measure it by dropping a file of labels on the first screen",
    r"given with --work\b(?!-)": "dropped on the first screen",
    r" \(--replications\)": "",
    r"\b([Aa])dd --replications (\d+)": r"\1sk for \2 runs under Edit, General",
    r",? or pass --no-limits": "",
    r",? (in the files )?or with --set \S+?=\.\.\.": "",
    r",? or start from an example with `crowdsim new`": "",
    r"pass --no-guards": "untick “Protect what the targets do not name”",
    r"pass --lock \S.*?every\b": "tick “Time between checks” and search again",
    r"pass --minimise error": "plan in the terminal, as the manual explains under “Harm and budgets”",
    r"Allow more with --vary": "Give the shifts more posts, and search again",
    r"Allow one with --vary": "Set one under Edit, Rule or steps, and search again",
    r"vary their arrival rate with --vary": "raise their arrival rate under Edit, People",
    r"To search (a threshold or a number of labels), name it with --vary": r"To try \1, change it in a proposal",
    r"--vary or --lock keeps its shifts": "its shifts are ticked to stay as they are",
    r"see --lock and --vary": "untick them below",
    r"Try one with crowdsim check --set, to see why": "Untick some of the settings below, and search again",
    r"Let crowdsim plan choose them and use the scenario that it writes": "Open “Find a plan” to have them chosen",
    r"until crowdsim plan": "until “Find a plan”",
    r"Such options belong to `crowdsim fit .*": "To choose how it is read, drop it on the first screen.",
    r"This key is missing\. Add `\w+`\.": "This must be filled in.",
    r'with --positive "ANSWER" .*': "in the lists below.",
}
# The lists on the screen of a dropped file that stand for options of `fit`.
_LISTS = {
    "task": "What was judged",
    "worker": "Who judged it",
    "label": "Their answer",
    "truth": "The right answer",
    "positive": "Positive",
    "ignore": "Leave out",
    "work-ignore": "Leave out",
    "abandoned": "Gave up waiting",
    "work-column": "How it was read",
    "arrival-time": "When it arrived",
    "arrival-count": "How many",
    "arrival-id": "Its number",
    "dates": "Dates such as 03/04",
    **dict.fromkeys(("sheet", "work-sheet", "arrival-sheet"), "Sheet"),
}
_KEY = re.compile(r"`(?:[a-z_]+\.)*([a-z_]+)`")
_OPTION = re.compile(r'(?:\b([Aa])dd )?(?<![\w-])--([a-z-]+)(?: ("[^"]*"|none\b|\w+-first))?')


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
    return _OPTION.sub(_as_a_list, sentence)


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


def _as_a_list(option: re.Match[str]) -> str:
    """An option that the app lacks is left as it is, for use in the terminal."""
    adds, name, value = option.groups()
    if name not in _LISTS:
        return option[0]
    verb = {"A": "Choose ", "a": "choose ", None: ""}[adds]
    return f"{verb}“{_LISTS[name]}”{f': {value}' if value else ''}"
