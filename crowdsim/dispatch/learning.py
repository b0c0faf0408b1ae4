"""How beliefs about people change during a job: by hidden tests, and by the tasks that close."""

import math

from crowdsim.dispatch import answers
from crowdsim.dispatch.evidence import TOLERANCE, sigmoid
from crowdsim.dispatch.state import NONE, Belief, Job, belief_of, is_present

# A score is looked at after every test, so "clearly below" asks for 99.5% each time, to remove few good people in all.
CLEARLY = 2.576


def believe(job: Job, seat: int, profile: int, sensitivity: float, specificity: float, confusion: int) -> None:
    """Set the first belief about a newcomer. It weighs as much as the test or the assumption behind it."""
    worker = job.workers[seat]
    belief, team = job.beliefs[seat * job.profiles + profile], job.teams[worker.team]
    belief.sensitivity, belief.specificity, belief.confusion = sensitivity, specificity, confusion
    belief.positives, belief.negatives = team.first_positives, team.first_negatives
    if profile == 0:
        # People start at scattered points, so that the share also holds over many who each do only a few tasks.
        worker.test_credit, worker.hidden_tests = (500 + 617 * worker.number) % 1000 / 1000, 0
        worker.tests = team.trials
        worker.tests_right = sensitivity * team.first_positives - team.prior_right
        if not team.has_one_rate:
            worker.tests_right += specificity * team.first_negatives - team.prior_right


def is_test_due(job: Job, seat: int) -> bool:
    """Tests are spread evenly through a person's work, so that their share holds however short the job."""
    worker = job.workers[seat]
    return worker.test_credit + job.teams[worker.team].test_share >= 1 - TOLERANCE


def count_turn(job: Job, seat: int, is_test: bool) -> None:
    """Note that this person was handed a task or a test."""
    worker = job.workers[seat]
    worker.test_credit = min(worker.test_credit + job.teams[worker.team].test_share, 2.0) - is_test


def from_test(job: Job, seat: int, is_positive: bool, is_right: bool) -> bool:
    """Update the beliefs as in Manino et al. (2019), Eq 4. Return whether the person is now clearly below the mark."""
    worker = job.workers[seat]
    team = job.teams[worker.team]
    for profile in range(job.profiles):
        belief = job.beliefs[seat * job.profiles + profile]
        _update(belief, team.has_one_rate, is_positive, 1.0, 1.0 * is_right)
    worker.hidden_tests += 1
    worker.tests += 1
    worker.tests_right += is_right
    return _highest_plausible(worker.tests_right, worker.tests) < team.pass_mark


def from_task(job: Job, number: int) -> None:
    """Credit each label with its chance of being right, given the others: Dawid and Skene (1979), done online.

    That chance takes in what is believed of the label's own giver. Leaving that out would pull every belief toward
    a guess wherever tasks have few labels. A lone label tells nothing of its giver.
    """
    task = job.tasks[number]
    row = task.last_label if task.labels > 1 else NONE
    while row != NONE:
        label = job.labels[row]
        if label.used and is_present(job, label):
            belief = belief_of(job, label.seat, task)
            has_one_rate = job.teams[job.workers[label.seat].team].has_one_rate
            if job.answers:
                _update(belief, True, True, 1.0, sigmoid(answers.log_odds_of(job, number, label.label)))
            else:
                positive, negative = sigmoid(task.log_odds), sigmoid(-task.log_odds)
                _update(belief, has_one_rate, True, positive, positive * label.label)
                _update(belief, has_one_rate, False, negative, negative * (1 - label.label))
        row = label.earlier


def _update(belief: Belief, has_one_rate: bool, is_positive: bool, seen: float, right: float) -> None:
    if is_positive or has_one_rate:
        belief.sensitivity = _mean(belief.sensitivity, belief.positives, right, seen)
        belief.positives += seen
    if not is_positive or has_one_rate:
        belief.specificity = _mean(belief.specificity, belief.negatives, right, seen)
        belief.negatives += seen


def _mean(rate: float, weight: float, right: float, seen: float) -> float:
    return min(max((rate * weight + right) / (weight + seen), TOLERANCE), 1 - TOLERANCE)


def _highest_plausible(right: float, tests: int) -> float:
    """This is the upper end of Wilson's (1927) interval."""
    square = CLEARLY * CLEARLY
    spread = math.sqrt(max(right * (tests - right) / tests, 0.0) + square / 4)
    return (right + square / 2 + CLEARLY * spread) / (tests + square)
