"""A comparison's figures."""

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.measuring.timeliness import TIME_TARGETS
from crowdsim.report.common.colours import policy_colours
from crowdsim.report.common.figures import (
    Chart,
    canvas,
    chart,
    interval_rows,
    legend,
    rows_height,
    target_line,
    ticks_in,
)
from crowdsim.report.common.names import measure_unit, policy_code, policy_name
from crowdsim.report.common.runs import results
from crowdsim.report.common.runs.changes import change
from crowdsim.report.common.wording import Unit, duration, number, share
from crowdsim.studies.compare import Comparison

_AXES: dict[Unit, str] = {share: "Change, in percentage points", duration: "Change in time", number: "Change, in hours"}
_HIGHER_IS_BETTER = (*TIME_TARGETS, "found")


def changes_chart(comparison: Comparison, measure: str) -> Chart | None:
    """Draw each proposal's change in one measure, unless none changes it."""
    scenario, unit = comparison.scenario, measure_unit(measure)
    colours = policy_colours(policy for _, policy in comparison.differences)
    rows: list[tuple[str, Estimate | None, str]] = []
    said = []
    for stem, policy in comparison.differences:
        pair = comparison.pair(stem, policy)
        found = change(scenario, pair.sample, pair.baseline, measure)
        if found.value and measure not in pair.unlike:
            name = f"{stem}, {policy_code(policy)}" if len(colours) > 1 else stem
            rows.append((name, found.value.times(100 if unit is share else 1), colours[policy]))
            said.append(f"{name}: {found.cell.text}")
    reach = max((abs(end or 0) for _, one, _ in rows if one for end in (one.mean, one.low, one.high)), default=0)
    if not reach:
        return None
    with canvas(rows_height(len(rows))) as ax:
        interval_rows(ax, rows)
        target_line(ax, 0, "no change", upright=True)
        axis = _AXES.get(unit, f"Change, in {scenario.currency or 'money'}")
        ax.set(xlabel=axis, xlim=(-1.15 * reach, 1.15 * reach))
        ticks_in(ax.xaxis, number if unit is share else unit)
        if len(colours) > 1:
            legend(ax, {policy_name(policy): colour for policy, colour in colours.items()})
        return chart(
            ax,
            title=results.row_name(scenario, measure),
            alt=f"The change from {comparison.today}. {'; '.join(said)}.",
            caption=f"{'Right' if measure in _HIGHER_IS_BETTER else 'Left'} of the dashed line is better than "
            f"{comparison.today}. A 95% interval that crosses it may be chance.",
        )
