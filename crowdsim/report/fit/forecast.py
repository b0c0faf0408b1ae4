"""The forecast of a vote's error, and how it did in the backtest, in words and tables."""

from collections.abc import Iterator

from crowdsim.fitting.fit import FittedJob
from crowdsim.fitting.forecasting.backtest import Backtest, Vote
from crowdsim.fitting.forecasting.policies import CLOSE_ENOUGH, PolicyCheck
from crowdsim.fitting.machine.rules import RULE_NAMES
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import policy_name
from crowdsim.report.common.wording import counted, estimate, number, share


def headline(fitted: FittedJob) -> str:
    first, last = fitted.forecasts[0], fitted.forecasts[fitted.usual_vote - 1]
    sentence = f"One label is wrong about {share(first.error)} of the time"
    if last is not first:
        vote = f"a vote of {last.labels} labels" if fitted.export.labels.answers else f"a majority of {last.labels}"
        sentence += f", and {vote} about {share(last.error)}"
    if _no_truth(fitted):
        return f"{sentence}, as far as agreement can show."
    doubt = " But the forecast did not pass all of its tests." if fitted.verdict == "missed" else ""
    return f"{sentence}, by the forecast.{doubt}"


def on_backtest(fitted: FittedJob) -> str:
    """Say whether the forecast holds, and where it does not."""
    tested = fitted.backtest
    if tested is None:
        return f"With {'no' if _no_truth(fitted) else 'so little'} truth, the forecast cannot be tested."
    vote = tested.majority[: fitted.usual_vote][-1]
    subject = f"a majority of {vote.labels}" if vote.labels > 1 else "one label"
    found = f"On tasks that it was not fitted to, it says {_against_real(vote)} for {subject}"
    if fitted.verdict == "missed":
        return next(_misses(tested, found))
    if fitted.verdict == "unclear":
        return f"Too few errors were seen to confirm the forecast. {found}."
    return f"The forecast holds. {found}."


def _misses(tested: Backtest, found: str) -> Iterator[str]:
    """The gravest comes first."""
    if tested.missed:
        yield f"The forecast misses for {len(tested.missed)} of {len(tested.majority)} sizes of vote. {found}."
    if tested.weighted.verdict == "missed":
        yield (
            f"The forecast misses when people are weighted by their accuracy, as they are in the scenario. {found}, "
            f"but {_against_real(tested.weighted)} for the weighted vote."
        )
    for check in reversed(tested.policies):
        if check.verdict == "missed":
            policy = f"{policy_name(check.policy).lower()} with {check.labels} labels a task"
            yield f"The forecast misses for the scenario's policies. {found}, but {_against_real(check)} for {policy}."
    for rule, with_model in tested.rules.items():
        if with_model.verdict == "missed":
            yield f"The forecast misses for {RULE_NAMES[rule]}. {found}, but {_against_real(with_model)} there."


def _against_real(vote: Vote | PolicyCheck) -> str:
    return f"{share(vote.forecast)} against a real {estimate(vote.real, share)}"


def _no_truth(fitted: FittedJob) -> bool:
    return not len(fitted.export.labels.known)


def grids(fitted: FittedJob) -> list[Grid]:
    """The backtest's tables, or without one the forecast alone."""
    if fitted.backtest:
        return [_votes(fitted.backtest), _policies(fitted.backtest)]
    rows = [
        [Cell(counted(each.labels, "label")), Cell(share(each.error)), Cell(share(each.if_independent))]
        for each in fitted.forecasts[::2]
    ]
    return [Grid("Wrong decisions", list(map(Cell, ("Vote of", "Forecast", "If independent"))), rows)]


def judged(vote: Vote | PolicyCheck) -> Cell:
    """The forecast, with its verdict unless that is `met`."""
    return Cell(share(vote.forecast), verdict=None if vote.verdict == "met" else vote.verdict)


def _votes(tested: Backtest) -> Grid:
    shown = [vote for vote in tested.majority if vote.labels % 2 or vote.verdict == "missed"]
    named = [(Cell(counted(round(vote.labels), "label")), vote) for vote in shown]
    named.append((Cell("All labels, weighted", f"{number(tested.weighted.labels)} a task"), tested.weighted))
    rows = [
        [name, judged(vote), Cell(share(vote.if_independent)), Cell.of(vote.real, share), Cell(number(vote.tasks))]
        for name, vote in named
    ]
    note = (
        "A forecast has missed when it lies outside the real error's 95% interval and is off by more than a tenth. It "
        "is unclear when the real error could be twice as high. The weighted vote is the scenario's own rule: a label "
        "counts for more when its giver is more accurate."
    )
    head = ("Vote of", "Forecast", "If independent", "Real error", "Tasks")
    return Grid("Wrong decisions of a vote", list(map(Cell, head)), rows, note)


def _policies(tested: Backtest) -> Grid:
    rows = [
        [Cell.policy(check.policy), Cell(number(check.labels)), judged(check), Cell.of(check.real, share)]
        for check in tested.policies
    ]
    note = (
        "The scenario was run, and the same policies were replayed on the real labels, with accuracies learnt from a "
        f"fifth of the tasks. The two should be within {CLOSE_ENOUGH} times each other."
    )
    head = ("Policy", "Labels a task", "The scenario", "Real labels")
    return Grid("Wrong decisions of a policy", list(map(Cell, head)), rows, note)
