"""A protocol in steps, and the machine that reads first, in words."""

from collections.abc import Iterator

from crowdsim.report.common.names import Nouns
from crowdsim.report.common.said_back.values import time_taken
from crowdsim.report.common.wording import Unit, capital, counted, listed, stated, stated_share
from crowdsim.scenario.keys.steps import MACHINE, Conditions
from crowdsim.scenario.model import Dispatch, Machine, Scenario, Step


def about_steps(scenario: Scenario, rules: Dispatch, nouns: Nouns) -> Iterator[str]:
    """Give a sentence to each step, and one to the decision."""
    steps = rules.steps or {}
    yield from (f"Step {place}, {name}: {_step(step, nouns)}." for place, (name, step) in enumerate(steps.items(), 1))
    if scenario.has_accuracy:
        rule = by_evidence(scenario, rules)
        if not rules.confidence:
            most = f"the answer with the most {nouns.labels}" if scenario.answers else "that of the majority"
            rule = f"is {most}. At a tie, or with no {nouns.label}, it {rule}"
        has_final = any(step.final for step in steps.values())
        yield f"{'Where no step has the last word, the' if has_final else 'The'} decision {rule}."


def by_evidence(scenario: Scenario, rules: Dispatch) -> str:
    """Say what the decision is where no vote settles it."""
    if scenario.answers:
        return "is the likeliest answer"
    return f"is positive when that is over {stated_share(rules.positive_above)} likely"


def _step(step: Step, nouns: Nouns) -> str:
    count = "up to " * step.conditions.unsure + counted(step.labels, nouns.label)
    text = f"{count} from {listed(step.by, 'or') if step.by else 'anyone'}"
    if step.by == (MACHINE,):
        text = "the machine's vote"
    if when := condition_text(step.conditions, nouns):
        text += f", {when}"
    if step.service:
        text += f". {capital(nouns.a_label)} takes {time_taken(step.service)}"
    return text + ". This step has the last word" * step.final


def condition_text(when: Conditions, nouns: Nouns) -> str:
    """'if the opinions so far disagree'. It is empty for a step that is never skipped."""
    clauses = {
        f"the {nouns.labels} so far disagree": when.disagree,
        f"any {nouns.label} so far says yes": when.any_positive,
        f"no {nouns.label} so far says yes": when.all_negative,
        "the dispatcher is not yet sure": when.unsure,
        f"the score is in the top {stated_share(1 - (when.score_above or 0))}": when.score_above,
        f"the score is in the lowest {stated_share(when.score_below or 0)}": when.score_below,
        f"it is in a random sample of {stated_share(when.sample or 0)}": when.sample is not None,
    }
    holding = [clause for clause, is_set in clauses.items() if is_set]
    return f"if {listed(holding)}" if holding else ""


def about_machine(scenario: Scenario, machine: Machine, nouns: Nouns, pay: Unit) -> Iterator[str]:
    """Say how good the machine is, and what its scores are used for."""
    yield f"It scores every {nouns.task} on arrival, in no time."
    if machine.auc:
        yield f"A positive {nouns.task} scores higher than a negative one {stated_share(machine.auc)} of the time."
    else:
        found, cleared = (stated_share(rate or 0) for rate in (machine.sensitivity, machine.specificity))
        yield f"At its stated point it finds {found} of positive {nouns.tasks}, and clears {cleared} of negative ones."
    if machine.spread != 1:
        yield f"The scores of positive {nouns.tasks} vary {stated(machine.spread)} times as widely as the rest."
    correlation = scenario.tasks.correlation if machine.correlation is None else machine.correlation
    if correlation and scenario.tasks.correlation:
        yield f"It tends to err on {nouns.tasks} that people find hard, with a correlation of {stated(correlation)}."
    else:
        yield "It errs independently of the people."
    if machine.flags:
        yield f"As a step, it votes yes on the top {stated_share(machine.flags)} of scores."
    if machine.first_above:
        yield f"The top {stated_share(1 - machine.first_above)} of scores go to the front of their line."
    if machine.cost.per_label:
        yield f"Each score costs {pay(machine.cost.per_label)}."
