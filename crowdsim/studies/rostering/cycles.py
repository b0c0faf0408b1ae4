"""From a flow to one rolling roster: its closed walks, and how to join them."""

from collections import Counter
from itertools import combinations, product
from typing import NamedTuple

from crowdsim.studies.rostering.duties import SUNDAY
from crowdsim.studies.rostering.rules import Rules, Step

Walk = list[Step]
"""It ends in the state in which it begins."""

_LOOK_AHEAD = 10  # days; places in a walk that agree for so long are tried only once


class _Entry(NamedTuple):
    """The first steps of someone who enters a walk from another, until they are as they would have been anyway."""

    steps: list[Step]
    added_penalty: int


def closed_walks(flow: Counter[Step]) -> list[Walk]:
    """An Euler circuit for each part of the flow that hangs together."""
    import networkx as nx

    graph = nx.MultiDiGraph()
    graph.add_edges_from((step.before, step.after, {"step": step}) for step in flow.elements())
    # Numbers, unlike states, come out of a set in the same order in every process.
    graph = nx.convert_node_labels_to_integers(graph)
    parts = [graph.subgraph(nodes).copy() for nodes in nx.weakly_connected_components(graph)]
    return [[part.edges[edge]["step"] for edge in nx.eulerian_circuit(part, keys=True)] for part in parts]


def joined(walks: list[Walk], rules: Rules) -> list[Walk]:
    """As few walks as can be made by letting two of them swap their futures on some weekday."""
    for one, other in combinations(range(len(walks)), 2):
        if both := _splice(walks[one], walks[other], rules):
            return joined([both, *(walk for number, walk in enumerate(walks) if number not in (one, other))], rules)
    return walks


def from_monday(walk: Walk) -> Walk:
    return _from(walk, -walk[0].before.day % 7)


def _splice(one: Walk, other: Walk, rules: Rules) -> Walk | None:
    """The two as one, at the place where that adds the least penalty. None if the rules allow it nowhere."""
    best: tuple[int, int, _Entry, _Entry] | None = None
    least = None
    for here, there in product(_places(one), _places(other)):
        if one[here].before.day != other[there].before.day:
            continue
        into_one, into_other = _enter(one, here, other[there], rules), _enter(other, there, one[here], rules)
        if into_one and into_other:
            added = into_one.added_penalty + into_other.added_penalty
            if least is None or added < least:
                best, least = (here, there, into_one, into_other), added
    if best is None:
        return None
    here, there, into_one, into_other = best
    first = into_one.steps + _from(one, here)[len(into_one.steps) :]
    return first + into_other.steps + _from(other, there)[len(into_other.steps) :]


def _places(walk: Walk) -> list[int]:
    """Where a walk may be cut. Never within a weekend, which could then count for two lines."""
    twice = walk + walk[:_LOOK_AHEAD]
    alike = {tuple(twice[at : at + _LOOK_AHEAD]): at for at, step in enumerate(walk) if step.before.day != SUNDAY}
    return list(alike.values())


def _enter(walk: Walk, place: int, instead_of: Step, rules: Rules) -> _Entry | None:
    state, steps, added = instead_of.before, [], 0
    for offset in range(len(walk)):
        usual = walk[(place + offset) % len(walk)]
        step = rules.step(state, usual.duty)
        if step is None:
            return None
        steps.append(step)
        state, added = step.after, added + step.penalty - usual.penalty
        if state == usual.after:
            return _Entry(steps, added)
    return None


def _from(walk: Walk, place: int) -> Walk:
    return walk[place:] + walk[:place]
