"""Reading a work log, as call systems, radiology systems, ticket exports and process-mining tools write it."""

from crowdsim.fitting.work.reading.hints import LogHints
from crowdsim.fitting.work.reading.log_file import read_log

__all__ = ["LogHints", "read_log"]
