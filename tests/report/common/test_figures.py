from xml.etree import ElementTree

import matplotlib as mpl
import pytest
import seaborn as sns

from crowdsim.report.common import wording
from crowdsim.report.common.figures import canvas, chart, legend, ticks_in

pytestmark = pytest.mark.filterwarnings("error")


def lines(names, finish=legend):
    with canvas() as ax:
        for name in names:
            sns.lineplot(x=[0, 7200], y=[0.1, 1e-5], label=name, ax=ax)
        finish(ax)
        return chart(ax, title="Title", alt="Lines", caption="Caption")


def texts(figure):
    return [text.text for text in ElementTree.fromstring(figure.svg).iter("{http://www.w3.org/2000/svg}text")]


def test_names_are_drawn_as_typed(hostile_names):
    names = [*hostile_names, ' x="1.23456"']
    assert {name.strip() for name in names} <= {text.strip() for text in texts(lines(names))}


def test_a_control_character_does_not_break_the_image():
    assert "a\N{REPLACEMENT CHARACTER}b" in texts(lines(["a\x01b"]))


def test_a_very_long_name_leaves_room_for_the_plot():
    assert max(map(len, texts(lines(["night " * 100])))) < 50


def test_the_same_figure_has_the_same_small_text_whatever_the_settings_around_it():
    plain = lines(["a"]).svg
    with mpl.rc_context({"lines.linestyle": ":", "font.size": 30}):
        before = dict(mpl.rcParams.copy())
        assert lines(["a"]).svg == plain
        assert dict(mpl.rcParams.copy()) == before
    assert len(plain) < 10_000


def test_logarithmic_ticks_are_plain_text():
    ticks = texts(lines(["a"], lambda ax: ax.set_yscale("log")))
    assert {"0.1", "0.001", "10⁻⁵"} <= set(ticks)
    assert not any("$" in tick for tick in ticks)


def test_ticks_carry_their_unit():
    def in_units(ax):
        ticks_in(ax.xaxis, wording.duration)
        ticks_in(ax.yaxis, wording.share)

    assert {"1 h", "2 h", "0%", "10%"} <= set(texts(lines(["a"], in_units)))
