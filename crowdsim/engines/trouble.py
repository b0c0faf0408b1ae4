"""Whether a check finds trouble at its site. That depends on earlier decisions, so both engines ask as they run."""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass

import numpy as np

from crowdsim.dispatch.state import NONE, Job
from crowdsim.world.world import World


@dataclass
class Scene:
    """The truth about a run's tasks, which the dispatcher never sees. With no trouble, only `truth` is filled."""

    truth: MutableSequence[int]
    begins: Sequence[int]  # this and the next are for each episode of trouble
    ends: Sequence[int]
    next_episode: MutableSequence[int]  # this and the rest are for each site
    end_episode: Sequence[int]
    last_look: MutableSequence[int]  # the last check that someone set out for


def opening_scene(world: World) -> dict[str, np.ndarray]:
    """Return the fields of a Scene."""
    episodes, places = world.trouble, world.scenario.map
    sites = len(places.sites) if places and world.scenario.trouble else 0
    bounds = np.searchsorted(episodes["site"], np.arange(sites + 1))
    columns = {
        "truth": world.tasks["truth"],
        "begins": episodes["begins"],
        "ends": episodes["ends"],
        "next_episode": bounds[:-1],
        "end_episode": bounds[1:],
        "last_look": np.full(sites, NONE),
    }
    return {name: column.astype(np.int64) for name, column in columns.items()}


def look(scene: Scene, job: Job, number: int, now: int) -> None:
    """Settle a check's truth as someone sets out to give its first label."""
    task = job.tasks[number]
    last, end = scene.last_look[task.site], scene.end_episode[task.site]
    cleared = NONE
    if last != NONE and scene.truth[last] and job.tasks[last].decision == 1 and job.tasks[last].labels:
        cleared = job.tasks[last].closed
    at = scene.next_episode[task.site]
    while at < end and (scene.begins[at] <= cleared or scene.ends[at] <= now):
        at += 1
    scene.next_episode[task.site], scene.last_look[task.site] = at, number
    while at < end and (scene.begins[at] <= cleared or scene.ends[at] <= task.first_start):
        at += 1
    scene.truth[number] = int(at < end and scene.begins[at] <= task.first_start)
