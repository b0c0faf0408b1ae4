"""The page of `crowdsim sweep`."""

from dataclasses import replace
from typing import Any

from crowdsim.report.common.answer import KeyFigure
from crowdsim.report.common.assumptions import assumptions
from crowdsim.report.common.grid import Grid
from crowdsim.report.common.rendering import render
from crowdsim.report.common.settings import setting_title
from crowdsim.report.sweep import words
from crowdsim.report.sweep.answer import given_up, sweep_answer
from crowdsim.report.sweep.charts import Section, cost_against_error
from crowdsim.studies.sweep_results import SweepStudy


def sweep_page(study: SweepStudy, command: str | None) -> str:
    """Return the page as HTML."""
    efficient = [] if study.guesses else study.efficient  # the kindest guess would always win
    return render(
        "sweep/page.html.jinja",
        title=study.scenario.name,
        command=command,
        caveats=study.scenario.caveats,
        lead=words.extent(study),
        policies=study.policies,
        featured=study.featured.policy,
        answer=sweep_answer(study),
        given_up=given_up(study),
        warnings=study.warnings,
        sliders=_sliders(study),
        panel=words.what_if(study),
        cards=[KeyFigure(one.name, "", " ") for one in words.figures(study)],  # the panel's script fills them
        meeting=_meeting(study),
        moves=_moves(study),
        trade_off=cost_against_error(study) if efficient else None,
        efficient=words.rows_grid(study, efficient, "The efficient points, cheapest first", with_policy=True),
        points={policy: _points_under(study, policy) for policy in study.policies},
        assumptions=assumptions(study.scenario, study.policies),
    )


def _meeting(study: SweepStudy) -> Grid:
    """List the points that meet every target, and mark the recommended ones."""
    shown = study.meeting if study.guesses else study.meeting[:10]
    cheapest = "The ten cheapest" if len(shown) < len(study.meeting) else "Cheapest first"
    grid = words.rows_grid(study, shown, cheapest if study.choice_keys else "", with_policy=True)
    recommended = study.recommended.rows if study.recommended else []
    return replace(grid, marked=[place for place, row in enumerate(shown) if row in recommended])


def _sliders(study: SweepStudy) -> list[dict[str, Any]]:
    places = study.places(study.featured.point)
    return [
        {"name": setting_title(study.scenario, key), "last": len(values) - 1, "place": place}
        for (key, values), place in zip(study.variations.items(), places, strict=True)
    ]


def _moves(study: SweepStudy) -> dict[str, Any]:
    """Return lines along one varied key, or each policy's maps over two."""
    section, featured = Section(study), study.featured.policy
    mapped = section.outcomes if len(section.keys) == 2 else {}
    return {
        "note": section.note if section.keys else "",
        "lines": section.lines(),
        "maps": {policy: section.maps(policy, all_of_them=policy == featured) for policy in mapped},
    }


def _points_under(study: SweepStudy, policy: str) -> Grid:
    return words.rows_grid(study, [row for row in study.rows if row.policy == policy], "", with_policy=False)
