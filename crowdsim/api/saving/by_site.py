"""The table of sites.csv."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from crowdsim.scenario.model import Scenario
from crowdsim.studies.findings.by_site import SiteFigures

if TYPE_CHECKING:
    import pandas as pd


def sites_table(scenario: Scenario, sites: Mapping[str, list[SiteFigures]]) -> "pd.DataFrame":
    """Make a row for each policy and site. A cell with nothing to average is empty."""
    import pandas as pd

    rows = []
    for policy, own in sites.items():
        assert scenario.map
        for figures, site in zip(own, scenario.map.sites.values(), strict=True):
            place = site.model_dump(exclude_none=True, exclude={"every"})
            rows.append({"policy": policy, "name": figures.name} | place | asdict(figures))
            rows[-1]["neglected"] = int(figures.neglected is not None)
    return pd.DataFrame(rows).round(6)
