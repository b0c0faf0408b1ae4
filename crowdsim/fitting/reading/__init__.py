"""From a label file to an Export: find the layout and columns, sort the answers into two classes, drop and count."""

from crowdsim.fitting.reading.export import read_export
from crowdsim.fitting.reading.rows import Hints

__all__ = ["Hints", "read_export"]
