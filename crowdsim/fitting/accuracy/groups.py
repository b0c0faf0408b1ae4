"""A few groups of similar people, so that a scenario keeps each person's two rates together."""

from dataclasses import dataclass

import numpy as np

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


def group_people(rates: Floats, labels: Indices, names: list[str]) -> list[Group]:
    parts, means = _partition(rates, labels), grouped_rates(rates, labels).tolist()
    keys = _keys(names) if len(names) <= SMALL_PANEL else [f"group_{place + 1}" for place in range(len(parts))]
    return [
        Group(key, part, int(labels[part].sum()), sensitivity=means[part[0]][1], specificity=means[part[0]][0])
        for key, part in zip(keys, parts, strict=True)
    ]


def grouped_rates(rates: Floats, labels: Indices) -> Floats:
    """Each person's rates replaced by those of their group."""
    grouped = np.empty_like(rates)
    for part in _partition(rates, labels):
        grouped[part] = np.average(rates[part], axis=0, weights=labels[part])
    return grouped


def _partition(rates: Floats, labels: Indices) -> list[Indices]:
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
