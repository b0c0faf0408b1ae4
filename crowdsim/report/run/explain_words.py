"""The walk of `run --explain` in words, for the page and for the terminal."""

from crowdsim.report.common.names import Nouns, policy_title
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import estimate, mean, share
from crowdsim.studies.findings.explain import Explained, Step

_STEPS = {
    "ideal": ("The ideal", "The twin's exact error, if the dispatcher knew every accuracy."),
    "finite_batch": ("A finite batch", "As many {tasks} as one run has, with a new person for each {label}."),
    "prevalence_and_rates": ("Prevalence and two error rates", "The true share of positives, and each error rate."),
    "people_and_visits": (
        "Real people and visits",
        "People come as the scenario says, and none may see {a_task} twice.",
    ),
    "arrivals_and_rules": (
        "Real arrivals, rules and deadlines",
        "{Tasks} arrive, are served, and are decided as the scenario says.",
    ),
    "estimated_accuracies": ("Estimated accuracies", "The dispatcher tests or assumes how good people are."),
    "correlated_errors": ("Errors that go together", "Some {tasks} are hard for everyone."),
}


def step_name(step: Step) -> str:
    return _STEPS[step.step][0]


def step_meanings(explained: Explained, nouns: Nouns) -> list[tuple[str, str]]:
    """Each step that some policy takes, and what it is."""
    taken = {step.step for steps in explained.values() for step in steps}
    return [(name, nouns.fill(meaning)) for step, (name, meaning) in _STEPS.items() if step in taken]


def walk_tables(explained: Explained, nouns: Nouns) -> list[Table]:
    return [
        Table(
            f"From the ideal to this scenario: {policy_title(policy)}",
            ["Step, in an order that matters", "Wrong decisions", nouns.fill("{Labels} per {task}")],
            [[step_name(step), estimate(step.error, share), mean(step.labels_per_task)] for step in steps],
        )
        for policy, steps in explained.items()
        if steps
    ]
