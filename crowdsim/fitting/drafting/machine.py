"""The `machine` of a fitted scenario, and the two rules of its backtest as steps to try."""

from collections.abc import Iterator

from crowdsim.fitting.drafting.lines import Line, figure, interval, share
from crowdsim.fitting.machine.measures import Machine
from crowdsim.fitting.machine.rules import SECOND_READER, TRIAGE, Thresholds


def machine_lines(machine: Machine, thresholds: Thresholds) -> Iterator[Line]:
    yield "machine:", ""
    yield f"  auc: {share(machine.curve.auc)}", f"measured: {machine.tasks:,} scored tasks; {interval(machine.auc)}"
    yield f"  spread: {figure(machine.curve.spread, 3)}", "measured: the same tasks"
    source = f"measured: how far it errs where people do; {interval(machine.correlation)}"
    yield f"  correlation: {machine.correlation.mean:g}", source
    yield f"  flags: {thresholds.flags:g}", "assumed: as a step, it votes yes on as many tasks as are positive"
    yield "  cost: {per_label: 0}", "assumed: put in what a score costs"


def steps_of(rule: str, thresholds: Thresholds) -> str:
    """One of the rules, as the value of `dispatch`."""
    steps = {
        TRIAGE: f"read: {{when: {{score_above: {thresholds.cleared:g}}}, final: true}}",
        SECOND_READER: "first: {labels: 1}, model: {by: machine}, second: {when: disagree, final: true}",
    }
    return f"{{steps: {{{steps[rule]}}}}}"


def rule_lines(thresholds: Thresholds) -> Iterator[Line]:
    yield "", "Above, the machine's score counts in every decision beside the labels. For triage, or for the machine"
    yield "", "as a second reader, put one of these lines in place of `dispatch` and the keys under it."
    for rule in (TRIAGE, SECOND_READER):
        yield "", f"dispatch: {steps_of(rule, thresholds)}"
