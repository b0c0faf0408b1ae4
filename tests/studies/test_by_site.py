"""A run on a map: each site's figures, skipped checks, and what is said of them."""

import math

import pytest

import crowdsim


def street(every="1h", service="10min", **group):
    """Three sites, 1, 2 and 3 km from a base, and a guard who walks a kilometre in 10 minutes."""
    sites = {"base": {"x": 0, "y": 0, "weight": 0}, "near": [1000, 0], "middle": [2000, 0], "far": [3000, 0]}
    return {
        "domain": "patrol",
        "duration": "8d",
        "warmup": "1d",
        "replications": 2,
        "map": {"sites": sites},
        "tasks": {"every": every},
        "predictors": {"guard": {"speed": "6km/h", "service": service} | (group or {"staff": 1})},
    }


def one_gate(service, **group):
    return street(service=service, **group) | {"map": {"sites": {"gate": [0, 0]}}}


def test_each_sites_figures_are_those_of_a_walk_worked_by_hand(tmp_path):
    """The guard walks up and back in turn, so the ends are seen after 80 and 160 minutes, and the middle after 120."""
    result = crowdsim.run(street("2h"))
    sites = result.sites.set_index("name")
    assert sites["checks"].tolist() == [0, 84, 84, 84]
    assert sites["between_visits_max"].tolist()[1:] == [160 * 60, 120 * 60, 160 * 60]
    assert sites["between_visits_mean"].tolist()[1:] == pytest.approx([7200] * 3)
    assert not sites["neglected"].any() and result.warnings == []
    assert result.to_dict()["load"]["oldest"] == pytest.approx(50 / 120, abs=0.005)  # 30 minutes there, 20 on the way
    result.save(tmp_path)
    assert (tmp_path / "sites.csv").read_text(encoding="utf-8-sig").startswith("policy,name,x,y,weight,every,checks,")


def test_each_sites_time_to_find_follows_its_own_interval():
    """With no travel and no misses, it is half the interval, and even over it."""
    keys = one_gate("0s") | {"trouble": {"per_day": 2}, "tasks": {"every": "4h"}, "replications": 30}
    keys["map"] = {"sites": {"usual": [0, 0], "rare": {"x": 0, "y": 0, "every": "12h"}}}
    keys["predictors"]["guard"]["accuracy"] = 0.999999
    keys |= {"dispatch": {"policies": "oldest", "agree": 1}, "targets": {"found": {"share": 0.5, "within": "4h"}}}
    result = crowdsim.run(keys)
    sites, episodes = result.sites.set_index("name"), 30 * 2 * 4.5  # of each site that are early enough to time
    for name, hours in (("usual", 4), ("rare", 12)):
        error = hours / math.sqrt(12 * episodes)
        assert sites["time_to_find_mean"][name] / 3600 == pytest.approx(hours / 2, abs=4 * error)
    assert sites["found"].tolist() == pytest.approx([1, 1 / 3], abs=4 * math.sqrt(2 / 9 / episodes))
    assert result.to_dict()["targets"]["oldest"]["found"] == "met"
    assert result.to_dict()["neglected"] == {"oldest": ["rare"]}
    assert "1 site is neglected" in result.answer.headline
    assert "The neglected site is rare." in " ".join(result.answer.sentences)


def test_skipped_checks_do_not_hide_an_overload():
    """A check of 110 minutes falls due each hour, so every other one is skipped."""
    result = crowdsim.run(one_gate("110min"))
    assert result.to_dict()["load"]["oldest"] == pytest.approx(110 / 60, abs=0.01)
    assert result.to_dict()["overloaded"]["oldest"] and result.recommended is None
    assert "50.0% of checks are skipped" in result.answer.headline and "pile" not in result.answer.headline


def test_checks_skipped_while_closed_are_told_but_are_no_overload():
    """Of 24 hourly checks, 7 are done as they come, and one waits for the shift. All would take 145% of its time."""
    result = crowdsim.run(one_gate("29min", shifts={"day": {"start": "08:00", "end": "15:59", "staff": 1}}))
    assert not result.to_dict()["overloaded"]["oldest"]
    assert result.answer.tone == "unclear" and "66.7% of checks are skipped" in result.answer.headline
    assert any("67% of checks are skipped" in warning for warning in result.warnings)


def test_the_graph_has_the_times_of_the_assignments():
    run = crowdsim.simulate(street("2h"), "oldest")
    graph = run.graph()
    assert (graph.nodes["t0"]["site"], graph.edges["t0", "p0"]["start"]) == ("near", 600)
    assert (graph.edges["t1", "p0"]["start"], graph.edges["t1", "p0"]["travel"]) == (1800, 600)


def test_the_shipped_town_meets_its_targets_without_a_warning():
    result = crowdsim.run("rounds", "oldest")
    assert (result.answer.tone, result.warnings) == ("met", [])


def test_the_pages_tell_of_the_map_and_keep_names_as_text():
    keys = street("20min") | {"duration": "2d"}
    keys["map"]["sites"]["<b>yard</b>"] = [3000, 400]
    keys["map"]["streets"] = [[[x, 0], [x + 5, 0]] for x in range(0, 3000, 5)]
    page = crowdsim.run(keys).to_html()
    assert "The neglected sites under" in page and "&lt;b&gt;yard" in page and "<b>yard" not in page
    assert "along 3.0 km of streets" in page and "two_way" not in page
    assert "The furthest site from there, &lt;b&gt;yard&lt;/b&gt;, is 34 min away." in page


def test_a_comparison_tells_the_time_to_find_trouble_and_not_the_turnaround():
    keys = one_gate("1min", staff=1, accuracy=0.9) | {"trouble": {"per_day": 5}, "replications": 5}
    keys["dispatch"] = {"policies": "oldest", "agree": 1}
    rarer = keys | {"name": "rarer", "tasks": {"every": "6h"}}
    rarer["map"] = keys["map"] | {"streets": [[[x, 0], [x + 9, 0]] for x in range(0, 90, 9)]}
    result = crowdsim.compare([keys, rarer])
    headline = result.answer.headline
    assert ">its own<" in result.to_html()
    assert "more to find trouble" in headline and "turnaround" not in headline
