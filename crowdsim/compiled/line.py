"""Which available task a predictor gets."""

from crowdsim.compiled import lane
from crowdsim.compiled.jit import inlined, jitted
from crowdsim.compiled.labellers import has_labelled, mark_if_it_pays
from crowdsim.compiled.state import ANYONE, NONE, Run
from crowdsim.core import rules
from crowdsim.core.clock import NEVER

Standing = tuple[int, int, float, int]  # the two parts of a task's rank, its shortfall under IG, and its number
NO_STANDING = (NEVER, 0, 0.0, NONE)


@inlined
def add(run: Run, number: int) -> None:
    task, place = run.tasks[number], run.places[number]
    place.major, place.minor = rules.rank(run.rule, task.urgency, task.arrived, task.started, task.quota, task.log_odds)
    lane.insert(run.places, run.lanes, task.band, number)
    task.in_line = True
    run.state[0].waiting += 1


@inlined
def remove(run: Run, number: int) -> None:
    lane.remove(run.places, run.lanes, run.tasks[number].band, number)
    run.tasks[number].in_line = False
    run.state[0].waiting -= 1


@inlined
def choose(run: Run, seat: int) -> tuple[int, bool]:
    """The task or NONE, and whether getting it was a collision."""
    first = _best(run, seat, NONE)
    if first == NONE or not has_labelled(run, seat, first):
        return first, False
    mark_if_it_pays(run, seat)
    return _best(run, seat, seat), True


@inlined
def _best(run: Run, seat: int, taker: int) -> int:
    """The first in this predictor's line that the taker may take; with no taker, the first of all."""
    team, best = run.teams[run.seats[seat].team], NO_STANDING
    for band in range(team.first_band, team.last_band):
        task = _takeable(run, lane.first(run.places, run.lanes[band], _mark(run, taker)), lane.ON, taker)
        if task != NONE:
            standing = run.places[task].major, run.places[task].minor, 0.0, task
            if rules.goes_by_gain(run.rule.policy, standing[0]):
                standing = _most_telling(run, run.lanes[band], standing[0], seat, taker)
            best = standing if standing < best else best
    return best[3]


@jitted
def _most_telling(run: Run, root: int, major: int, seat: int, taker: int) -> Standing:
    """Information gain is concave in the posterior, so the best task lies next to the predictor's aim."""
    person, places, best = run.people[run.seats[seat].number], run.places, NO_STANDING
    rates = person.believed_sensitivity, person.believed_specificity, run.rule.threshold
    below, above = lane.around(places, root, major, rules.aim(*rates))
    below, above = _takeable(run, below, lane.BACK, taker), _takeable(run, above, lane.ON, taker)
    if below != NONE and places[lane.beyond(places, below, lane.BACK, ANYONE)].minor == places[below].minor:
        lowest_equal = lane.around(places, root, places[below].major, places[below].minor)[1]
        below = _takeable(run, lowest_equal, lane.ON, taker)
    for task in (above, below):
        if task != NONE and places[task].major == major:
            standing = major, 0, rules.shortfall(run.tasks[task].log_odds, *rates), task
            best = standing if standing < best else best
    return best


@inlined
def _takeable(run: Run, task: int, way: int, taker: int) -> int:
    """This task, or the next one that way which the taker has not labelled."""
    while taker != NONE and task != NONE and has_labelled(run, taker, task):
        task = lane.beyond(run.places, task, way, run.seats[taker].mark)
        run.seats[taker].skips += 1
        run.state[0].effort += 1
    return task


@inlined
def _mark(run: Run, taker: int) -> int:
    return ANYONE if taker == NONE else run.seats[taker].mark
