"""A few groups of similar people, so that a scenario keeps each person's two rates together."""

from dataclasses import dataclass, replace

import numpy as np

from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.recorded import Floats, Indices

SMALL_PANEL = 12
_MOST_GROUPS = 6
_ALIKE = 0.015
"""People whose rates have a smaller standard deviation are not worth telling apart."""


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    people: Indices
    labels: int
    sensitivity: float  # means over the group's labels, not over its people
    specificity: float
    shared_errors: float
    confusion: Floats | None = None  # with named answers; both rates are then the accuracy


def group_people(fitted: Parameters, labels: Indices, names: list[str]) -> list[Group]:
    parts, grouped = partition(fitted.rates, labels), as_grouped(fitted, labels)
    groups = []
    for key, part in zip(group_names(names, len(parts)), parts, strict=True):
        specificity, sensitivity = grouped.rates[part[0]].tolist()
        shared = 1.0 if grouped.shared is None else float(grouped.shared[part[0]])
        groups.append(Group(key, part, int(labels[part].sum()), sensitivity, specificity, shared))
    return groups


def group_names(people: list[str], groups: int) -> list[str]:
    """In a small panel, each person is a group."""
    return _keys(people) if len(people) <= SMALL_PANEL else [f"group_{place + 1}" for place in range(groups)]


def as_grouped(fitted: Parameters, labels: Indices) -> Parameters:
    """The model as a scenario holds it: each person's figures are replaced by those of their group."""
    parts = partition(fitted.rates, labels)

    def means(values: Floats) -> Floats:
        grouped = np.empty_like(values)
        for part in parts:
            grouped[part] = np.average(values[part], axis=0, weights=labels[part])
        return grouped

    return replace(fitted, rates=means(fitted.rates), shared=None if fitted.shared is None else means(fitted.shared))


def partition(rates: Floats, labels: np.ndarray) -> list[Indices]:
    """A group each in a small panel. A crowd is halved again and again, and its best group comes first."""
    everyone = np.arange(len(rates))
    if len(everyone) <= SMALL_PANEL:
        return list(everyone[:, None])
    parts = [everyone]
    while len(parts) < _MOST_GROUPS:
        splits = [_split(rates[part], labels[part]) for part in parts]
        widest = int(np.argmax([scatter for scatter, _ in splits]))
        scatter, side = splits[widest]
        if not scatter:
            break
        part = parts.pop(widest)
        parts += [part[side], part[~side]]
    return sorted(parts, key=lambda part: -np.average(rates[part].sum(axis=1), weights=labels[part]))


def _split(rates: Floats, labels: Indices) -> tuple[float, np.ndarray]:
    """Cut across the direction in which they differ most (Boley 1998): the scatter along it, and each one's side."""
    apart = rates - np.average(rates, axis=0, weights=labels)
    scatters, directions = np.linalg.eigh((apart.T * labels) @ apart)
    return scatters[-1] if scatters[-1] > labels.sum() * _ALIKE**2 else 0.0, apart @ directions[:, -1] > 0


def _keys(names: list[str]) -> list[str]:
    """Names that work as keys of a scenario, where a dot or an equals sign would confuse --set."""
    keys: list[str] = []
    for name in names:
        key = " ".join("".join(c if c.isprintable() and c not in ".=" else "_" for c in name[:60]).split())
        while key.casefold() in map(str.casefold, keys):
            key += "_"
        keys.append(key)
    return keys
