"""What a planner should know about the search itself: keys that it could not use, and figures that mislead it."""

from collections.abc import Iterator, Sequence

from crowdsim.errors import listed
from crowdsim.studies.choices import is_choice
from crowdsim.studies.planning.planner import Plan
from crowdsim.studies.planning.rota import shifts_key, staffed_teams
from crowdsim.studies.planning.searching.ranges import Ranges
from crowdsim.studies.planning.searching.rules import limited_mistakes


def search_warnings(ranges: Ranges, plans: Sequence[Plan], spending: str, idle: Sequence[str]) -> Iterator[str]:
    """`idle` holds the keys that make no difference next to the best plan."""
    searched = dict.fromkeys(key for plan in plans for key in plan.searched)
    for key in ranges.given:
        if key not in searched:
            yield f"`{key}` has no effect under {', '.join(plan.policy for plan in plans)}, so it was not searched."
        elif key in idle:
            yield f"`{key}` changes no result next to this plan, so its value was not chosen for any reason."
        elif not is_choice(ranges.scenario, key):
            yield (
                f"The plan takes `{key}` for your choice, and picks the value that suits it best. If it is a guess, "
                "list it under `unsure` instead."
            )
    for name, group in ranges.scenario.predictors.items():
        if group.shift_choices and shifts_key(name) not in searched:
            reason = "a batch has no week" if ranges.scenario.is_batch else "--vary or --lock keeps its shifts"
            yield f"The `shift_choices` of {name} were not used, since {reason}."
    if ranges.scenario.has_steps and not ranges.given and limited_mistakes(ranges.scenario, ranges.minimise):
        yield "The `steps` were kept as they are. To search a threshold or a number of labels, name it with --vary."
    if not searched:
        yield "Nothing was left to search, so this is the scenario as it stands. It may not be the cheapest."
    if unmeasured := ranges.unmeasured:
        yield (
            f"The measured part of the run holds no shift of {', '.join(unmeasured)}, so it says nothing "
            "about those posts. Make `duration` at least a week longer than `warmup`."
        )
    varied = (
        team
        for key, team in staffed_teams(ranges.scenario).items()
        if {key, shifts_key(team.group_name)} & searched.keys()
    )
    free = dict.fromkeys(team.group_name for team in varied if not team.is_paid)
    if free and spending == "cost":
        yield f"Some posts have no pay ({listed(free)}), so the plan takes them for free. Give them a `cost`."
