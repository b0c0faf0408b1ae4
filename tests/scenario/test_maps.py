"""How sites and streets are read, the distances between them, and what is refused."""

import json

import networkx as nx
import pytest

import crowdsim
from crowdsim.scenario.maps.network import network_of
from crowdsim.scenario.maps.site_file import read_sites
from crowdsim.scenario.values.ranges import parse_values

PATROL = {"duration": "1d", "tasks": {"every": "8h"}, "predictors": {"cars": {"staff": 1, "speed": "30km/h"}}}
DEGREE = 111_195  # metres, along a meridian
BLOCK = [[0, 0], [1000, 0], [1000, 1000], [0, 1000], [0, 0]]


def geojson(file, *streets):
    features = [
        {"type": "Feature", "properties": {"oneway": way}, "geometry": {"type": "LineString", "coordinates": points}}
        for points, way in streets
    ]
    file.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return str(file)


def metres(**places):
    return network_of(crowdsim.load(PATROL | {"map": places}).map).metres


def test_without_streets_travel_is_straight():
    assert metres(sites={"a": [0, 0], "b": [300, 400]})[0, 1] == 500
    north = {"a": {"lon": 10, "lat": 60}, "b": {"lon": 10, "lat": 60.01}, "c": {"lon": 10.02, "lat": 60}}
    assert metres(sites=north)[0, 1:] == pytest.approx([DEGREE / 100] * 2, rel=0.001)


@pytest.mark.parametrize(("way", "there", "back"), [("no", 630, 630), ("yes", 630, 3430), ("-1", 3430, 630)])
def test_a_site_joins_at_the_nearest_point_and_one_way_streets_hold(tmp_path, way, there, back):
    found = metres(sites={"a": [200, -30], "b": [800, 0]}, streets=geojson(tmp_path / "s.geojson", (BLOCK, way)))
    assert (found[0, 1], found[1, 0]) == pytest.approx((there, back))


def test_osmnx_edges_keep_their_direction_and_length(tmp_path):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from([(1, {"x": "4.0", "y": "50.0"}), (2, {"x": "4.0", "y": "50.01"})])
    graph.add_edge(1, 2, length="1500")
    graph.add_edge(2, 1, length="2000.2", geometry="LINESTRING (4 50.01, 4.01 50.005, 4 50)")
    nx.write_graphml(graph, tmp_path / "s.graphml")
    sites = {"a": {"lon": 4, "lat": 50}, "b": {"lon": 4, "lat": 50.01}}
    found = metres(sites=sites, streets=str(tmp_path / "s.graphml"))
    assert (found[0, 1], found[1, 0]) == pytest.approx((1500, 2000))


def test_a_saved_scenario_stands_without_its_files(tmp_path):
    (tmp_path / "sites.csv").write_text("Name;X (m);Y (m);Weight;Every\ndepot;0;0;0;\ngate;1000;500;2,5;4h\n")
    geojson(tmp_path / "streets.geojson", (BLOCK, "yes"))
    (tmp_path / "town.json").write_text(
        json.dumps(PATROL | {"map": {"sites": "sites.csv", "streets": "streets.geojson"}})
    )
    scenario = crowdsim.load(tmp_path / "town.json")
    for file in tmp_path.iterdir():
        file.unlink()
    (tmp_path / "saved.yaml").write_text(scenario.to_yaml())
    for again in map(crowdsim.load, (scenario.resolved(), tmp_path / "saved.yaml")):
        assert (again.map.sites["gate"].weight, again.map.sites["gate"].every) == (2.5, 4 * 3600)
        assert network_of(again.map).metres.ravel() == pytest.approx([0, 1500, 2500, 0])


def test_a_row_of_totals_is_no_site_but_a_site_may_have_that_name(tmp_path):
    for last, names in (("Total,400,600", ["a", "b"]), ("Total,,", ["a", "b"]), ("Total,50,70", ["a", "b", "Total"])):
        (tmp_path / "sites.csv").write_text(f"name,x,y\na,100,200\nb,300,400\n{last}\n")
        assert list(crowdsim.load(PATROL | {"map": {"sites": str(tmp_path / "sites.csv")}}).map.sites) == names


@pytest.mark.parametrize(
    ("keys", "terms"),
    [({"properties": {"oneway": "T"}}, "unclear"), ({"crs": {"properties": {"name": "EPSG::3857"}}}, "Mercator")],
)
def test_streets_that_would_give_wrong_distances_are_refused(tmp_path, keys, terms):
    street = {"type": "Feature", "geometry": {"type": "LineString", "coordinates": BLOCK}}
    (tmp_path / "s.geojson").write_text(json.dumps(street | keys))
    with pytest.raises(crowdsim.InputError, match=terms):
        metres(sites={"a": [0, 0]}, streets=str(tmp_path / "s.geojson"))


def test_a_site_pasted_with_a_no_break_space_has_the_name_that_one_would_type(tmp_path):
    (tmp_path / "sites.csv").write_text("name,x,y\nOld\u00a0Town,0,0\n", encoding="utf-8")
    assert list(read_sites(tmp_path / "sites.csv")) == ["Old Town"]


def test_streets_beyond_their_limits_are_refused(tmp_path):
    long_street = [[metre, 0] for metre in range(60_001)]
    with pytest.raises(crowdsim.InputError, match="over the limit of 60,000 points"):
        metres(sites={"a": [0, 0]}, streets=geojson(tmp_path / "s.geojson", (long_street, "no")))
    with (tmp_path / "s.geojson").open("wb") as stream:
        stream.truncate(101_000_000)
    with pytest.raises(crowdsim.InputError, match=r"101 MB, and the limit is 100 MB\. Cut the map"):
        metres(sites={"a": [0, 0]}, streets=str(tmp_path / "s.geojson"))


def test_a_speed_can_be_a_guess_or_a_range():
    keys = PATROL | {"map": {"sites": {"a": [0, 0]}}, "targets": {"utilisation": 0.9}}
    scenario = crowdsim.load(keys | {"unsure": {"predictors.cars.speed": "10mph..5m/s"}})
    law = crowdsim.load(scenario.resolved()).unsure["predictors.cars.speed"].law
    assert (law.low, law.high) == pytest.approx((16.09344, 18))
    assert list(parse_values("20km/h..40km/h:10km/h", "speed")) == ["20km/h", "30km/h", "40km/h"]


TOWN = [[-73.6, 45.5], [-73.59, 45.5], [-73.59, 45.51]]
HERE = {"lon": -73.6, "lat": 45.5}


@pytest.mark.parametrize(
    ("sites", "streets", "overrides", "terms"),
    [
        ({"a": HERE, "b": [0, 0]}, None, {}, "mixed"),
        ({"a": {"lon": 37.7, "lat": -122.4}}, None, {}, "swapped"),
        ({"a": {"lon": 45.505, "lat": -73.595}}, [TOWN], {}, "swapped"),
        ({"a": HERE, "b": HERE, "c": {"lon": 45.5, "lat": -73.6}}, None, {}, "swapped"),
        ({"a": [-73.6, 45.5], "b": [-73.59, 45.51]}, None, {}, "degrees"),
        ({"a": [0, 0], "b": [50, 50]}, [TOWN], {}, "mixed"),
        ({"a": [0, 0], "b": [2000, 0]}, [BLOCK], {}, "1,000 m from any street"),
        ({"a": [0, 0], "b": [0, 9], "c": [1300, 0]}, [BLOCK, [[1300, 0], [1400, 0]]], {}, "unreachable"),
        ({"depot": [0, 0]}, None, {"predictors.cars.base": "depo"}, "`depot`?"),
        ({"a": [0, 0]}, None, {"predictors.cars.speed": 30}, "no unit"),
        ({"a": [0, 0]}, None, {"predictors.cars.speed": None}, "`speed`"),
        ({"a": [0, 0]}, None, {"map": None}, "`count`"),
        ({"a": [0, 0]}, None, {"map.sites": "gone.csv"}, "gone.csv"),
        ({"a": [0, 0]}, None, {"targets.found": {"share": 0.9, "within": "1h"}}, "`trouble`"),
    ],
)
def test_a_map_that_cannot_be_right_is_refused(sites, streets, overrides, terms):
    with pytest.raises(crowdsim.InputError) as raised:
        crowdsim.load(PATROL | {"map": {"sites": sites, "streets": streets}}, overrides)
    assert terms in str(raised.value)
