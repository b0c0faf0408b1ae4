"""Simulate people who label tasks, and the dispatcher who hands them out. Only the names here are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from crowdsim.version import VERSION as __version__

if TYPE_CHECKING:
    from crowdsim.api.bounds import BoundsResult as BoundsResult, bounds as bounds
    from crowdsim.api.buy import BuyResult as BuyResult, buy as buy
    from crowdsim.api.check import CheckResult as CheckResult, check as check
    from crowdsim.api.compare import CompareResult as CompareResult, compare as compare
    from crowdsim.api.dispatcher import Dispatcher as Dispatcher
    from crowdsim.api.front_end.draft import Draft as Draft
    from crowdsim.api.front_end.first_draft import draft_from_answers as draft_from_answers
    from crowdsim.api.front_end.forecast import Forecast as Forecast, Forecaster as Forecaster, Hours as Hours
    from crowdsim.api.front_end.plan_choices import Choice as Choice, plan_choices as plan_choices
    from crowdsim.api.inputs import ComputeOptions as ComputeOptions
    from crowdsim.api.new import new as new
    from crowdsim.api.paper import PaperResult as PaperResult, paper as paper
    from crowdsim.api.plan import PlanResult as PlanResult, plan as plan
    from crowdsim.api.records.fit import FitResult as FitResult, fit as fit
    from crowdsim.api.records.fit_work import DemandFitResult as DemandFitResult, WorkFitResult as WorkFitResult
    from crowdsim.api.records.label_files import Reading as Reading
    from crowdsim.api.records.preview import Preview as Preview, preview as preview
    from crowdsim.api.records.replay import ReplayResult as ReplayResult, replay as replay
    from crowdsim.api.result import Result as Result
    from crowdsim.api.roster import RosterResult as RosterResult, roster as roster
    from crowdsim.api.run import RunResult as RunResult, run as run
    from crowdsim.api.saving.files import check_writable as check_writable, folder_name as folder_name
    from crowdsim.api.schema import schema as schema
    from crowdsim.api.simulate import Simulation as Simulation, simulate as simulate
    from crowdsim.api.sweep import SweepResult as SweepResult, sweep as sweep
    from crowdsim.dispatch.own_policy import Policy as Policy
    from crowdsim.errors import (
        Infeasible as Infeasible,
        InputError as InputError,
        InputWarning as InputWarning,
        Problem as Problem,
    )
    from crowdsim.fitting.work.log import LogReading as LogReading, UnclearLog as UnclearLog
    from crowdsim.live.views import TaskStatus as TaskStatus
    from crowdsim.progress import Cancelled as Cancelled, Progress as Progress, watched_by as watched_by
    from crowdsim.report.common.answer import Answer as Answer, KeyFigure as KeyFigure, Topic as Topic
    from crowdsim.report.common.grid import Cell as Cell, Grid as Grid
    from crowdsim.report.common.table import Table as Table
    from crowdsim.scenario.loading import load as load
    from crowdsim.scenario.model import Scenario as Scenario
    from crowdsim.scenario.nouns import NOUNS as NOUNS, Nouns as Nouns
    from crowdsim.scenario.text.syntax import parse_settings as parse_settings
    from crowdsim.scenario.values.ranges import split_variations as split_variations

# Each public name, under the module that holds it. Type checkers read the imports above, and a test compares the two.
_HOMES = {
    "api.bounds": ["BoundsResult", "bounds"],
    "api.buy": ["BuyResult", "buy"],
    "api.check": ["CheckResult", "check"],
    "api.compare": ["CompareResult", "compare"],
    "api.dispatcher": ["Dispatcher"],
    "api.front_end.draft": ["Draft"],
    "api.saving.files": ["check_writable", "folder_name"],
    "api.front_end.first_draft": ["draft_from_answers"],
    "api.records.fit": ["FitResult", "fit"],
    "api.records.fit_work": ["DemandFitResult", "WorkFitResult"],
    "fitting.work.log": ["LogReading", "UnclearLog"],
    "api.front_end.forecast": ["Forecast", "Forecaster", "Hours"],
    "api.inputs": ["ComputeOptions"],
    "api.records.label_files": ["Reading"],
    "api.new": ["new"],
    "api.paper": ["PaperResult", "paper"],
    "api.plan": ["PlanResult", "plan"],
    "api.front_end.plan_choices": ["Choice", "plan_choices"],
    "api.records.preview": ["Preview", "preview"],
    "api.records.replay": ["ReplayResult", "replay"],
    "api.result": ["Result"],
    "api.roster": ["RosterResult", "roster"],
    "api.run": ["RunResult", "run"],
    "api.schema": ["schema"],
    "api.simulate": ["Simulation", "simulate"],
    "api.sweep": ["SweepResult", "sweep"],
    "dispatch.own_policy": ["Policy"],
    "errors": ["Infeasible", "InputError", "InputWarning", "Problem"],
    "live.views": ["TaskStatus"],
    "progress": ["Cancelled", "Progress", "watched_by"],
    "report.common.answer": ["Answer", "KeyFigure", "Topic"],
    "report.common.grid": ["Cell", "Grid"],
    "report.common.table": ["Table"],
    "scenario.loading": ["load"],
    "scenario.model": ["Scenario"],
    "scenario.nouns": ["NOUNS", "Nouns"],
    "scenario.values.ranges": ["split_variations"],
    "scenario.text.syntax": ["parse_settings"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
__all__ = ["__version__", *_HOME_OF]


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> Any:
        """Import each name on first use, so that a command loads only the libraries that it needs."""
        if name not in _HOME_OF:
            raise AttributeError(f"module 'crowdsim' has no attribute {name!r}")
        return getattr(import_module(f"crowdsim.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
