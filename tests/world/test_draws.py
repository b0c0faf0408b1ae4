"""Draws follow their distributions, and depend on nothing but their names."""

import math

import numpy as np
import pytest
from scipy import stats

import crowdsim
from crowdsim.world import draws
from crowdsim.world.streams import Sampler, Stream
from crowdsim.world.world import draw_world

LOG_VARIANCE = math.log(1 + 0.5**2)
LAWS = [
    ({"uniform": ["10s", "40s"]}, stats.uniform(10, 30).cdf),
    ({"exponential": "60s"}, stats.expon(scale=60).cdf),
    ({"lognormal": {"mean": "60s", "sd": "30s"}}, stats.lognorm(LOG_VARIANCE**0.5, 0, 60 / 1.25**0.5).cdf),
    ({"gamma": {"mean": "60s", "sd": "30s"}}, stats.gamma(4, scale=15).cdf),
    ({"gamma": {"mean": "60s", "sd": "80s"}}, stats.gamma(0.5625, scale=6400 / 60).cdf),
    ({"triangular": ["10s", "20s", "50s"]}, stats.triang(0.25, 10, 40).cdf),
    (
        {"mixture": [[0.3, {"uniform": ["0s", "10s"]}], [0.7, {"exponential": "60s"}]]},
        lambda x: 0.3 * stats.uniform(0, 10).cdf(x) + 0.7 * stats.expon(scale=60).cdf(x),
    ),
]


def law_of(written):
    keys = {"accuracy": 0.8, "staff": 1, "service": written}
    scenario = crowdsim.load({"tasks": {"count": 1}, "predictors": {"a": keys}, "dispatch": {"max_labels": 1}})
    return scenario.predictors["a"].service


def both_ways(written, count=20_000):
    """By hash, as during a run, and from a stream, as before it."""
    law, table = law_of(written), []
    place = draws.tabulate(law, table)
    hashed = [draws.duration(table, place, draws.mix(7, number), 1) / 1000 for number in range(count)]
    return np.array(hashed), Sampler(law, Stream((7,))).draw(count)


def test_the_hash_is_splitmix64():
    """The first outputs for seed 1234567, as listed on Rosetta Code."""
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [draws.mix(1234567, slot) for slot in range(3)] == [number >> 1 for number in published]


@pytest.mark.parametrize(("written", "cdf"), LAWS)
def test_durations_follow_their_distribution(written, cdf):
    for drawn in both_ways(written):
        assert stats.kstest(drawn, cdf).pvalue > 1e-4


def test_an_empirical_distribution_weighs_its_values_alike():
    for drawn in both_ways({"empirical": ["1s", "2s", "2s", "7s"]}):
        assert stats.chisquare([(drawn == x).sum() for x in (1, 2, 7)], [5000, 10_000, 5000]).pvalue > 1e-4


def test_one_more_person_changes_no_task_and_nobody_else():
    today = crowdsim.load("medical")
    team = today.teams[0]
    key = f"predictors.{team.group_name}.shifts.{team.shift_name}.staff"
    before, after = (draw_world(crowdsim.load(today, {key: team.headcount + more}), 3) for more in (0, 1))
    new = team.headcount
    assert np.array_equal(before.tasks, after.tasks)
    assert np.array_equal(before.roster.people, np.delete(after.roster.people, new))
    others = after.roster.visits[after.roster.visits["person"] != new]
    assert others["start"].tolist() == before.roster.visits["start"].tolist()


def test_a_roster_is_the_same_in_whatever_steps_it_is_drawn():
    short, long = (draw_world(crowdsim.load("crowd", {"tasks.count": count}), 0) for count in (10, 3000))
    while short.roster.until < long.roster.until:
        short.draw_more_visits()
    assert np.array_equal(short.roster.visits[: len(long.roster.visits)], long.roster.visits)
    assert np.array_equal(short.roster.people[: len(long.roster.people)], long.roster.people)


def test_absence_and_lateness_thin_the_rota():
    shifts = {"day": {"start": "08:00", "end": "16:00", "staff": 50, "days": ["mon", "thu"]}}
    group = {"accuracy": 0.8, "shifts": shifts, "absence": 0.2, "lateness": {"uniform": ["0s", "1h"]}}
    keys = {"duration": "20w", "tasks": {"count": 1, "every": "1w"}, "predictors": {"a": group}}
    starts = draw_world(crowdsim.load(keys | {"dispatch": {"max_labels": 1}}), 0).roster.visits["start"] / 3.6e6
    starts = starts[starts < 20 * 168]
    assert len(starts) == pytest.approx(1600, abs=4 * math.sqrt(2000 * 0.16))
    assert set(starts // 24 % 7) == {0, 3}
    assert stats.kstest(starts % 24, stats.uniform(8, 1).cdf).pvalue > 1e-4
