"""The player moves people along the streets, as the run did."""

import json
import re

import numpy as np
import pytest

import crowdsim


def player_data(html):
    return json.loads(re.search(r'id="player-data">(.*?)</script>', html, re.DOTALL)[1])


def test_each_way_drawn_is_as_long_as_the_journey_that_was_simulated():
    """The town's sites span 8.5 km, and its frame a fifth more. Shifts change, so people start again from base."""
    scenario = crowdsim.load("rounds", {"duration": "9d"})
    data = player_data(crowdsim.simulate(scenario, "oldest", engine="simpy").player())
    places, speeds = data["map"], [30, 18]
    assert len(places["labelWays"]) > 50
    for way, travel, person in zip(places["labelWays"], places["labelTravel"], data["labels"]["person"], strict=True):
        metres = 10.2 * np.hypot(*np.diff(places["ways"][way], axis=0).T).sum()
        assert metres == pytest.approx(travel * speeds[data["people"]["group"][person]] / 3.6, abs=40)


def test_a_guard_walks_to_the_site_and_stays_there(open_page):
    """The way of 20 minutes runs east and then north, so after 10 the guard is at the corner."""
    sites = {"base": {"x": 0, "y": 0, "weight": 0}, "<i>gate</i>": [1000, 1000]}
    keys = {
        "duration": "1d",
        "map": {"sites": sites, "streets": [[[0, 0], [1000, 0], [1000, 1000]]]},
        "tasks": {"every": "12h"},
        "predictors": {"guard": {"staff": 1, "speed": "6km/h", "service": "5min"}},
    }
    page = open_page(crowdsim.simulate(keys, "oldest", engine="simpy").player())

    def at(minutes):
        page.locator("[data-part=time]").fill(str(60 * minutes))
        place = page.locator(".patrol").get_attribute("transform")
        return [float(number) for number in re.findall(r"[\d.]+", place)], page.inner_text(".player-person small")

    assert at(10) == (pytest.approx([917, 917], abs=2), "to <i>gate</i>")
    assert at(22) == (pytest.approx([917, 83], abs=25), "at <i>gate</i>")
    assert at(300) == (pytest.approx([917, 83], abs=25), "free")
