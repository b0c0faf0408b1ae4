"""The people to employ for a roster, where their contracted hours go, and what they are paid."""

import math
from dataclasses import dataclass

from crowdsim.analysis.measuring.pay_rates import mean_rate
from crowdsim.scenario.keys.employment import Contract
from crowdsim.scenario.model import Team
from crowdsim.week import WEEKS_A_YEAR


@dataclass(frozen=True)
class Establishment:
    """Hours are for a week, and the contracted ones are the sum of the other three. Pay is for a year."""

    head_count: int
    contracted_hours: float
    rostered_hours: float
    leave_hours: float
    unused_hours: float
    rate: float  # for a contracted hour
    basic_pay: float
    extra_pay: float  # what `extra`, and shifts with a rate of their own, add for the rostered hours

    @property
    def payroll(self) -> float:
        return self.basic_pay + self.extra_pay


def establishment(teams: list[Team], contract: Contract, lines: int) -> Establishment:
    """`teams` are the shifts of one group, and `lines` is the length of its roster."""
    head_count = math.ceil(lines / (1 - contract.leave) - 1e-9)
    contracted = head_count * contract.hours
    staffed = [(team, team.headcount * team.shift.hours_a_week) for team in teams if team.shift and team.headcount]
    rostered = math.fsum(hours for _, hours in staffed)
    # Where only the shifts have rates, leave and unused hours must still be paid: at the lowest of those.
    rate = teams[0].group.cost.per_hour or min(team.per_hour for team, _ in staffed)
    extra = math.fsum(hours * (mean_rate(team) - rate) for team, hours in staffed)
    leave = contracted * contract.leave
    return Establishment(
        head_count=head_count,
        contracted_hours=contracted,
        rostered_hours=rostered,
        leave_hours=leave,
        unused_hours=max(round(contracted - leave - rostered, 9), 0.0),
        rate=rate,
        basic_pay=contracted * rate * WEEKS_A_YEAR,
        extra_pay=extra * WEEKS_A_YEAR,
    )
