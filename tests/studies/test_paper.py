"""`crowdsim paper` and the engine, against tables that were computed and simulated independently of crowdsim."""

import json
from math import hypot, sqrt

import pytest
from scipy import stats
from typer.testing import CliRunner

import crowdsim
from crowdsim.cli.main import app
from crowdsim.execution.compute import Compute
from crowdsim.studies.paper import study as paper
from crowdsim.studies.paper.setups import setups
from crowdsim.world.world import World

# Beta(4, 3), by gold trials: the exact error at 10, 20 and 40 labels per task.
EXACT = {
    "uni": {None: (0.0992, 0.0343, 0.00501), 100: (0.107, 0.0393, 0.00642), 10: (0.158, 0.0778, 0.0223)},
    "us": {None: (0.0309, 0.00138, 1.79e-6), 100: (0.0371, 0.00214, 4.42e-6), 10: (0.0857, 0.0163, 3.39e-4)},
}
FIGURE_2 = {
    "2a": {100: 0.0347, 80: 0.0211, 50: 0.0061, 40: 0.0039, 20: 0.0021, 10: 0.0018, 1: 0.0016},
    "2b": {1: 0.0341, 2: 0.0165, 5: 0.0063, 10: 0.0035, 20: 0.0023, 50: 0.0017, 100: 0.0016},
}
FIGURE_2_ERROR = 0.02  # that table's own standard error, as a share of each value
EQUAL, VARIED = (0.55, 0.6, 0.7, 0.8, 0.9, 0.99), (0.5, 0.6, 0.7, 0.8)
RATIOS = {
    "3a": (EQUAL, (1.22, 1.64, 2.65, 3.07, 3.12, 2.69)),
    "5a": (EQUAL, (1.06, 1.23, 2.26, 2.90, 3.03, 2.65)),
    "5b": (EQUAL, (1.14, 1.51, 2.57, 3.00, 3.05, 2.63)),
    "3b": (VARIED, (1.82, 2.28, 2.90, 3.40)),
    "6a": (VARIED, (1.33, 1.73, 2.64, 3.15)),
    "6b": (VARIED, (1.71, 2.20, 2.86, 3.33)),
}


def simulated(policy, trials, labels, tasks, runs):
    """The mean of `claimed_error`, and its standard error."""
    people = {"accuracy": {"beta": [4, 3]}, "arrivals": {"per_hour": 60}, "capacity": 1}
    gold = {"gold": {"trials": trials, "prior": [4, 3]}} if trials else {}
    keys = {"tasks": {"count": tasks}, "predictors": {"crowd": people | gold}, "dispatch": {"labels_per_task": labels}}
    result = crowdsim.run(keys | {"replications": runs}, policy, engine="compiled", jobs=1)
    errors = result.replications["claimed_error"]
    return errors.mean(), errors.std() / sqrt(runs)


@pytest.mark.parametrize("trials", [None, 100, 10])
def test_simulated_uni_agrees_with_the_exact_table(trials):
    for labels, exact in zip((10, 20, 40), EXACT["uni"][trials], strict=True):
        mean, error = simulated("uni", trials, labels, tasks=200, runs=40)
        assert mean == pytest.approx(exact, abs=4 * error)


@pytest.mark.parametrize("trials", [None, 100, 10])
def test_simulated_us_on_1000_tasks_is_at_most_a_fifth_above_its_limit(trials):
    for labels, exact in zip((10, 20, 40), EXACT["us"][trials], strict=True):
        mean, error = simulated("us", trials, labels, tasks=1000, runs=10)
        assert exact - 4 * error <= mean <= 1.2 * exact + 4 * error


@pytest.mark.parametrize(("figure", "above"), [("2a", 1.2), ("2b", 1.0)])
def test_figure_2_agrees_with_the_table(figure, above):
    chosen = [setup for setup in setups() if setup.figure == figure]
    points = paper.simulate_points(chosen, 10_000, 0, Compute("compiled", jobs=1))[figure]
    assert [point.x for point in points] == list(FIGURE_2[figure])
    for point in points:
        expected = FIGURE_2[figure][point.x]
        own = (point.error.high - point.error.mean) / stats.t.ppf(0.975, point.runs - 1)
        error = hypot(own, FIGURE_2_ERROR * expected)
        assert expected - 4 * error <= point.error.mean <= above * expected + 4 * error, point


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paper, "_FEWEST_TASKS", 100)  # Figure 2(b)'s many tiny runs have their own test, above
        save = crowdsim.Result.save

        def save_with_simulation_disabled(result, folder):
            patch.setattr(World, "__init__", None)
            return save(result, folder)

        patch.setattr(crowdsim.Result, "save", save_with_simulation_disabled)
        result = CliRunner().invoke(app, ["paper", "--quick", "--jobs", "1", "--out", str(folder)])
    assert result.exit_code == 0, result.output
    summary = json.loads((folder / "summary.json").read_text())
    return summary, (folder / "report.html").read_text(encoding="utf-8"), result.stdout


def twice_the_interval(point):
    """Four standard errors, or more where runs are few."""
    return 2 * (point["error"]["high"] - point["error"]["mean"])


def test_the_quick_report_has_every_panel_with_its_claim(quick, open_page):
    _, html, printed = quick
    page = open_page(html)
    titles = page.locator("figure h3").all_inner_texts()
    assert [title[:4] for title in titles[:12]] == [f"{figure}({panel})" for figure in range(1, 7) for panel in "ab"]
    assert len(titles) == 16
    assert page.get_by_text("We find", exact=True).count() == printed.count("We find:") == 8


def test_the_points_of_figures_1_and_4_have_the_tables_limits_and_stop_at_1e_4(quick):
    figures = quick[0]["figures"]
    for figure, trials in (("1a", None), ("1b", None), ("4a", 10), ("4b", 100)):
        for point in figures[figure]:
            assert point["exact"] >= 1e-4
            if point["x"] in (10, 20):
                exact = EXACT["uni" if point["series"] == "uni" else "us"][trials][point["x"] // 10 - 1]
                assert point["exact"] == pytest.approx(exact, rel=0.01)
                assert point["error"]["mean"] == pytest.approx(exact, abs=twice_the_interval(point))


def test_figures_3_5_and_6_agree_with_the_table(quick):
    for figure, (accuracies, expected) in RATIOS.items():
        found = {ratio["accuracy"]: ratio for ratio in quick[0]["ratios"][figure]}
        assert [found[accuracy]["ratio"] for accuracy in accuracies] == pytest.approx(expected, abs=0.011)
    limits = {ratio["accuracy"]: ratio["limit"] for ratio in quick[0]["ratios"]["3a"]}
    assert [limits[accuracy] for accuracy in EQUAL] == pytest.approx((3.99, 3.97, 3.89, 3.73, 3.44, 2.79), abs=0.006)


def test_the_open_study_varies_one_thing_at_a_time(quick):
    figures = quick[0]["figures"]
    assert not any(point["collision_rate"] for point in figures["at_once"] + figures["arrivals"])
    assert all(point["labels_per_task"] == 20 for point in figures["collisions"] + figures["at_once"])
    # A stream's last day of tasks, one in 21, has a further day of labels.
    assert all(19.5 < point["labels_per_task"] < 21.5 for point in figures["arrivals"])
    every_task = next(point for point in figures["collisions"] if point["x"] == 100)  # which makes US into UNI
    assert every_task["error"]["mean"] == pytest.approx(0.0343, abs=twice_the_interval(every_task))
    assert every_task["over_exact"]["mean"] == pytest.approx(every_task["error"]["mean"] / 0.00138, rel=0.01)


def test_the_errata_are_reproduced(quick):
    expected = {
        "E1": {"exact": 0.2505, "published": 0.1785},
        "E2": {"tail": 0.25, "claimed_tail": 0.135, "best_factor": 0.5},
        "E3": {"exact": 0.001382, "published": 0.0001807, "any_policy": 0.00125},
        "E4": {"near_half": 4, "at_99": 2.79, "rare_experts": 5.39},
        "E5": {"exact": 0.01445, "published": 0.00332},
        "E6": {"peak_log_odds": 0.307, "gain_at_peak": 0.2556, "gain_at_zero": 0.2505},
    }
    for name, figures in expected.items():
        assert {key: quick[0]["errata"][name][key] for key in figures} == pytest.approx(figures, rel=0.004)
    assert 0.79 < quick[0]["errata"]["E1"]["closest_for_beta"] < 0.80
    assert "never passes 0.80 of the bound" in quick[1]
