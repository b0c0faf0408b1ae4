"""The table of by_hour.csv."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from crowdsim.analysis.hours import HOURS_A_WEEK
from crowdsim.analysis.measuring.timeliness import TIME_TARGETS
from crowdsim.studies.findings.by_hour import Week
from crowdsim.week import WEEKDAYS

if TYPE_CHECKING:
    import pandas as pd

_MEANS = ("work", "present", "utilisation", "backlog")


def by_hour_table(weeks: Mapping[str, Week]) -> "pd.DataFrame":
    """Make a row for each policy and hour of the week. A cell with nothing to average is empty."""
    import pandas as pd

    rows = [
        {"policy": policy, "day": WEEKDAYS[hour // 24], "hour": hour % 24, "tasks": week.tasks[hour]}
        | {measure: shares[hour] for measure, shares in week.on_time.items()}
        | {name: getattr(week, name)[hour] for name in _MEANS}
        for policy, week in weeks.items()
        for hour in range(HOURS_A_WEEK)
    ]
    return pd.DataFrame(rows, columns=["policy", "day", "hour", "tasks", *TIME_TARGETS, *_MEANS]).round(6)
