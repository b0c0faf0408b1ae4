"""Which keys a plan searches, and over which values."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from crowdsim.errors import InputError, Problem, suggest
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.scenario.keys.targets import Targets
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.values.ranges import as_number, magnitude
from crowdsim.scenario.values.units import parse_whole
from crowdsim.studies.planning.rota import measured_hours, staffed_teams
from crowdsim.studies.planning.searching.headcount import Headcount, first_rotas, headcounts
from crowdsim.studies.planning.searching.rules import (
    CONFIDENCE,
    QUOTA,
    THRESHOLD,
    likeliest_rule,
    matters,
    rule_values,
    sets_the_workload,
)
from crowdsim.studies.variations import Settings, Vary, is_within, read_variations

_THE_QUESTION = ("targets", "seed", "replications", "duration", "warmup", "dispatch.policies", "prices", "unsure")
_MOST_RULES = 25  # with more values, the stopping rule is searched like any other key


@dataclass(frozen=True, eq=False)
class Space:
    """The plans that share a stopping rule. Each rule has its own workload, and so its own staffing."""

    values: dict[str, Sequence[Any]]  # for each key, in order of size where they have one
    staff: tuple[str, ...]  # the keys that are counts of posts
    starts: list[Settings]  # where the search begins, the likeliest first

    @property
    def start(self) -> Settings:
        return self.starts[0]

    @property
    def size(self) -> int:
        return math.prod(map(len, self.values.values()))

    def every_plan(self) -> Iterator[Settings]:
        return (dict(zip(self.values, values, strict=True)) for values in product(*self.values.values()))

    def nearest(self, settings: Settings) -> Settings:
        """The plan here that is most like these settings."""
        return _nearest_plan(self.values, self.start | settings)

    def widened(self, factor: int) -> "Space":
        """The same plans, and those with up to so many times the posts."""
        wider = {key: range(factor * self.values[key][-1] + 1) for key in self.staff if factor > 1}
        return Space(self.values | wider, self.staff, self.starts)


@dataclass
class Ranges:
    scenario: Scenario
    given: dict[str, list[Any]]  # by `--vary`; if empty, the default ranges apply
    locked: Sequence[str]
    minimise: str
    _spaces: dict[bool, list[Space]] = field(default_factory=dict)

    def spaces(self, policy: str) -> list[Space]:
        """From the loosest rule to the strictest. The adaptive policies share theirs."""
        if is_uniform(policy) not in self._spaces:
            self._spaces[is_uniform(policy)] = list(self._make_spaces(policy))
        return self._spaces[is_uniform(policy)]

    def fractions(self, spaces: Sequence[Space], plan: Settings) -> Space | None:
        """List the plans whose labels per task lie between this plan's and the next whole numbers.

        Posts on a rota come whole, so there quarters of a label are fine enough. Otherwise the steps are tenths.
        """
        if self.given or not plan.get(QUOTA):
            return None
        whole = round(plan[QUOTA])
        stricter = min(spaces, key=lambda space: abs((space.start[QUOTA] or math.inf) - (whole + 1)))
        parts = 4 if stricter.staff and not self.scenario.is_batch else 10
        quotas = [step / parts for step in range(parts * max(whole - 1, 1), parts * (whole + 1)) if step % parts]
        values = stricter.values | {QUOTA: quotas}
        starts = [_nearest_plan(values, plan | {QUOTA: whole + step}) for step in (-0.5, 0.5)]
        return Space(values, stricter.staff, starts)

    @property
    def unmeasured(self) -> list[str]:
        """The counts of shifts that never fall in the measured span. A search would empty them."""
        return [key for key, team in staffed_teams(self.scenario).items() if not measured_hours(self.scenario, team)]

    def _make_spaces(self, policy: str) -> Iterator[Space]:
        scenario, teams = self.scenario, staffed_teams(self.scenario)
        if self.given:
            keys = {key: values for key, values in self.given.items() if matters(scenario, policy, key)}
        else:
            keys = {key: [] for key in teams if key not in self.unmeasured}
            keys |= {
                key: _usable(scenario, key, own) for key, own in rule_values(scenario, policy, self.minimise).items()
            }
            keys = {key: values for key, values in keys.items() if not self._is_locked(key)}
        staff = tuple(key for key in keys if key in teams)
        rule = next((key for key in keys if sets_the_workload(key)), None)
        rules = [{rule: value} for value in keys[rule]] if rule and len(keys[rule]) <= _MOST_RULES else [{}]
        for fixed in rules:
            counts = self._headcounts(policy, fixed) if staff else {}
            values: dict[str, Sequence[Any]] = {
                key: [fixed[key]]
                if key in fixed
                else own or range(2 * max(teams[key].headcount, counts[key].alone, teams[key].group.at_least or 1) + 1)
                for key, own in keys.items()
            }
            today = {key: value_of(scenario, key) for key in keys} | likeliest_rule(scenario, self.minimise)
            starts = (today | rota for rota in first_rotas(scenario, {key: counts[key] for key in staff}))
            yield Space(values, staff, [_nearest_plan(values, start) for start in starts])

    def most_posts(self, key: str, team: Team) -> float:
        """The highest count that the search may give this team."""
        if key in self.given:
            return max(self.given[key])
        return team.headcount if self.given or self._is_locked(key) or key in self.unmeasured else math.inf

    def _is_locked(self, key: str) -> bool:
        return any(is_within(key, block) or is_within(block, key) for block in self.locked)

    def _headcounts(self, policy: str, rule: Settings) -> dict[str, Headcount]:
        return headcounts(valid(self.scenario, rule) or self.scenario, policy)


def read_ranges(
    scenario: Scenario, vary: Vary | None, lock: Sequence[str], limited: bool, minimise: str = "cost"
) -> Ranges:
    given = read_variations(vary or {}, limited)
    locked = [str(key).strip() for key in lock]
    for key in locked:
        _refuse_unknown_lock(scenario, key)
    for key in given:
        if any(is_within(key, guess) or is_within(guess, key) for guess in scenario.unsure or ()):
            raise InputError(Problem("It is both varied and `unsure`.", "Keep one of the two.", key=f"--vary {key}"))
        if any(is_within(key, block) or is_within(block, key) for block in locked):
            raise InputError(Problem("It is both varied and locked.", "Keep one of the two.", key=f"--vary {key}"))
        if any(is_within(key, block) for block in _THE_QUESTION) or _is_a_class_target(scenario, key):
            cause = "This key says how plans are judged, so it cannot be part of one."
            raise InputError(Problem(cause, "Change it with --set, or vary it in crowdsim sweep.", key=f"--vary {key}"))
        _refuse_invalid_values(scenario, given, key, limited)
    teams = staffed_teams(scenario)
    ordered = {key: _in_order([*map(parse_whole if key in teams else as_number, given[key])]) for key in given}
    return Ranges(scenario, ordered, [*locked, *(scenario.unsure or ())], minimise)


def valid(scenario: Scenario, settings: Settings) -> Scenario | None:
    try:
        return load(scenario, settings)
    except InputError:
        return None


def value_of(scenario: Scenario, key: str) -> Any:
    """As the scenario has it, or None."""
    found: Any = _dotted(scenario.resolved()).get(key)
    is_one_confidence = key.endswith(CONFIDENCE) and found and len(set(found.values())) == 1
    return next(iter(found.values())) if is_one_confidence else found


def _dotted(block: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    keys = {prefix + name: value for name, value in block.items()}
    for key, value in list(keys.items()):
        if isinstance(value, dict):
            keys |= _dotted(value, key + ".")
    return keys


def _is_a_class_target(scenario: Scenario, key: str) -> bool:
    pairs = product(scenario.tasks.classes or (), Targets.model_fields)
    return any(is_within(key, f"tasks.classes.{name}.{target}") for name, target in pairs)


def _usable(scenario: Scenario, key: str, values: Sequence[Any]) -> list[Any]:
    """Keep those that make a scenario. Today's value is always among them."""
    candidates = dict.fromkeys((*values, value_of(scenario, key)))
    return _in_order([value for value in candidates if valid(scenario, {key: value})])


def _in_order(values: list[Any]) -> list[Any]:
    """Those with no size, such as null for no limit, come last and as given."""
    return sorted(values, key=lambda value: math.inf if (size := magnitude(value)) is None else size)


def _nearest_plan(values: dict[str, Sequence[Any]], wanted: Settings) -> Settings:
    return {key: nearest_value(own, wanted[key]) for key, own in values.items()}


def nearest_value(values: Sequence[Any], wanted: Any) -> Any:
    if wanted in values:
        return values[values.index(wanted)]
    if isinstance(wanted, dict) and isinstance(values[0], dict):
        return wanted  # a group's shifts, which are not confined to a list
    size = magnitude(wanted)
    sizes = [(abs(own - size), value) for value in values if size is not None and (own := magnitude(value)) is not None]
    return min(sizes, key=lambda pair: pair[0])[1] if sizes else values[len(values) // 2]


def _refuse_unknown_lock(scenario: Scenario, key: str) -> None:
    known = [*_dotted(scenario.model_dump(mode="json"))]
    if key not in known and key.partition("=")[0].strip() in known:
        remedy = f"Write --set {key} --lock {key.partition('=')[0].strip()}."
        raise InputError(Problem("A lock takes no value: it keeps the scenario's own.", remedy, key=f"--lock {key}"))
    if key not in known:
        remedy = suggest(key, [*staffed_teams(scenario), QUOTA, CONFIDENCE, THRESHOLD])
        raise InputError(Problem("This key is unknown.", remedy, scenario.file, key=f"--lock {key}"))


def _refuse_invalid_values(scenario: Scenario, given: dict[str, list[Any]], key: str, limited: bool) -> None:
    """A value that fails only beside some values of other keys is passed over by the search, as is an empty rota."""
    settings = [{other: values[end] for other, values in given.items()} for end in (-1, 0)]
    for value in reversed(given[key]):
        if value == 0 and len(given[key]) > 1 and key in staffed_teams(scenario):
            continue
        found = (valid(scenario, others | {key: value}) for others in settings)
        at = next(filter(None, found), None) or load(scenario, {key: value})
        if limited:
            refuse_if_too_large(at)
