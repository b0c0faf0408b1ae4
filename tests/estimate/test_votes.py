import math

import pytest

from crowdsim.estimate.votes import Panel
from crowdsim.scenario.loading import load

WALK_INS = {"arrivals": {"per_hour": 10}, "capacity": 1}


def panel(dispatch, **groups):
    return Panel(load({"tasks": {"count": 10}, "predictors": groups, "dispatch": dispatch}))


def outcomes(patterns):
    return {"".join("ny"[vote] for vote in p.votes): (p.reason, p.decision) for p in patterns}


def test_two_agreeing_labels_of_90_percent_reach_97():
    patterns = panel({"confidence": 0.97, "max_labels": 4}, all={"accuracy": 0.9, **WALK_INS}).patterns("us", 0.5)
    found = outcomes(patterns)
    assert [found[votes] for votes in ("y", "yn", "yy", "nn", "ynyy", "ynyn")] == [
        (None, None),
        (None, None),
        ("confident", 1),
        ("confident", 0),
        ("confident", 1),
        ("max_labels", None),
    ]
    assert next(p.chance for p in patterns if p.votes == (1, 1)) == pytest.approx(81 / 82)


def test_agreement_decides_whatever_the_prior_says():
    found = outcomes(panel({"min_labels": 2, "agree": 2}, all={"accuracy": 0.7, "staff": 3}).patterns("us", 0.01))
    agreed = {"yy": 1, "nn": 0, "yny": 1, "ynn": 0}
    assert found == {"yn": (None, None)} | {votes: ("agreed", side) for votes, side in agreed.items()}


def test_a_long_quota_shows_where_the_decision_turns():
    patterns = panel({"labels_per_task": 21}, all={"accuracy": 0.6, **WALK_INS}).patterns("uni", 0.5)
    assert [(sum(p.votes), p.decision) for p in patterns] == [(12, 1), (11, 1), (10, 0), (9, 0)]


def test_a_lone_reader_runs_out_of_people():
    lone = panel({"labels_per_task": 3}, all={"accuracy": 0.8, "staff": 1})
    assert outcomes(lone.patterns("uni", 0.5)) == {"y": ("exhausted", 1), "n": ("exhausted", 0)}
    assert lone.reach("uni", 0.5).tolist() == [1]


def test_a_fractional_quota_is_exact():
    assert panel({"labels_per_task": 2.25}, all={"accuracy": 0.8, "staff": 5}).reach("uni", 0.5).tolist() == [
        1,
        1,
        0.25,
    ]


def test_expected_labels_are_those_of_the_gamblers_ruin():
    # A lead of two ends the task, so pairs of labels are geometric.
    ends = 0.8**2 + 0.2**2
    reach = panel({"confidence": 0.94}, all={"accuracy": 0.8, **WALK_INS}).reach("us", 0.5)
    assert reach.sum() == pytest.approx(2 / ends, abs=4 * 2 * math.sqrt(1 - ends) / ends / math.sqrt(8000))


def test_the_senior_sees_the_disagreements():
    readers = {"accuracy": 0.8, "staff": 2, "to_label": 2}
    senior = {"accuracy": 0.99, "staff": 1, "from_label": 3}
    reach = panel({"min_labels": 2, "agree": 2}, readers=readers, senior=senior).reach("us", 0.5)
    assert reach == pytest.approx([1, 1, 0.32], abs=4 * math.sqrt(0.32 * 0.68 / 8000))
