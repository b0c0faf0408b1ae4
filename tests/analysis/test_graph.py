import io

import networkx as nx
import pytest

from crowdsim.analysis.detail import graph as graphs
from crowdsim.analysis.detail.graph import bipartite_graph
from crowdsim.analysis.detail.network import study_network
from crowdsim.engines.agents.engine import simulate
from crowdsim.scenario.loading import load
from crowdsim.world.world import draw_world


def records(predictors, count=4, quota=2):
    scenario = load({"tasks": {"count": count}, "predictors": predictors, "dispatch": {"labels_per_task": quota}})
    return simulate(draw_world(scenario, 0), "uni")


@pytest.fixture
def fast_and_slow():
    """Slow takes task 1. Fast labels 0, 2 and 3, finds their own task 0 first in line, and takes 1 instead."""
    fast, slow = ({"accuracy": 0.8, "staff": 1, "service": service} for service in ("1min", "10min"))
    return records({"fast": fast, "slow": slow})


def test_edges_carry_what_happened(fast_and_slow):
    graph = bipartite_graph(fast_and_slow)
    assert dict(graph.nodes(data="bipartite")) == {"t0": 0, "t1": 0, "t2": 0, "t3": 0, "p0": 1, "p1": 1}
    facts = ("start", "end", "collision", "depth", "position")
    assert [[graph["p0"][f"t{task}"][fact] for fact in facts] for task in range(4)] == [
        [0, 60, 0, 1, 1],
        [180, 240, 1, 4, 2],
        [60, 120, 0, 2, 1],
        [120, 180, 0, 3, 1],
    ]
    assert [graph["p1"]["t3"][fact] for fact in facts] == [1800, 2400, 0, 4, 2]


def test_the_study_of_a_graph_worked_by_hand(fast_and_slow):
    network = study_network(bipartite_graph(fast_and_slow))
    assert (network.edges, network.collisions, network.components, network.predictors) == (8, 1, 1, 2)
    assert network.task_degrees.to_dict() == {2: 1}
    assert network.by_group["rate"].to_dict() == {"fast": 0.25, "slow": 0}
    assert (network.sharing.pairs, network.sharing.most) == (1, 4)
    assert (network.busiest, network.busiest_share) == (1, 0.5)
    assert network.growth.iloc[[0, -1]].to_dict("list") == {"tasks": [0.5, 2], "predictors": [1, 4]}
    assert len(network.excerpt) == 8


def test_one_label_a_person_makes_a_component_of_each_task():
    crowd = {"accuracy": 0.8, "arrivals": {"per_hour": 60}, "capacity": 1}
    network = study_network(bipartite_graph(records({"crowd": crowd}, count=100, quota=3)))
    assert (network.components, network.largest_component, network.collisions) == (100, 0.01, 0)
    assert network.sharing.pairs == pytest.approx(2 / 299)
    assert network.by_position["labels"].to_dict() == {1: 100, 2: 100, 3: 100}
    assert network.by_time["labels"].tolist() == [30] * 10


def test_a_long_run_is_cut_and_says_so(fast_and_slow, monkeypatch):
    monkeypatch.setattr(graphs, "MOST_EDGES", 3)
    graph = bipartite_graph(fast_and_slow)
    assert sorted(graph) == ["p0", "p1", "t0", "t1", "t2"]
    assert graph.graph["note"] == "Only the first 3 of 8 assignments are in this graph."


def test_names_survive_graphml(hostile_names):
    groups = {name: {"accuracy": 0.8, "staff": 1} for name in hostile_names}
    graph, file = bipartite_graph(records(groups)), io.BytesIO()
    nx.write_graphml(graph, file)
    read = nx.parse_graphml(file.getvalue().decode())
    assert [read.nodes[f"p{number}"]["group"] for number in range(len(groups))] == hostile_names
    assert nx.utils.edges_equal(read.edges(data=True), graph.edges(data=True))
