"""What holds in any scenario."""

from collections import Counter
from functools import cache
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from crowdsim.analysis.detail.graph import bipartite_graph
from crowdsim.analysis.measuring.measures import measure
from crowdsim.dispatch.rules import REASONS
from crowdsim.engines.agents.engine import simulate
from crowdsim.scenario.usage import KEYS, used_keys
from crowdsim.world.world import draw_world
from tests.referee import Referee, rows
from tests.strategies import MIXES, repeatably, scenarios
from tests.twins import assert_compiled_alike


@cache
def what_is_met_in(mix):
    """Hold random scenarios to every `check_` below. Count the keys and the reasons for closing."""
    seen = Counter()

    @repeatably(30)
    @given(scenarios(mix))
    def check_all(scenario):
        seen.update({(key.section, key.name) for key in used_keys(scenario)})
        for policy in scenario.policies:
            records = simulate(draw_world(scenario, 0), policy)
            for name, check in globals().items():
                if name.startswith("check_"):
                    check(records)
            seen.update(REASONS[reason] for reason in records.outcomes["reason"])
            seen["collision"] += int(records.assignments["collision"].sum())

    check_all()
    return seen


@pytest.mark.parametrize("mix", MIXES)
def test_random_scenarios(mix):
    assert what_is_met_in(mix).total() > 500


def test_between_them_they_use_every_key_and_close_tasks_in_every_way():
    """Keys that reach no engine need not be drawn, and only a user's own policy has the last reason."""
    seen = sum(map(what_is_met_in, MIXES), Counter())
    keys = [(keys.section, name) for keys in KEYS if keys.reach_an_engine for name in keys.names.split()]
    assert [one for one in (*keys, *REASONS, "collision") if not seen[one]] == ["policy"]


def check_the_compiled_engine_agrees(records):
    assert_compiled_alike(records)


def check_every_choice_and_closing_is_the_referees(records):
    referee = Referee(draw_world(records.scenario, 0), records.policy).play()
    columns = ["start", "end", "task", "predictor", "visit", "label", "collision", "used"]
    assert records.assignments[columns].tolist() == [tuple(vars(one)[c] for c in columns) for one in referee.labels]
    closings = [(task.closed, REASONS.index(task.reason), task.decision) for task in referee.tasks]
    assert records.outcomes[["closed", "reason", "decision"]].tolist() == closings
    assert records.outcomes["log_odds"].tolist() == pytest.approx([task.z for task in referee.tasks], abs=1e-9)
    assert (records.end, records.left.tolist()) == (referee.now, referee.left)
    assert sorted(records.duties[["start", "end", "predictor"]].tolist()) == sorted(referee.duties)


def check_nobody_labels_a_task_twice(records):
    pairs = records.assignments[["predictor", "task"]].tolist()
    assert len(set(pairs)) == len(pairs)


def check_nobody_does_two_things_at_once(records):
    spells = [(one.predictor, one.start, one.end) for one in rows(records.assignments) + rows(records.duties)]
    assert all(one[0] != later[0] or one[2] <= later[1] for one, later in pairwise(sorted(spells)))


def check_no_visit_exceeds_its_capacity(records):
    labels = np.bincount(records.assignments["visit"], minlength=len(records.visits))
    assert (labels <= records.visits["capacity"]).all()


def check_the_budget_holds(records):
    if records.scenario.has_budget:
        each = np.array([one.dispatch.labels_per_task for one in records.scenario.task_classes])
        assert len(records.assignments) <= each[records.tasks["task_class"]].sum() + 1e-9


def check_every_task_closes_between_its_arrival_and_the_end_and_gets_no_label_after(records):
    closed = records.outcomes["closed"]
    assert (records.tasks["arrived"] <= closed).all() and (closed <= records.end).all()
    assert (records.assignments["start"] <= closed[records.assignments["task"]]).all()


def check_graph_and_records_agree(records):
    graph = bipartite_graph(records)
    assert nx.is_bipartite(graph) and graph.number_of_edges() == len(records.assignments)
    for one in rows(records.assignments):
        edge = graph.edges[f"p{one.predictor}", f"t{one.task}"]
        start, answers = (one.start + one.travel) / 1000, records.scenario.answers
        label = answers[one.label] if isinstance(edge["label"], str) else one.label
        assert (edge["start"], edge["label"], edge["collision"]) == (start, label, one.collision)


def check_pay_is_the_union_of_shifts_and_labels_for_each_person(records):
    scenario, teams = records.scenario, records.scenario.teams
    since, until = (0, records.end) if scenario.is_batch else (scenario.warmup * 1000, scenario.duration * 1000)
    people = rows(records.world.roster.people)
    spells = {number: [] for number, person in enumerate(people) if person.passed}
    for number in spells:
        spells[number] += [(0, until)] if teams[people[number].team].group.staff else []
    for shift in rows(records.world.roster.shifts(int(until))):
        length = teams[people[shift.person].team].shift.length * 1000
        spells.get(shift.person, []).append((shift.shift_start, shift.shift_start + length))
    for visit, left in zip(rows(records.visits), records.departures, strict=True):
        spells.get(visit.person, []).append((visit.start, left))
    for one in rows(records.assignments):
        spells[one.predictor].append((one.start, one.end))
    paid = sum(_covered(own, since, min(until, records.removed_at[number])) for number, own in spells.items())
    assert measure(records).values["paid_hours"] == pytest.approx(paid / 3.6e6)


def _covered(spells, since, until):
    total, reached = 0, since
    for start, end in sorted(spells):
        total += max(min(end, until) - max(start, reached), 0)
        reached = max(reached, end)
    return total
