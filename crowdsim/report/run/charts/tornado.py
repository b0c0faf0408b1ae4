"""The chart of which guess matters most."""

from crowdsim.report.common.colours import INK, SERIES
from crowdsim.report.common.description import under
from crowdsim.report.common.figures import Chart, canvas, chart, legend, name_rows, target_line, ticks_in
from crowdsim.report.common.runs.futures import ends, percent
from crowdsim.report.common.wording import share
from crowdsim.studies.run import RunStudy

_SIDES = {"The guess turns out low": SERIES[1], "It turns out high": SERIES[7]}
_MOST_ROWS = 10


def tornado(study: RunStudy, policy: str) -> Chart:
    """Draw a bar from the share over all futures to the share where each guess turns out low, and where high."""
    holding = study.futures[policy]
    swings, centre = holding.swings[:_MOST_ROWS], holding.holds.mean
    said = []
    with canvas(1.0 + 0.6 * max(len(swings), 2)) as ax:
        for row, swing in enumerate(swings):
            shares, values = (swing.holds_if_low, swing.holds_if_high), ends(study.scenario, swing)
            for found, text, colour, offset in zip(shares, values, _SIDES.values(), (-0.17, 0.17), strict=True):
                ax.barh(row + offset, found - centre, height=0.3, left=centre, color=colour)
                # The values stand beside the centre line, on the side that has more room.
                place, side = (centre - 0.02, "right") if centre > 0.5 else (centre + 0.02, "left")
                ax.text(place, row + offset, text, ha=side, va="center", fontsize=8.5)
                said.append(f"{swing.key} at {text}: {percent(found)}")
        ax.axvline(centre, color=INK, linewidth=1)
        target_line(ax, holding.wanted, upright=True)
        name_rows(ax, [swing.key.replace(".", ". ") for swing in swings])
        ax.set(xlim=(0, 1.02), xlabel="Futures in which it holds")
        ticks_in(ax.xaxis, share)
        legend(ax, _SIDES)
        return chart(
            ax,
            title="Which guess matters most",
            alt=f"The share of futures that hold, by guess. {'; '.join(said)}.",
            caption=f"Each bar runs from the share over all futures{under(study.scenario, policy)} to the share among "
            "those in which that guess is in its lowest or its highest quarter. Find out more about the top one first. "
            "A bar of under ten points may mean nothing.",
        )
