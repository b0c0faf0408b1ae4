"""Which available task a predictor gets."""

from crowdsim.dispatch import rules
from crowdsim.engines.compiled import lane
from crowdsim.engines.compiled.jit import inlined, jitted, prefetch
from crowdsim.engines.compiled.labellers import has_labelled, mark_if_it_pays
from crowdsim.engines.compiled.state import ANYONE, NONE, Run
from crowdsim.engines.compiled.treap import BACK, ON
from crowdsim.world.clock import NEVER

Standing = tuple[int, int, float, int]  # the two parts of a task's rank, its shortfall under IG, and its number
NO_STANDING = (NEVER, 0, 0.0, NONE)


@inlined
def add(run: Run, number: int) -> None:
    task = run.tasks[number]
    major, minor = rules.rank(run.rule, task.task_class, task.arrived, task.started, task.quota, task.log_odds)
    lane.add(run.lanes, task.band, major, minor, number, task.marks)
    task.in_line = True
    run.state[0].waiting += 1


@inlined
def remove(run: Run, number: int) -> None:
    lane.remove(run.lanes, run.tasks[number].band, number)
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
        at = _takeable(run, lane.first(run.lanes, band, _mark(run, taker)), ON, taker)
        if at != NONE:
            place = run.lanes.places[at]
            _expect(run, at + 2)
            standing = place.major, place.minor, 0.0, place.task
            if rules.goes_by_gain(run.rule.policy, place.major):
                standing = _most_telling(run, band, place.major, seat, taker)
            best = standing if standing < best else best
    return best[3]


@jitted
def _most_telling(run: Run, band: int, major: int, seat: int, taker: int) -> Standing:
    """Information gain is concave in the posterior, so the best task lies next to the predictor's aim."""
    person, places, best = run.people[run.seats[seat].number], run.lanes.places, NO_STANDING
    rates = person.believed_sensitivity, person.believed_specificity, run.rule.threshold
    below, above = lane.around(run.lanes, band, major, rules.aim(*rates))
    below, above = _takeable(run, below, BACK, taker), _takeable(run, above, ON, taker)
    before = NONE if below == NONE else lane.beyond(run.lanes, below, BACK, ANYONE)
    if before != NONE and places[before].minor == places[below].minor:
        lowest_equal = lane.around(run.lanes, band, places[below].major, places[below].minor)[1]
        below = _takeable(run, lowest_equal, ON, taker)
    for at, next_but_one in ((above, above + 2), (below, below - 2)):
        if at != NONE and places[at].major == major:
            _expect(run, next_but_one)
            standing = major, 0, rules.shortfall(run.tasks[places[at].task].log_odds, *rates), places[at].task
            best = standing if standing < best else best
    return best


@inlined
def _takeable(run: Run, at: int, way: int, taker: int) -> int:
    """This place, or the next one that way whose task the taker has not labelled."""
    while taker != NONE and at != NONE and has_labelled(run, taker, run.lanes.places[at].task):
        at = lane.beyond(run.lanes, at, way, run.seats[taker].mark)
        run.seats[taker].skips += 1
        run.state[0].effort += 1
    return at


@inlined
def _expect(run: Run, at: int) -> None:
    """The task in this place is likely to be wanted soon. A place that is not in use does no harm."""
    if 0 <= at < len(run.lanes.places):
        prefetch(run.tasks[run.lanes.places[at].task])


@inlined
def _mark(run: Run, taker: int) -> int:
    return ANYONE if taker == NONE else run.seats[taker].mark
