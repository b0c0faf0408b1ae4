"""A plan's ranges with the shifts among them: each group that gets new ones has a ladder of covers as one more key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from crowdsim.scenario.conflicts import refuse_if_shifts_are_missing
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.criteria import Criteria
from crowdsim.studies.planning.rota import shifts_key
from crowdsim.studies.planning.searching.ranges import Ranges, Space, read_ranges, valid
from crowdsim.studies.shift_design.design import AMPLE, Design, Rung, likely_labels
from crowdsim.studies.shift_design.refusals import refuse_if_below_at_least, refuse_uncoverable
from crowdsim.studies.variations import Settings, Vary, is_within, read_variations


@dataclass
class DesignRanges(Ranges):
    """Its `scenario` has stand-in shifts for the groups that have none yet."""

    design: Design = field(kw_only=True)

    def _make_spaces(self, policy: str) -> Iterator[Space]:
        for space in super()._make_spaces(policy):
            rule = {key: value for key, value in space.start.items() if key not in space.staff}
            labels = likely_labels(valid(self.scenario, rule) or self.scenario, policy)
            ladders = {shifts_key(name): self.design.ladder(name, AMPLE * labels) for name in self.design.groups}
            values = space.values | {key: [rung.shifts for rung in rungs] for key, rungs in ladders.items()}
            starts = [start | _rungs_for(ladders, labels) for start in space.starts]
            if ladders:
                starts.append(space.start | _rungs_for(ladders, AMPLE * labels))
            plain = Space(values, space.staff, starts)
            covering = plain.nearest(starts[0] | self.design.covering(space.start))
            yield Space(values, space.staff, [*starts, covering])


def _rungs_for(ladders: dict[str, list[Rung]], labels: float) -> Settings:
    return {key: [rung for rung in rungs if rung.labels <= labels][-1].shifts for key, rungs in ladders.items()}


def design_ranges(
    scenario: Scenario, vary: Vary | None, lock: Sequence[str], limited: bool, criteria: Criteria
) -> DesignRanges:
    """Read `--vary` and `--lock` as for any plan. Raises Infeasible where no rota in range can cover some hour."""
    varied, locked = list(read_variations(vary or {}, limited)), [str(key).strip() for key in lock]
    design = Design(
        scenario, [name for name in scenario.predictors if _gets_new_shifts(scenario, name, varied, locked)]
    )
    refuse_uncoverable(design, criteria)
    baseline = load(scenario, design.stand_ins)
    refuse_if_shifts_are_missing(baseline)
    plain = read_ranges(baseline, vary, [*locked, *map(shifts_key, design.groups)], limited, criteria.minimise)
    ranges = DesignRanges(baseline, plain.given, plain.locked, plain.minimise, design=design)
    refuse_if_below_at_least(ranges, design)
    return ranges


def _gets_new_shifts(scenario: Scenario, name: str, varied: list[str], locked: list[str]) -> bool:
    """`--vary` searches only its own keys, and a lock on any of a group's shifts keeps them all."""
    group, key = scenario.predictors[name], shifts_key(name)
    is_named = any(is_within(key, other) or is_within(other, key) for other in (*varied, *locked))
    if group.shift_choices is None or is_named or scenario.is_batch:
        return False
    return group.awaits_shifts or not varied
