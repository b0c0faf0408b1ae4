"""`simulate`: one run, in full."""

from functools import cached_property
from typing import TYPE_CHECKING

from crowdsim.analysis.measuring.measures import MEASURES, measure
from crowdsim.api.inputs import PolicyLike, ScenarioLike, compute_for, with_policies
from crowdsim.engines.records import Records
from crowdsim.errors import InputError, Problem, shown
from crowdsim.execution.replicate import record

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class Simulation:
    """The records of one replication under one policy. Times are seconds from time zero."""

    def __init__(self, records: Records) -> None:
        self._records = records

    @cached_property
    def assignments(self) -> "pd.DataFrame":
        """A row for each label, in the order that they were started."""
        from crowdsim.analysis.detail.tables import assignments_table

        return assignments_table(self._records)

    @cached_property
    def tasks(self) -> "pd.DataFrame":
        from crowdsim.analysis.detail.tables import tasks_table

        return tasks_table(self._records)

    @cached_property
    def predictors(self) -> "pd.DataFrame":
        from crowdsim.analysis.detail.tables import predictors_table

        return predictors_table(self._records)

    @cached_property
    def visits(self) -> "pd.DataFrame":
        """A row for each time that someone came, with the labels that they gave out of its capacity."""
        from crowdsim.analysis.detail.tables import visits_table

        return visits_table(self._records)

    @cached_property
    def measures(self) -> "pd.Series":
        import pandas as pd

        values = measure(self._records).values
        return pd.Series({name: values[name] for name in MEASURES}, name=self._records.policy, dtype=float)

    def graph(self, *, idle: bool = True) -> "nx.Graph":
        """Who labelled what: tasks t0... and predictors p0..., with an edge for each assignment.

        `idle=False` leaves out the people who never labelled.
        """
        from crowdsim.analysis.detail.graph import bipartite_graph

        return bipartite_graph(self._records, idle)

    def player(self, weekday: int | None = None) -> str:
        """Return an HTML page that plays back the first measured day, or the first on this weekday (0 for Monday)."""
        from crowdsim.analysis.detail.day import day_of
        from crowdsim.report.player.page import player_page

        return player_page(day_of(self._records, weekday))

    def __repr__(self) -> str:
        return repr(self.measures)

    def _repr_html_(self) -> str:
        return self.measures.to_frame().to_html()


def simulate(
    scenario: ScenarioLike, policy: PolicyLike, replication: int = 0, *, engine: str = "auto", limits: bool = True
) -> Simulation:
    """Simulate one replication: the very one that `run` counts under this number."""
    if not hasattr(replication, "__index__") or replication < 0:
        raise InputError(Problem(f"There is no replication {shown(replication)}.", "Count from 0.", key="replication"))
    checked, (chosen,) = with_policies(scenario, [policy])
    return Simulation(record(checked, chosen, int(replication), compute_for({"engine": engine, "limits": limits})))
