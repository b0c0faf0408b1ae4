"""Rates of arrival and values that vary, in words."""

from crowdsim.report.common.wording import Unit, duration, number, share, stated, stated_duration, stated_share
from crowdsim.scenario.model import Arrivals
from crowdsim.scenario.values import distributions as dist


def arrivals_text(arrivals: Arrivals) -> str:
    rate = f"{stated(arrivals.per_day)} a day" if arrivals.per_day else f"{stated(arrivals.hourly)} an hour"
    week = arrivals.week
    text = f"on average {rate} over all seven days, or {number(168.0 * arrivals.hourly)} a week"
    days = [sum(week[24 * day : 24 * day + 24]) for day in range(7)]
    if max(days) > min(days) * (1 + 1e-9):
        text += f", which is {number(max(days))} on the busiest day"
    if max(week) > min(week) * (1 + 1e-9):
        fewest = number(min(week), 2) if min(week) else "none"
        text += f"; the busiest hour brings {number(max(week), 2)} and the quietest {fewest}"
    if arrivals.day_to_day:
        text += f". A whole day's rate varies by about {stated_share(arrivals.day_to_day)}"
    if growth := arrivals.growth:
        text += f". The rate {'grows' if growth > 0 else 'falls'} by {stated_share(abs(growth))} a year"
    return text


def spread(value: dist.Distribution, rounded: Unit, exact: Unit) -> str:
    match value:
        case dist.Fixed(only):
            return exact(only)
        case dist.Uniform(low, high):
            return f"anything from {exact(low)} to {exact(high)}"
        case dist.Triangular(low, mode, high):
            return f"{exact(low)} to {exact(high)}, most often {exact(mode)}"
        case dist.Lognormal(mean, sd) | dist.Gamma(mean, sd):
            return f"{exact(mean)} on average, give or take {exact(sd)}"
        case dist.Exponential(mean) | dist.Geometric(mean):
            return f"{exact(mean)} on average (varying widely)"
        case dist.Empirical(values):
            return f"{rounded(value.mean)} on average (from {exact(min(values))} to {exact(max(values))})"
        case dist.Mixture(weights, parts):
            kinds = (
                f"{spread(part, rounded, exact)} for {share(weight)}"
                for weight, part in zip(weights, parts, strict=True)
            )
            return f"{rounded(value.mean)} on average ({'; '.join(kinds)})"
    return f"{rounded(value.mean)} on average, differing from person to person"


def time_taken(value: dist.Distribution) -> str:
    return spread(value, duration, stated_duration)
