"""Travel and trouble on a map, against closed forms and cases worked by hand."""

import math

import numpy as np
import pytest

import crowdsim

LINE = {"base": {"x": 0, "y": 0, "weight": 0}, "far": [3000, 0], "near": [1000, 0], "middle": [2000, 0]}


def one_round(sites, staff=1, **keys):
    predictors = {"foot": {"staff": staff, "speed": "6km/h", "service": "5min"}}
    return {"duration": "1d", "map": {"sites": sites}, "tasks": {"every": "1d"}, "predictors": predictors} | keys


def one_site(**trouble):
    return {
        "duration": "26w",
        "map": {"sites": {"gate": [0, 0]}},
        "trouble": {"per_day": 1} | trouble,
        "tasks": {"every": "4h"},
        "predictors": {"guard": {"staff": 1, "speed": "5km/h", "sensitivity": 0.7, "specificity": 1}},
        "dispatch": {"policies": ["oldest"], "agree": 1},
        "targets": {"found": {"share": 0.9, "within": "8h"}},
    }


def assert_near(result, measure, expected):
    """Within four standard errors. A 95% interval is about two of them to each side."""
    found = result.summary.loc["oldest", measure]
    assert found["mean"] == pytest.approx(expected, abs=found["high"] - found["low"] + 1e-9)
    assert found["high"] - found["low"] < 0.15 * expected


def test_trouble_waits_half_an_interval_and_another_for_each_miss():
    result = crowdsim.run(one_site())
    assert_near(result, "time_to_find_mean", (2 + 4 * 3 / 7) * 3600)
    assert_near(result, "found", 1 - 0.3**2)
    assert_near(result, "missed", 0.3)
    assert_near(result, "between_visits_mean", 4 * 3600)


def test_trouble_that_goes_away_unfound_counts_against_the_target():
    """It lasts for one check in two."""
    result = crowdsim.run(one_site(lasts="2h"))
    assert_near(result, "found", 0.5 * 0.7)
    assert result.to_dict()["policies"]["oldest"]["time_to_find_p90"] is None


def test_sites_along_a_line_are_taken_nearest_first():
    run = crowdsim.simulate(one_round(LINE), "oldest")
    assert run.tasks.set_index("site")["closed"].to_dict() == {"near": 900, "middle": 1800, "far": 2700}
    assert run.assignments[["start", "travel"]].values.tolist() == [[600, 600], [1500, 600], [2400, 600]]
    assert (run.measures["wait_mean"], run.measures["travel_share"]) == (1500, pytest.approx(2 / 3))


def test_the_nearest_of_the_free_goes():
    keys = one_round({"west": {"x": 0, "y": 0, "weight": 0}, "east": [6000, 0]})
    keys["predictors"]["other"] = keys["predictors"]["foot"] | {"base": "east"}
    assert crowdsim.simulate(keys, "oldest").assignments[["predictor", "travel"]].values.tolist() == [[1, 0]]


def test_a_round_skips_a_site_whose_last_check_is_open():
    keys = one_round({"gate": [0, 0]}, duration="6h", tasks={"every": "1h"})
    run = crowdsim.simulate(crowdsim.load(keys, {"predictors.foot.service": "150min"}), "oldest")
    assert (run.tasks["reason"] == "skipped").tolist() == [False, True, True] * 2
    assert run.measures["rounds_skipped"] == pytest.approx(2 / 3)
    assert run.measures["between_visits_max"] == 3 * 3600


def test_a_hot_site_has_more_calls_more_trouble_and_its_own_interval():
    keys = one_site() | {"duration": "8w"}
    keys["map"] = {"sites": {"cool": [0, 0], "hot": {"x": 50, "y": 0, "weight": 3, "every": "2h"}}}
    keys["tasks"] = {"classes": {"calls": {"arrivals": {"per_hour": 2}}, "checks": {"every": "4h"}}}
    run = crowdsim.simulate(crowdsim.load(keys, {"predictors.guard.sensitivity": 1}), "oldest")
    calls, checks = (run.tasks[run.tasks["class"] == name] for name in ("calls", "checks"))
    assert (calls["site"] == "hot").mean() == pytest.approx(0.75, abs=4 * math.sqrt(0.75 * 0.25 / len(calls)))
    assert set(calls["labels"]) == {1} and calls["decision"].isna().all()
    hot = checks[checks["site"] == "hot"]
    assert len(hot) == 2 * (len(checks) - len(hot)) == 8 * 7 * 12
    chance = 1 - math.exp(-3 * 2 / 24)
    assert hot["truth"].mean() == pytest.approx(chance, abs=4 * math.sqrt(chance * (1 - chance) / len(hot)))


def test_information_gain_weighs_a_likelier_site_against_the_way_there():
    def first_site(metres):
        sites = {"base": {"x": 0, "y": 0, "weight": 0}, "cool": [100, 0], "hot": {"x": -metres, "y": 0, "weight": 5}}
        keys = one_site(per_day=0.05) | {"map": {"sites": sites}, "duration": "9h"}
        run = crowdsim.simulate(keys, "ig")
        return run.tasks["site"][run.assignments["task"][0]]

    assert (first_site(200), first_site(2000)) == ("hot", "cool")


def test_one_patrols_round_is_near_a_good_tour(public):
    import pandas as pd

    from crowdsim.scenario.maps.network import network_of

    incidents = pd.read_csv(public / "maps" / "montreal_incidents.csv").drop_duplicates(["lon", "lat"])[:100]
    sites = {f"s{n}": {"lon": row.lon, "lat": row.lat} for n, row in enumerate(incidents.itertuples())}
    streets = str(public / "maps" / "montreal_streets.geojson")
    scenario = crowdsim.load(one_round(sites), {"map.streets": streets})
    metres, run = network_of(scenario.map).metres, crowdsim.simulate(scenario, "oldest")
    tour = run.assignments["task"].tolist()

    def length(order):
        return metres[order[:-1], order[1:]].sum()

    assert run.assignments["travel"].sum() == pytest.approx(length(tour) * 0.6, rel=1e-4)
    best, improved = np.array(tour), True
    while improved:
        improved = False
        for first in range(1, 99):
            for last in range(first + 2, 101):
                turned = np.concatenate((best[:first], best[first:last][::-1], best[last:]))
                if length(turned) < length(best) - 1e-6:
                    best, improved = turned, True
    assert length(tour) < 1.35 * length(best)
