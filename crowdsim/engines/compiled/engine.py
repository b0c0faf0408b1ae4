"""One run on the compiled loop: Python draws and allocates, and the kernel fills the arrays."""

from crowdsim.engines.compiled import allocation, kernel, loop
from crowdsim.engines.records import ASSIGNMENT, OUTCOME, Records
from crowdsim.world.world import World


def simulate(world: World, policy: str) -> Records:
    advance = kernel.load()
    run = allocation.new_run(world, policy)
    counts, tables = run.fields, run.tables
    while (status := advance(run.address)) != loop.DONE:
        world.count_labels(counts["started"])
        if status == loop.NEEDS_VISITS:
            world.draw_more_visits()
            allocation.set_roster(run, world)
        else:
            allocation.make_room(run)
    world.count_labels(counts["started"])
    return Records(
        world,
        policy,
        end=int(counts["now"]),
        quotas=tables["tasks"]["quota"],
        outcomes=tables["tasks"][list(OUTCOME.names or ())],
        assignments=tables["labels"][: counts["started"]][list(ASSIGNMENT.names or ())],
        duties=tables["duties"][: counts["duties_begun"]],
        left=tables["left"][: counts["visits_begun"]],
        learnt=tables["learnt"].reshape(-1, 2),
        seen_truth=tables["truth"],
    )
