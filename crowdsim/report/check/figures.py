"""How the sentences and the tables of a check write its figures."""

import math

from crowdsim.estimate.demand import Demand
from crowdsim.estimate.workload import Load
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.wording import listed, number


def policies_of(demand: Demand) -> str:
    return listed(map(policy_title, demand.policies))


def amount(count: float) -> str:
    return "no limit" if math.isinf(count) else number(round(count) if count >= 10 else float(count), 2)


def percent(load: Load) -> str:
    return "more than all" if math.isinf(load.ratio) else f"{100 * load.ratio:,.0f}%"
