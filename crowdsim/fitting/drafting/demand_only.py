"""The scenario of a file of demand alone. Everything about the people is a placeholder."""

import math

from crowdsim.fitting.drafting.demand import arrivals_lines, span_lines
from crowdsim.fitting.drafting.lines import PAY_UNKNOWN, file_name, indented, opening_lines
from crowdsim.scenario.text.writing import with_comments
from crowdsim.tables.arrivals import Demand

ONLY_DEMAND = (
    "Only the demand was measured. The time that a task takes and the number of people are made up, so the waits "
    "mean nothing until you put in your own."
)
_MINUTES, _BUSY_AT_THE_PEAK = 10, 0.8


def demand_scenario(demand: Demand) -> str:
    """Return the text of a scenario that runs, with enough people for the busiest hour."""
    staff = math.ceil(max(demand.rates) * _MINUTES / 60 / _BUSY_AT_THE_PEAK)
    return with_comments(
        [
            ("", f"Fitted to {file_name(demand.file)}."),
            ("", "Values marked `measured` come from it. Replace those marked `assumed`."),
            *opening_lines(demand.file, [ONLY_DEMAND, *demand.warnings]),
            *span_lines(demand, labels_per_task=1),
            ("tasks:", ""),
            *indented(arrivals_lines(demand)),
            ("predictors:", ""),
            ("  team:", ""),
            (f"    service: {{exponential: {_MINUTES}min}}", "assumed: put in how long a task takes"),
            (f"    staff: {staff}", "assumed: always present; put in your own shifts"),
            *indented(indented([PAY_UNKNOWN])),
        ]
    )
