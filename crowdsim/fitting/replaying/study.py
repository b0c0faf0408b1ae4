"""Error against labels per task for each policy, on the recorded labels themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from crowdsim.analysis.estimates import Estimate, student
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.errors import InputError, Problem
from crowdsim.execution.compute import Compute
from crowdsim.execution.workers import map_in_workers
from crowdsim.fitting.accuracy.measures import best_guess
from crowdsim.fitting.answers.estimation import best_confusions
from crowdsim.fitting.answers.plurality import leaders
from crowdsim.fitting.recorded import UNKNOWN, Export, Floats, Labels
from crowdsim.fitting.replaying.playback import NamedPlayback, Playback, YesOrNoPlayback
from crowdsim.world.streams import Stream

GOLD_SHARE = 0.2

MOST_REPLAYED, _MOST_GOLD = 10_000, 50_000  # labels
_WORTH_PROCESSES = 60_000  # labels in all shuffles
_FEWEST_TASKS = 10
FEWEST_WITH_TRUTH = 50
_LITTLE_BETTER = 0.6  # of the error of a blind guess
_LEARNING_EVERY = 3  # budgets, from the last: each needs a slow run of its own
_CLEAR_RISE = 0.25  # of the lowest error, which luck has helped to be lowest

Policies = Sequence[str | Policy]


@dataclass(frozen=True)
class CurvePoint:
    labels_per_task: float
    error: Estimate


@dataclass(frozen=True)
class Saving:
    """The labels per task that each policy needs for the same error."""

    error: float
    uni: float
    us: float

    @property
    def share(self) -> float:
        return 1 - self.us / self.uni


@dataclass(frozen=True)
class Learnt:
    """UNI's error on the same labels, as the dispatcher does or does not go on learning after the gold tasks."""

    labels_per_task: float
    gold_alone: Estimate
    learning: Estimate
    change: Estimate  # paired by shuffle


@dataclass(frozen=True, eq=False)
class Replayed:
    export: Export
    against_truth: bool  # or else against the vote of all labels
    gold_tasks: int
    scored_tasks: int
    replications: int
    curves: dict[str, list[CurvePoint]]
    savings: list[Saving] | None  # where US is clearly ahead, the lowest error first; None unless both were replayed
    learning: list[Learnt]  # empty without UNI, and with named answers
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class Shuffle:
    gold_tasks: int
    scored_tasks: int
    labels_per_task: Floats
    errors: Floats  # [policy, budget]
    with_learning: dict[int, float]  # UNI's error, by the place of the budget
    short: dict[str, float]  # the labels per task of each own policy that stopped before its budget


def replay_export(export: Export, policies: Policies, replications: int, seed: int, compute: Compute) -> Replayed:
    labels, against_truth, warnings = _scorable(export)
    if labels.answers:
        _refuse_own_weights(policies)
    names = list(map(policy_name, policies))
    shuffles = replay_shuffles(labels, policies, _quotas(labels), replications, seed, compute, learn="uni" in names)
    used = np.mean([shuffle.labels_per_task for shuffle in shuffles], axis=0)
    errors = dict(zip(names, np.stack([shuffle.errors for shuffle in shuffles], axis=-1), strict=True))
    curves = {
        policy: [CurvePoint(float(count), _share(runs)) for count, runs in zip(used, errors[policy], strict=True)]
        for policy in names
    }
    gold, scored = shuffles[0].gold_tasks, shuffles[0].scored_tasks
    if gold + scored < labels.tasks:
        warnings.append(f"The file is large, so each shuffle replays about {scored:,} of its tasks, drawn at random.")
    if scored < FEWEST_WITH_TRUTH:
        warnings.append(f"Only {scored} tasks are scored, so another job could come out quite differently.")
    warnings += [*_about_rare_class(labels, errors), *_about_more_labels(used, errors), *_about_short(shuffles[0])]
    savings = find_savings(used, errors["uni"], errors["us"]) if {"uni", "us"} <= set(names) else None
    learning = [_learnt(shuffles, place, used[place], errors["uni"][place]) for place in shuffles[0].with_learning]
    warnings += export.warnings
    return Replayed(export, against_truth, gold, scored, replications, curves, savings, learning, warnings)


def _learnt(shuffles: list[Shuffle], place: int, labels_per_task: float, gold_alone: Floats) -> Learnt:
    learning = np.array([shuffle.with_learning[place] for shuffle in shuffles])
    change = student(learning - gold_alone)
    assert change is not None
    return Learnt(float(labels_per_task), _share(gold_alone), _share(learning), change)


def _refuse_own_weights(policies: Policies) -> None:
    for policy in policies:
        if isinstance(policy, Policy) and type(policy).weight is not Policy.weight:
            cause = f"A replay of several answers weighs labels in its own way, and would ignore {policy.name}.weight."
            raise InputError(Problem(cause, "Remove that method, or name the positive answers.", key="policy"))


def _quotas(labels: Labels) -> list[float]:
    """Tenths of the usual number of labels a task, and all of them. Where a tenth is several, it starts with 1 to 4."""
    usual = float(np.median(labels.per_task))
    few = [1.0, 2.0, 3.0, 4.0] if usual > 10 else []
    tenths = [quota for tenth in range(1, 10) if (quota := usual * tenth / 10) >= len(few) + 1]
    return [*few, *tenths, float(labels.per_task.max())]


def replay_shuffles(
    labels: Labels,
    policies: Policies,
    quotas: list[float],
    count: int,
    seed: int,
    compute: Compute,
    learn: bool = False,
) -> list[Shuffle]:
    """Replay each policy at each of these rising numbers of labels a task, in `count` shuffles."""
    streams = [Stream((seed, "replay", number)) for number in range(count)]
    is_own = any(isinstance(policy, Policy) for policy in policies)  # which may rely on its process
    jobs = compute.jobs or (-1 if not is_own and min(len(labels), MOST_REPLAYED) * count > _WORTH_PROCESSES else 1)
    compute.progress.expect(count)
    shuffles = []
    for shuffle in map_in_workers(partial(_shuffle, labels, policies, quotas, learn=learn), streams, min(jobs, count)):
        shuffles.append(shuffle)
        compute.progress.advance(1)
    return shuffles


def _scorable(export: Export) -> tuple[Labels, bool, list[str]]:
    """The tasks to replay, with what counts as right for each, and whether that is the truth."""
    labels, warnings = export.labels, []
    known = len(labels.known)
    against_truth = known >= min(FEWEST_WITH_TRUTH, labels.tasks / 2)
    if against_truth:
        if known < labels.tasks:
            warnings.append(f"Only the {known:,} tasks with a known truth are replayed, out of {labels.tasks:,}.")
        labels = labels.of_tasks(labels.known)
    else:
        labels = replace(labels, truth=leaders(labels.votes))
        warnings.append(
            f"{f'Only {known} tasks have a known truth' if known else 'No truth was given'}, so decisions are scored "
            "against the full vote of each task's labels. Error then means disagreement with that vote, which can "
            "itself be wrong."
        )
        if ties := int(np.sum(labels.truth == UNKNOWN)):
            warnings.append(f"Tasks whose full vote is a tie are replayed but not scored: {ties:,}.")

    if np.median(labels.per_task) < 2:
        cause = "Most tasks that could be replayed have a single label, so a policy has nothing to choose."
        remedy = "Replay a job with three or more labels a task."
    elif len(labels.known) < _FEWEST_TASKS:
        cause, remedy = f"Only {len(labels.known)} tasks can be scored.", f"Give at least {_FEWEST_TASKS}."
    elif np.ptp(labels.truth[labels.known]) == 0:
        cause = "Every task comes out the same way: with one class only, no label is needed to decide it."
        remedy = "Include tasks of both kinds, or check --label and --positive."
    else:
        return labels, against_truth, warnings
    raise InputError(Problem(cause, remedy, export.file))


def _shuffle(labels: Labels, policies: Policies, quotas: list[float], stream: Stream, learn: bool = False) -> Shuffle:
    random = (stream / "gold").generator
    chosen = random.permutation(labels.known)[: round(GOLD_SHARE * len(labels.known))]
    chosen = labels.first_of(chosen, _MOST_GOLD)
    rest = labels.of_tasks(np.setdiff1d(np.arange(labels.tasks), chosen)).sample(MOST_REPLAYED, random)
    playback = _playback(rest, labels.of_tasks(chosen), stream)

    # A quota cannot be met on a task that had fewer labels, so the other policies get what UNI really used.
    uniform = [playback.run("uni", quota) for quota in quotas]
    budgets = [len(run.assignments) for run in uniform]
    errors, short, with_learning = [], {}, {}
    for policy in policies:
        runs = uniform if policy == "uni" else [playback.run(policy, quotas[-1])] * len(quotas)
        errors.append([playback.error_after(run, budget) for run, budget in zip(runs, budgets, strict=True)])
        if isinstance(policy, Policy) and len(runs[-1].assignments) < budgets[-1]:
            short[policy.name] = len(runs[-1].assignments) / rest.tasks
    if learn and isinstance(playback, YesOrNoPlayback):
        places = sorted(range(len(quotas) - 1, -1, -_LEARNING_EVERY))
        with_learning = {place: playback.error_with_learning(quotas[place]) for place in places if quotas[place] > 1}
    return Shuffle(len(chosen), rest.tasks, np.array(budgets) / rest.tasks, np.array(errors), with_learning, short)


def _playback(labels: Labels, gold: Labels, stream: Stream) -> Playback:
    if labels.answers:
        return NamedPlayback(labels, best_confusions(gold), stream)
    return YesOrNoPlayback(labels, best_guess(gold), stream)


def _about_rare_class(labels: Labels, errors: dict[str, Floats]) -> Iterator[str]:
    """Where one class is rare, a low error can mean that it is nearly always missed."""
    shares = np.bincount(labels.truth[labels.known]) / len(labels.known)
    rare, common = ("positive", "negative") if shares[0] > 0.5 else ("negative", "positive")
    if labels.answers:
        rare, common = "other", f'"{labels.answers[shares.argmax()]}"'
    blind, best = 1 - shares.max(), min(runs.mean(axis=1).min() for runs in errors.values())
    if best > _LITTLE_BETTER * blind:
        yield (
            f"Calling every task {common}, with no label at all, would be wrong for {blind:.1%} of them, and the best "
            f"result here is {best:.1%}. The replay counts all kinds of error alike, so it may miss most {rare} "
            "tasks. If those matter more, run the scenario of the fit command, and look at each kind of error."
        )


def _about_short(shuffle: Shuffle) -> Iterator[str]:
    for name, labels in shuffle.short.items():
        yield f"{name} asks for only about {labels:.1f} labels a task, so its curve is level beyond that."


def _about_more_labels(labels: Floats, errors: dict[str, Floats]) -> Iterator[str]:
    """A curve that rises would otherwise pass for a fault of the replay."""
    runs = next(iter(errors.values()))
    best = int(np.argmin(runs.mean(axis=1)))
    rise = student(runs[-1] - runs[best])
    if rise and rise.excludes_zero and rise.mean > _CLEAR_RISE * runs[best].mean():
        yield (
            f"More labels make the decisions worse here: {runs[best].mean():.1%} are wrong with {labels[best]:.1f} a "
            f"task, and {runs[-1].mean():.1%} with all. The dispatcher counts each label as fresh evidence, which "
            "misleads it when people make the same mistakes. The fit command measures how far they do."
        )


def find_savings(labels: Floats, uni: Floats, us: Floats) -> list[Saving]:
    """From the errors [budget, shuffle]. A saving counts only where the paired difference is clearly below 0."""
    savings = []
    for place, error in enumerate(uni.mean(axis=1)):
        if place and error >= uni.mean(axis=1)[:place].min():
            continue  # UNI did as well with fewer
        needed = _labels_to_reach(error, labels, us.mean(axis=1))
        nearest = int(np.argmin(np.abs(labels - needed)))
        ahead = student(us[nearest] - uni[nearest])
        if needed < labels[place] and ahead and ahead.high is not None and ahead.high < 0:
            savings.append(Saving(float(error), float(labels[place]), needed))
    return savings[::-1]


def _labels_to_reach(error: float, labels: Floats, curve: Floats) -> float:
    reached = np.flatnonzero(curve <= error + 1e-12)
    if not len(reached):
        return np.inf
    between = [reached[0], max(reached[0] - 1, 0)]
    return float(np.interp(error, curve[between], labels[between]))


def _share(runs: Floats) -> Estimate:
    estimate = student(runs)
    assert estimate is not None
    return estimate.within(0, 1)
