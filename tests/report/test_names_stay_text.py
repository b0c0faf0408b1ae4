"""A user's names come out as typed, and are never taken for markup, a formula or a path."""

import csv
import json

import networkx as nx
import pytest

import crowdsim


@pytest.fixture
def scenario(hostile_names):
    def group(hour, name):
        shift = {"start": f"{hour}:00", "end": "20:00", "staff": 1}
        return {"accuracy": 0.8, "service": "9min", "shifts": {name: shift}, "cost": {"per_hour": 1000}}

    kind = {"share": 1 / len(hostile_names), "on_time": {"share": 0.8, "within": "1h"}}
    return {
        "name": hostile_names[0],
        "description": " ".join(hostile_names),
        "duration": "2d",
        "replications": 2,
        "tasks": {"arrivals": {"per_hour": 2}, "classes": dict.fromkeys(hostile_names, kind)},
        "predictors": {name: group(hour, name) for hour, name in enumerate(hostile_names)},
        "dispatch": {"labels_per_task": 2, "max_labels": 3, "policies": "uni"},
    }


class Newest(crowdsim.Policy):
    name = "../<b>$x^$"

    def rank(self, task, predictor):
        return -task.number


def test_in_a_runs_page_figures_and_files(scenario, hostile_names, read, open_page, tmp_path):
    result, out = crowdsim.run(scenario, ["uni", Newest], engine="simpy", jobs=1), tmp_path / "a" / "out"
    page = read(result)
    result._page = lambda: page.html  # drawn once
    result.save(out)
    assert "b" not in page.tags and page.html.count("</script>") == 2  # the player's data and its script
    assert {*hostile_names, Newest.name} <= {text.removesuffix(": 1") for figure in page.figures for text in figure}
    assert all(name in page.text for name in (*hostile_names, Newest.name))
    open_page(page.html)
    open_page(page.html, 800)

    assert list(out.parent.iterdir()) == [out]
    graph = nx.read_graphml(out / "uni" / "graph.graphml")
    for attribute in ("group", "shift", "class"):
        assert set(nx.get_node_attributes(graph, attribute).values()) == set(hostile_names)
    for file, column in (("predictors.csv", "group"), ("predictors.csv", "shift"), ("tasks.csv", "class")):
        rows = csv.DictReader((out / "uni" / file).read_text("utf-8-sig").splitlines())
        assert {row[column] for row in rows} == {name.replace("=SUM", "'=SUM") for name in hostile_names}


def test_in_the_other_pages(scenario, hostile_names, read, open_page):
    proposal = crowdsim.load(scenario, {"name": "$x^$", "dispatch.labels_per_task": 3, "predictors.[bold]": None})
    compared = read(crowdsim.compare([scenario, proposal], engine="simpy", jobs=1))
    assert any("$x^$" in figure for figure in compared.figures)
    for page in (compared, read(crowdsim.check(scenario))):
        assert "b" not in page.tags and "<script" not in page.html
        assert all(name in page.text for name in hostile_names)
        open_page(page.html)


@pytest.mark.parametrize("words", [["check"], ["run", "--engine", "simpy"], ["compare", "--engine", "simpy", "s.json"]])
def test_in_the_terminal(scenario, hostile_names, command, tmp_path, words):
    (tmp_path / "s.json").write_text(json.dumps(scenario | {"name": "red\x1b[31m"}))
    said = command(*words, "s.json", "--no-report").stdout
    assert all(name in " ".join(said.split()) for name in hostile_names)
    assert "\x1b" not in said
