"""One run on the compiled loop: Python draws and allocates, and the kernel fills the arrays."""

from crowdsim.engines.compiled import kernel, loop
from crowdsim.engines.compiled.state import new_run, with_more_visits, with_room
from crowdsim.engines.parameters import parameters_for
from crowdsim.engines.records import Records
from crowdsim.scenario.loading import load
from crowdsim.world.world import World, draw_world


def simulate(world: World, policy: str) -> Records:
    terms = parameters_for(world, policy)
    run = new_run(world, terms)
    state = run.state[0]
    while (status := kernel.advance(run)) != loop.DONE:
        world.count_labels(state["labels"])
        run = with_more_visits(run, world) if status == loop.NEEDS_VISITS else with_room(run)
    world.count_labels(state["labels"])
    return Records(
        world,
        policy,
        end=int(state["now"]),
        quotas=terms.quotas,
        outcomes=run.outcomes,
        assignments=run.assignments[: state["labels"]],
        duties=run.duties[: state["duties"]],
        left=run.left[: state["visits"]],
    )


def warm_up() -> None:
    """Every run has arrays of the same types, so the smallest one compiles the kernel for all."""
    keys = {"tasks": {"count": 1}, "predictors": {"one": {"accuracy": 1, "staff": 1}}, "dispatch": {"max_labels": 1}}
    simulate(draw_world(load(keys), 0), "us")
