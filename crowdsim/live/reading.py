"""What a caller gives a live job, checked and put in the job's own terms."""

import math
from datetime import datetime, timedelta
from numbers import Integral, Real

from crowdsim.errors import BadValue, InputError, Problem, listed, shown, suggest
from crowdsim.live.job import Name
from crowdsim.scenario import limits
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import milliseconds, parse_duration, parse_share

YES_AND_NO = ("no", "yes")
_SPELLINGS = (("no", "n", "false", "0", "0.0", "negative"), ("yes", "y", "true", "1", "1.0", "positive"))
_LATEST = 2**43  # milliseconds, in the year 2248: a task's rank has no room for more


def refusal(key: str, cause: str, remedy: str) -> InputError:
    return InputError(Problem(cause, remedy, key=key))


def refuse_if_full(count: int, limit: int, key: str) -> None:
    """Opening a job plays its whole log into memory, so it cannot grow for ever."""
    if count >= limit:
        raise refusal(key, f"The job has reached its limit of {limit:,} {key}s.", "Begin a new job, in a new store.")


def read_name(value: object, key: str) -> Name:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, str) and len(value) > limits.LIVE_ID_CHARACTERS:
        cause = f"This id is over the limit of {limits.LIVE_ID_CHARACTERS:,} characters."
        raise refusal(key, cause, "Give a short id, and keep the text that it stands for yourself.")
    if isinstance(value, str) and value:
        return str(value)
    raise refusal(key, f"{shown(value)} cannot be an id.", "Give some text, or a whole number.")


def read_answer(scenario: Scenario, value: object, key: str) -> int:
    answers, text = scenario.answers, str(value).strip()
    if text in answers:
        return answers.index(text)
    spellings = [(answer.lower(),) for answer in answers] or _SPELLINGS
    matches = [number for number, known in enumerate(spellings) if text.lower() in known]
    if len(matches) != 1:
        raise refusal(key, f"{shown(value)} is not one of the answers.", suggest(text, answers or YES_AND_NO))
    return matches[0]


def read_choice(value: object, choices: list[str], key: str, things: str) -> int:
    """It may be left out where there is no choice."""
    if value is None and len(choices) <= 1:
        return 0
    if value is None:
        raise refusal(key, f"The scenario has several {things}.", f"Give `{key}` one of: {listed(choices, 'or')}.")
    if not choices:
        raise refusal(key, f"The scenario has no {things}.", f"Leave out {key}.")
    if str(value) not in choices:
        raise refusal(key, f"{shown(value)} is not one of the scenario's {things}.", suggest(str(value), choices))
    return choices.index(str(value))


def read_score(scenario: Scenario, value: object) -> float | None:
    if scenario.machine is None and value is None:
        return None
    if scenario.machine is None:
        raise refusal("score", "The scenario has no `machine`, so a score would do nothing.", "Leave it out.")
    if value is None:
        raise refusal("score", "The scenario's `machine` scores every task.", "Give its percentile, as score=0.9.")
    try:
        return parse_share(float(value) if isinstance(value, Real) else value)
    except BadValue as error:
        raise refusal("score", error.cause, error.remedy) from None


def read_time(value: object) -> int:
    """Return milliseconds, from a datetime or from seconds on any clock."""
    seconds = value.timestamp() if isinstance(value, datetime) else value
    if not isinstance(seconds, Real) or not 0 <= float(seconds) * 1000 < _LATEST:
        raise refusal("now", f"{shown(value)} is not a time.", "Give a datetime, or seconds, as time.time() does.")
    return milliseconds(float(seconds))


def read_lease(value: object) -> int:
    """Return milliseconds, from a duration such as "30min", a timedelta or seconds."""
    try:
        seconds = value.total_seconds() if isinstance(value, timedelta) else value
        seconds = float(seconds) if isinstance(seconds, Real) else parse_duration(seconds)
    except BadValue as error:
        raise refusal("lease", error.cause, error.remedy) from None
    if not 0.001 <= seconds < math.inf:
        raise refusal("lease", f"A lease cannot last {shown(value)}.", 'Give a time such as "30min".')
    return milliseconds(min(seconds, _LATEST / 1000))
