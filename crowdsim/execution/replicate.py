"""The one way from a scenario to its measures. A seed and a replication always meet the same world."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from crowdsim.analysis.sample import Sample
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.engines.compiled import kernel
from crowdsim.engines.records import Records
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.execution import engine_choice
from crowdsim.execution.chunks import Chunk, Measured, measure_chunk, run_engine
from crowdsim.execution.compute import Compute
from crowdsim.scenario.conflicts import refuse_if_shifts_are_missing
from crowdsim.scenario.model import Scenario
from crowdsim.world.world import draw_world

CHUNK_SECONDS = 0.25  # short enough for a lively progress bar, long enough to be worth sending
CHUNKS_A_JOB = 3  # at least, so that no core idles long at the end


class Order(NamedTuple):
    scenario: Scenario
    policies: Sequence[str | Policy]
    replications: range
    keep_first: bool = False  # the records of replication 0
    with_week: bool = False  # each run's profile by the hour

    @classmethod
    def whole(cls, scenario: Scenario) -> "Order":
        return cls(scenario, scenario.policies, range(scenario.replications))


class Delivery(NamedTuple):
    """What came of an order, by policy."""

    samples: dict[str, Sample]
    first_runs: dict[str, Records]  # empty unless the order asked to keep them


def replicate(orders: Sequence[Order], compute: Compute) -> Iterator[dict[str, Sample]]:
    """Yield each order's samples by policy as soon as they are ready. Many orders at once share cores best."""
    with closing(deliver(orders, compute)) as deliveries:
        for delivery in deliveries:
            yield delivery.samples


def deliver(orders: Sequence[Order], compute: Compute) -> Generator[Delivery, None, None]:
    """Do as `replicate` does, and also hand over the records that an order asked to keep."""
    engine, paces = _choose_engine(orders, compute)
    seconds = _seconds(orders, paces)
    # A user's own policy may rely on its process, so it leaves only when asked to.
    is_own = any(isinstance(policy, Policy) for order in orders for policy in order.policies)
    jobs = 1 if is_own and not compute.jobs else engine_choice.choose_jobs(seconds, compute)
    chunk_seconds = min(CHUNK_SECONDS, seconds / (jobs * CHUNKS_A_JOB))
    chunks = [
        _in_chunks(order, max(1, round(chunk_seconds / each)), engine, compute)
        for order, each in zip(orders, paces, strict=True)
    ]
    if engine == "compiled" and not compute.cluster:
        _compile(compute)
    compute.seconds_so_far += seconds
    compute.progress.expect(sum(len(order.policies) * len(order.replications) for order in orders))
    with closing(_measure([chunk for own in chunks for chunk in own], jobs, compute)) as results:
        for number, (order, own) in enumerate(zip(orders, chunks, strict=True), 1):
            runs: Measured = []
            for chunk in own:
                runs += next(results)
                compute.progress.advance(len(chunk.policies) * len(chunk.replications))
            if number == len(orders):
                next(results, None)  # ending it, not abandoning it, keeps the workers for the next call
            yield _delivery(order, runs)


def _delivery(order: Order, measured: Measured) -> Delivery:
    delivery = Delivery({}, {})
    for policy, runs in zip(order.policies, zip(*measured, strict=True), strict=True):
        name = policy_name(policy)
        delivery.samples[name] = Sample(tuple(run.measures for run in runs))
        if runs[0].records is not None:
            delivery.first_runs[name] = runs[0].records
    return delivery


def record(scenario: Scenario, policy: str | Policy, replication: int, compute: Compute) -> Records:
    """The full records of one run, made in this process."""
    alone = Compute(compute.engine, 1, limits=compute.limits, seconds_foreseen=compute.seconds_foreseen)
    engine, _ = _choose_engine([Order(scenario, [policy], range(1))], alone)
    if engine == "compiled":
        _compile(compute)
    return run_engine(draw_world(scenario, replication, compute.limits), policy, engine)


def _choose_engine(orders: Sequence[Order], compute: Compute) -> tuple[str, list[float]]:
    """Also the seconds that it will take for one replication of each order."""
    for order in orders:
        refuse_if_shifts_are_missing(order.scenario)
    for order in orders if compute.limits else ():
        refuse_if_too_large(order.scenario, tuple(map(policy_name, order.policies)))
    by_order = [engine_choice.seconds_a_replication(order.scenario, order.policies) for order in orders]
    paces = {engine: [seconds[engine] for seconds in by_order] for engine in engine_choice.PER_LABEL}
    if not all(engine_choice.twin_can_run(order.scenario, order.policies, compute) for order in orders):
        return "simpy", paces["simpy"]
    seconds = {engine: _seconds(orders, each) for engine, each in paces.items()}
    engine = engine_choice.choose_engine(seconds, max(paces["simpy"], default=0.0), compute)
    return engine, paces["compiled" if engine == "compiled" else "simpy"]


def _seconds(orders: Sequence[Order], paces: list[float]) -> float:
    return sum(each * len(order.replications) for order, each in zip(orders, paces, strict=True))


def _in_chunks(order: Order, size: int, engine: str, compute: Compute) -> list[Chunk]:
    parts = (order.replications[at : at + size] for at in range(0, len(order.replications), size))
    return [
        Chunk(order.scenario, order.policies, part, engine, compute.limits, order.keep_first, order.with_week)
        for part in parts
    ]


def _compile(compute: Compute) -> None:
    """Here and once, rather than in every worker."""
    if not kernel.is_compiled():
        compute.progress.say("Compiling the fast engine. This takes up to half a minute, and is kept for later runs.")
        kernel.load()


def _measure(chunks: list[Chunk], jobs: int, compute: Compute) -> Generator[Measured, None, None]:
    if compute.cluster:
        from crowdsim.execution.cluster import measure_on_cluster

        yield from measure_on_cluster(chunks, compute.cluster)
    elif jobs > 1 and len(chunks) > 1:
        from crowdsim.execution.workers import map_in_workers

        yield from map_in_workers(measure_chunk, chunks, jobs)
    else:
        yield from map(measure_chunk, chunks)
