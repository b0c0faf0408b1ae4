"""The page of `crowdsim bounds`."""

from collections.abc import Mapping, Sequence
from typing import Any

from crowdsim.report.bounds.answer import bounds_answer
from crowdsim.report.bounds.charts import curves_chart
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.rendering import render
from crowdsim.report.common.theory import words as theory_words
from crowdsim.report.common.wording import number, stated_share
from crowdsim.studies.bounds import TheoryStudy
from crowdsim.theory.curves import Curves

_POLICIES = ("uni", "us")


def bounds_page(study: TheoryStudy, command: str | None) -> str:
    """Return the page as HTML."""
    scenario = study.scenario
    return render(
        "bounds/page.html.jinja",
        title=scenario.name,
        command=command,
        caveats=scenario.caveats,
        lead=scenario.description or "",
        nouns=scenario.nouns,
        answer=bounds_answer(study),
        twin=_twin(study, study.curves) if study.curves else None,
    )


def _twin(study: TheoryStudy, curves: Curves) -> dict[str, Any]:
    nouns, labels = study.scenario.nouns, study.scenario.dispatch.labels_per_task
    bounds = [_bounds_grid(study, policy, study.logs, policy_title(policy), study.violated) for policy in _POLICIES]
    return {
        "warnings": theory_words.warnings(study),
        "rate_ratio": study.rate_ratio,
        "is_calibrated": curves.population.calibrated,
        "charts": [curves_chart(study, curves, policy) for policy in _POLICIES],
        "needed": _needed_grid(study),
        "per_task": theory_words.per_task(labels or 0, nouns),
        "bounds": bounds if study.logs else [],
        "committee": _bounds_grid(study, "uni", study.committee, "The committee"),
        "mix": theory_words.mix_sentence(curves, study.shares, nouns),
        "has_groups": len(study.shares) > 1,
        "belief": theory_words.belief_sentence(curves),
        "departures": theory_words.departure_sentences(study.departures, nouns),
        "constants": _constants_grid(study),
    }


def _bounds_grid(
    study: TheoryStudy, policy: str, logs: Mapping[str, float], caption: str, violated: Sequence[str] = ()
) -> Grid:
    rows, exact = [], []
    for place, (name, claim, key) in enumerate(theory_words.bound_rows(study, policy, logs)):
        verdict = "missed" if key in violated else None
        rows.append([Cell(name), Cell(claim, verdict=verdict, verdict_word="broken")])
        if key == f"{policy}_error":
            exact.append(place)
    return Grid(caption, [Cell("Source"), Cell("Wrong decisions")], rows, marked=exact)


def _needed_grid(study: TheoryStudy) -> Grid:
    nouns, rows = study.scenario.nouns, []
    for sizing in study.sizings:
        row = [Cell(stated_share(sizing.error), "your target" if sizing is study.target else "")]
        for needed in (sizing.uni, sizing.us):
            row.append(Cell(theory_words.labels_needed(needed.exact), theory_words.proven_range(needed)))
        rows.append(row)
    return Grid(
        caption=nouns.fill("{Labels} per {task} that the idealised twin needs"),
        head=[Cell("Wrong decisions, at most"), *map(Cell.policy, _POLICIES)],
        rows=rows,
        note=nouns.fill(
            "A fixed quota is a whole number for every {task}; the other is an average. Below each exact figure is "
            "what the bounds alone prove: fewer than the necessary number cannot do, and the sufficient number will."
        ),
        marked=[place for place, sizing in enumerate(study.sizings) if sizing is study.target],
    )


def _constants_grid(study: TheoryStudy) -> Grid:
    nouns = study.scenario.nouns
    rows = [
        [Cell(key, theory_words.constant_meaning(key, nouns)), Cell(number(value, 4), study.reasons.get(key, ""))]
        for key, value in study.constants.items()
    ]
    return Grid("", [Cell("Constant"), Cell("Value")], rows)
