"""What the bipartite graph says about collisions and arrivals. Everything here is read from the graph alone."""

import math
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd

from crowdsim.analysis.detail.graph import PREDICTORS, TASKS

PAIRED_PREDICTORS = 300  # pairs are counted among so many of the busiest, since they grow as the square
_STEPS = 40  # points on a curve
_LEAST_LABELS = 30  # behind one point of a collision rate, where there are so many
_EXCERPT_NODES, _EXCERPT_EDGES = 12, 30


@dataclass(frozen=True)
class Sharing:
    """How often two of the busiest predictors have labelled the same task."""

    among: int
    pairs: float  # the share of pairs with a task in common
    most: int  # tasks in common, for the closest pair


@dataclass(frozen=True)
class Network:
    """Predictors count only if they gave a label. Each table of collisions has `labels`, `collisions` and `rate`."""

    edges: int
    assignments: int  # in the whole run, of which the graph holds the first `edges`
    task_degrees: pd.Series  # the share of tasks with each number of labels
    predictors: int
    typical_load: float  # the median degree of a predictor
    heaviest_load: int
    loads: pd.Series  # by rank, busiest first, the degrees of up to 200 evenly spaced predictors
    busiest: int  # a tenth of the predictors, rounded up
    busiest_share: float  # of the labels, given by those
    growth: pd.DataFrame  # by time, the mean degree of the `tasks` and of the `predictors` that have come so far
    components: int
    largest_component: float  # its share of the labelled tasks
    sharing: Sharing | None
    collisions: int
    by_time: pd.DataFrame
    by_depth: pd.DataFrame
    by_position: pd.DataFrame
    by_group: pd.DataFrame
    excerpt: pd.DataFrame  # a few successive edges: task, predictor, group, start, label, collision


def study_network(graph: nx.Graph) -> Network | None:
    """None if no label was given."""
    if not graph.number_of_edges():
        return None
    tasks = [node for node, side in graph.nodes(data="bipartite") if side == TASKS]
    working = [node for node, side in graph.nodes(data="bipartite") if side == PREDICTORS and graph.degree[node]]
    working.sort(key=lambda node: -graph.degree[node])
    loads = np.array([graph.degree[node] for node in working])
    edges = _edges(graph, tasks)
    parts = [sum(node.startswith("t") for node in part) for part in nx.connected_components(graph) if len(part) > 1]
    ranks = np.unique(np.linspace(1, len(loads), 200).round().astype(int))
    busiest = math.ceil(len(loads) / 10)
    return Network(
        edges=len(edges),
        assignments=graph.graph["assignments"],
        task_degrees=pd.Series([graph.degree[node] for node in tasks]).value_counts(normalize=True).sort_index(),
        predictors=len(working),
        typical_load=float(np.median(loads)),
        heaviest_load=int(loads[0]),
        loads=pd.Series(loads[ranks - 1], ranks),
        busiest=busiest,
        busiest_share=float(loads[:busiest].sum() / loads.sum()),
        growth=_growth(edges, np.array([graph.nodes[node]["arrived"] for node in tasks])),
        components=len(parts),
        largest_component=max(parts) / sum(parts),
        sharing=_sharing(graph, working[:PAIRED_PREDICTORS], tasks),
        collisions=int(edges["collision"].sum()),
        by_time=_collisions_along(edges, "start"),
        by_depth=_collisions_along(edges, "depth"),
        by_position=_collisions_along(edges, "position"),
        by_group=_collisions(edges, edges["group"]),
        excerpt=_excerpt(edges),
    )


def _edges(graph: nx.Graph, tasks: list[str]) -> pd.DataFrame:
    """In the order made."""
    kept = ["order", "start", "label", "collision", "depth", "position"]
    rows = [
        (task, predictor, graph.nodes[predictor]["group"], *(edge[name] for name in kept))
        for task, predictor, edge in graph.edges(tasks, data=True)
    ]
    return pd.DataFrame(rows, columns=["task", "predictor", "group", *kept]).sort_values("order", ignore_index=True)


def _growth(edges: pd.DataFrame, arrivals: np.ndarray) -> pd.DataFrame:
    starts = edges["start"].to_numpy()
    times = np.unique(np.linspace(starts[0], starts[-1], _STEPS + 1))
    labels = np.searchsorted(starts, times, side="right")
    came = {"tasks": arrivals, "predictors": edges.drop_duplicates("predictor")["start"].to_numpy()}
    return pd.DataFrame({side: labels / np.searchsorted(at, times, side="right") for side, at in came.items()}, times)


def _sharing(graph: nx.Graph, predictors: list[str], tasks: list[str]) -> Sharing | None:
    if len(predictors) < 2:
        return None
    labelled = nx.bipartite.biadjacency_matrix(graph, predictors, tasks, dtype=np.int64)
    common = (labelled @ labelled.T).toarray()[np.triu_indices(len(predictors), 1)]
    return Sharing(len(predictors), float(np.mean(common > 0)), int(common.max()))


def _collisions(edges: pd.DataFrame, keys: pd.Series) -> pd.DataFrame:
    return edges.groupby(keys, sort=False)["collision"].agg(labels="size", collisions="sum", rate="mean")


def _collisions_along(edges: pd.DataFrame, column: str) -> pd.DataFrame:
    """By the mean of `column` in runs of its values. Thin runs are joined, as their rate would be noise."""
    counts = edges[column].value_counts().sort_index()
    enough = max(_LEAST_LABELS, math.ceil(len(edges) / _STEPS))
    runs, run, held, left = [], 0, 0, len(edges)
    for count in counts.tolist():
        if held >= enough and left >= _LEAST_LABELS:
            run, held = run + 1, 0
        runs.append(run)
        held, left = held + count, left - count
    middles = edges.groupby(edges[column].map(pd.Series(runs, counts.index)))[column].transform("mean")
    return _collisions(edges, middles).sort_index()


def _excerpt(edges: pd.DataFrame) -> pd.DataFrame:
    """As many as can be drawn legibly, from just before the middle collision, or else from the middle of the run."""
    collided = np.flatnonzero(edges["collision"])
    middle = collided[len(collided) // 2] if len(collided) else len(edges) // 2
    first = max(0, min(middle - _EXCERPT_NODES // 2, len(edges) - _EXCERPT_NODES))
    window = edges.iloc[first : first + _EXCERPT_EDGES]
    nodes = np.maximum(*((~window[side].duplicated()).cumsum() for side in ("task", "predictor")))
    return window[nodes <= _EXCERPT_NODES]
