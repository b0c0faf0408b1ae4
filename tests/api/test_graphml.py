"""The quick GraphML writer is held against NetworkX's own."""

import networkx as nx

import crowdsim
from crowdsim.api.saving.graphml import graphml_text


def test_the_text_is_that_of_networkx(hostile_names):
    names = [*hostile_names, "100%s"]
    shifts = {name: {"start": "0:00", "end": "8:00", "staff": 1} for name in names}
    scenario = {
        "tasks": {"count": 30, "classes": {name: {"share": 1 / len(names)} for name in names}},
        "predictors": {"<&>": {"accuracy": 0.8, "shifts": shifts}, "others": {"accuracy": 0.7, "staff": 2}},
        "dispatch": {"labels_per_task": 3},
    }
    graph = crowdsim.simulate(scenario, "us", engine="simpy").graph()
    assert graph.number_of_edges() == 90
    assert graphml_text(graph) == "\n".join(nx.generate_graphml(graph))
