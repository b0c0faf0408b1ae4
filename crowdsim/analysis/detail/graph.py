"""Who labelled what, as a bipartite graph (Manino et al. 2019, Section 2)."""

import networkx as nx
import numpy as np
import pandas as pd

from crowdsim.dispatch.rules import REASONS
from crowdsim.engines.records import Records
from crowdsim.printable import printable

MOST_EDGES = 100_000
TASKS, PREDICTORS = 0, 1  # the nodes' `bipartite`


def bipartite_graph(records: Records, idle: bool = True) -> nx.Graph:
    """Tasks `t0`..., predictors `p0`... and an edge for each of the first 100,000 assignments. Times are in seconds.

    An edge's `order` is its row in the assignments, `position` its place among its task's labels and `depth` its place
    in its predictor's visit. Those two count from 1. The graph's `assignments` is the number in the whole run.
    On a map, a task has its `site`, and an edge's `travel` comes before its `start`.
    Without `idle`, it leaves out the people who have no edge.
    """
    assignments = records.assignments[:MOST_EDGES]
    total, tasks, people = len(records.assignments), len(records.tasks), len(records.people)
    graph: nx.Graph = nx.Graph(policy=printable(records.policy), assignments=total)
    if total > MOST_EDGES:
        graph.graph["note"] = f"Only the first {MOST_EDGES:,} of {total:,} assignments are in this graph."
        tasks, people = int(assignments["task"].max()) + 1, int(assignments["predictor"].max()) + 1
    _add_tasks(graph, records, tasks)
    _add_predictors(graph, records, people)
    frame = pd.DataFrame({name: assignments[name] for name in ("task", "visit")})
    edges = _rows(
        order=np.arange(len(assignments)),
        start=(assignments["start"] + assignments["travel"]) / 1000,
        end=assignments["end"] / 1000,
        label=assignments["label"],
        step=assignments["step"],
        collision=assignments["collision"].astype(int),
        used=assignments["used"].astype(int),
        position=frame.groupby("task").cumcount().to_numpy() + 1,
        depth=frame.groupby("visit").cumcount().to_numpy() + 1,
        **({"travel": assignments["travel"] / 1000} if records.scenario.map else {}),
    )
    if records.scenario.has_steps:
        names = [printable(stage.step_name or "") for stage in records.scenario.stages]
        for edge, stage in zip(edges, assignments["stage"].tolist(), strict=True):
            edge["step_name"] = names[stage]
    if not records.scenario.has_accuracy:
        _forget_answers(graph, edges)
    if records.scenario.answers:
        _name_answers(graph, edges, records.scenario.answers)
    ends = zip(assignments["task"].tolist(), assignments["predictor"].tolist(), edges, strict=True)
    graph.add_edges_from((f"t{task}", f"p{predictor}", edge) for task, predictor, edge in ends)
    if not idle:
        graph.remove_nodes_from(f"p{number}" for number in np.setdiff1d(np.arange(people), assignments["predictor"]))
    return graph


def _forget_answers(graph: nx.Graph, edges: list[dict[str, object]]) -> None:
    """In work without accuracy, truths, labels and rates are only stand-ins."""
    for attributes in (*graph.nodes.values(), *edges):
        for name in ("truth", "decision", "sensitivity", "specificity", "label", "step"):
            attributes.pop(name, None)


def _name_answers(graph: nx.Graph, edges: list[dict[str, object]], answers: list[str]) -> None:
    """A task that has no decision is given none. A person has one rate, which is their accuracy."""
    names: dict[object, str] = dict(enumerate(map(printable, answers)))
    for attributes in (*graph.nodes.values(), *edges):
        for name in ("truth", "decision", "label"):
            if (number := attributes.pop(name, None)) in names:
                attributes[name] = names[number]
        if attributes.pop("specificity", None) is not None:
            attributes["accuracy"] = attributes.pop("sensitivity")


def _add_tasks(graph: nx.Graph, records: Records, count: int) -> None:
    tasks, outcomes = records.tasks[:count], records.outcomes[:count]
    names, places = [load.name for load in records.scenario.task_classes], records.scenario.map
    classes = [{} if name is None else {"class": printable(name)} for name in names]
    nodes = _rows(
        bipartite=np.full(count, TASKS),
        arrived=tasks["arrived"] / 1000,
        closed=outcomes["closed"] / 1000,
        reason=np.array(REASONS, object)[outcomes["reason"]],
        truth=tasks["truth"],
        decision=outcomes["decision"],
        **({"site": np.array(list(map(printable, places.sites)), object)[tasks["site"]]} if places else {}),
    )
    class_numbers = tasks["task_class"].tolist()
    graph.add_nodes_from((f"t{number}", node | classes[class_numbers[number]]) for number, node in enumerate(nodes))


def _add_predictors(graph: nx.Graph, records: Records, count: int) -> None:
    people = records.people[:count]
    teams = [
        {"group": printable(team.group_name)} | ({"shift": printable(team.shift_name or "")} if team.shift else {})
        for team in records.scenario.teams
    ]
    nodes = _rows(
        bipartite=np.full(count, PREDICTORS), sensitivity=people["sensitivity"], specificity=people["specificity"]
    )
    places = people["team"].tolist()
    graph.add_nodes_from((f"p{number}", node | teams[places[number]]) for number, node in enumerate(nodes))


def _rows(**columns: np.ndarray) -> list[dict[str, object]]:
    """As Python's own numbers, so that GraphML declares each attribute once, with a plain type."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
