"""What a run says of its map: how soon trouble is found, which checks are skipped, and which sites are neglected."""

import math
from collections.abc import Iterator
from typing import Any

from crowdsim.analysis.cohorts import LEEWAY
from crowdsim.analysis.measuring.patrols import PATROL_MEASURES
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import measure_name, measure_unit, policy_title
from crowdsim.report.common.runs.results import explained_grid
from crowdsim.report.common.wording import counted, duration, listed, mean, share, stated_duration, stated_share
from crowdsim.scenario.model import Scenario
from crowdsim.studies.findings.by_site import MANY_SKIPPED, SiteFigures, neglected_sites
from crowdsim.studies.run import RunStudy

_MOST_NAMED = 5  # sites in one sentence
_MOST_ROWS = 30
_COLUMNS = ("between_visits_mean", "between_visits_max", "rounds_skipped", "found", "time_to_find_mean", "wait_mean")


def caveat(study: RunStudy) -> str | None:
    """Say what belongs in the headline although no target names it."""
    neglected = neglected_sites(study.sites.get(study.featured, []))
    if study.undone == "overloaded":
        return None
    faults = []
    if study.undone == "rounds_skipped":
        faults.append(f"{share(study.samples[study.featured].mean('rounds_skipped'))} of checks are skipped")
    if neglected:
        faults.append(f"{counted(len(neglected), 'site is', 'sites are')} neglected")
    return f"Take care: {listed(faults)}." if faults else None


def sentences(study: RunStudy) -> Iterator[str]:
    """Say how soon trouble is found, and name the neglected sites."""
    scenario, sample = study.scenario, study.samples[study.featured]
    if found := sample.estimate("time_to_find_mean"):
        slow = sample.estimate("time_to_find_p90")
        most = f"and 90% of it within {mean(slow, duration)}" if slow else "but over a tenth of it may never be found"
        yield f"Trouble is found {mean(found, duration)} after it starts, on average, {most}."
    if neglected := neglected_sites(study.sites.get(study.featured, [])):
        names, worst = [site.name for site in neglected], neglected[0]
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
        if len(neglected) == len(scenario.check_intervals) > 1:
            yield "Every site is neglected."
        else:
            yield f"The neglected {'sites are' if len(names) > 1 else 'site is'} {listed(names)}."
        yield f"At {worst.name}, {_how_neglected(scenario, worst)}."


def _how_neglected(scenario: Scenario, site: SiteFigures) -> str:
    gap = f"up to {duration(site.between_visits_max)} pass without a visit"
    if site.neglected == "found" and scenario.targets.found:
        within = stated_duration(scenario.targets.found.within)
        return f"{gap}, and only {share(site.found)} of trouble is found within {within}"
    return f"{share(site.rounds_skipped)} of checks are skipped, and {gap}"


def section(study: RunStudy) -> dict[str, Any] | None:
    """Gather the values of the page's section on the map."""
    from crowdsim.report.run.charts.site_map import site_map  # the terminal draws nothing

    if not study.sites:
        return None
    scenario, policy = study.scenario, study.featured
    sites, neglected = study.sites[policy], neglected_sites(study.sites[policy])
    worst_first = sorted(sites, key=lambda site: [-_or_zero(site.between_visits_max), -_or_zero(site.wait_mean)])
    with_tasks = [site for site in worst_first if site.checks or site.calls]
    return {
        "chart": site_map(scenario, policy, sites),
        "grid": explained_grid(scenario, study.samples, PATROL_MEASURES),
        "rule": _rule(scenario, bool(neglected)) if scenario.check_intervals else None,
        "neglected": _sites_grid(scenario, "The neglected sites", policy, neglected) if neglected else None,
        "sites": _sites_grid(scenario, "Each site", policy, with_tasks),
    }


def _rule(scenario: Scenario, is_any_neglected: bool) -> str:
    rule = f"A site counts as neglected if over {stated_share(MANY_SKIPPED)} of its checks are skipped"
    if scenario.targets.found:
        rule += f", or if its trouble found in time is clearly {100 * LEEWAY:g} points below the target and the average"
    return f"{rule}." if is_any_neglected else f"{rule}. None is."


def _sites_grid(scenario: Scenario, caption: str, policy: str, sites: list[SiteFigures]) -> Grid:
    shown = sites[:_MOST_ROWS]
    measures = [name for name in _COLUMNS if any(getattr(site, name) >= 0 for site in shown)]
    rows = [
        [Cell(site.name, f"due every {stated_duration(site.every)}" if site.every > 0 else "")]
        + [Cell(measure_unit(name)(getattr(site, name))) for name in measures]
        for site in shown
    ]
    head = ["Site", *(measure_name(name, scenario.nouns) for name in measures)]
    note = "These are from all runs together. A site's figures rest on few events, so small differences are chance."
    if "wait_mean" in measures and scenario.check_intervals:
        note += " The wait is that of the tasks other than checks."
    if len(shown) < len(sites):
        note += f" These are the worst {len(shown)} of {len(sites):,}, and sites.csv has them all."
    return Grid(f"{caption} under {policy_title(policy)}", list(map(Cell, head)), rows, note)


def _or_zero(value: float) -> float:
    return 0.0 if math.isnan(value) else value
