"""A file of demand, to the number of arrivals expected in each hour of the week."""

from crowdsim.tables.arrivals.demand import ArrivalHints, Demand
from crowdsim.tables.arrivals.reading import read_arrivals
from crowdsim.tables.arrivals.weekly import Weekly, hour_of_week, weekly_from_times

__all__ = ["ArrivalHints", "Demand", "Weekly", "hour_of_week", "read_arrivals", "weekly_from_times"]
