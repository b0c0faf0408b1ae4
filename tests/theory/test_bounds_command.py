"""`crowdsim bounds`, from the command line to its JSON and its page."""

import json
import re
from math import comb, exp, inf, log, log10
from pathlib import Path

import pytest
from numpy.polynomial.legendre import leggauss
from typer.testing import CliRunner

import crowdsim
from crowdsim.cli.bounds import show
from crowdsim.cli.main import app
from crowdsim.report.common.theory.words import headline

REFERENCE = json.loads((Path(__file__).parent / "reference.json").read_text())


def scenario(labels=3, **people):
    return {
        "tasks": {"count": 100},
        "predictors": {"crowd": {"arrivals": {"per_hour": 60}, "capacity": 1} | people},
        "dispatch": {"labels_per_task": labels} if labels else {"max_labels": 5},
    }


@pytest.fixture
def bounds(tmp_path):
    def bounds(keys, *options):
        file = tmp_path / "scenario.json"
        file.write_text(json.dumps(keys))
        result = CliRunner().invoke(app, ["bounds", str(file), "--no-report", *options])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in options else result

    return bounds


def with_the_true_largest_step(case):
    """For Uniform(0.3, 0.7) `kappa` is the largest step, log(7/3). The table has its quadrature's last node instead."""
    largest, tabled = log(7 / 3), case["constants"]
    assert tabled["kappa"] == pytest.approx(0.8 + (largest - 0.8) * (1 + leggauss(8)[0][-1]) / 2, abs=1e-10)
    bound = 1 / (1 + exp(tabled["c_ada"] * case["R"] - largest))
    return case | {"constants": tabled | {"kappa": largest}, "bounds": case["bounds"] | {"us_upper_corrected": bound}}


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: case["id"])
def test_the_reference_cases(bounds, case, monkeypatch):
    monkeypatch.setattr("crowdsim.studies.bounds._USUAL_TARGETS", ())  # sizing for 1% alone halves the time
    if case["id"] == "ref19":
        case = with_the_true_largest_step(case)
    gold = {"gold": {"trials": case["Q"], "prior": case["prior"]}} if case["Q"] else {}
    found = bounds(scenario(case["R"], accuracy=case["population"], **gold), "--json")
    tolerance = REFERENCE["relative_tolerance"]
    for kind in ("constants", "bounds", "exact"):
        for key, value in case[kind].items():
            expected = (
                value if value is None else pytest.approx(value, rel=tolerance.get(kind) or tolerance[key], abs=0)
            )
            assert found[kind][key] == expected, key
    assert (found["calibrated"], found["violated"]) == (case["calibrated"], case["violated"])
    for needed in (found["labels_needed"][0][policy] for policy in ("uni", "us")):
        assert needed["necessary"] <= needed["exact"] <= (needed["sufficient"] or inf)
    for key, side in (("us_upper_paper", "published upper"), ("us_lower_paper", "published lower")):
        assert key not in case["violated"] or any(side in warning for warning in found["warnings"])


@pytest.mark.parametrize(
    ("keys", "uni_error"),
    [
        (scenario(1, accuracy=0), 1e-9),
        (scenario(1, accuracy=1), 1e-9),
        (scenario(accuracy=0.5), 0.5),
        (scenario(0.25, accuracy=0.8), 0.425),
        (scenario(2.5, accuracy=0.8), 0.152),
        (scenario(None, accuracy=0.8), None),
        (scenario(1e6, accuracy=0.8), None),
        (scenario(accuracy=0.8, assumed_accuracy=0.5), 0.5),
        (scenario(accuracy=0.8, assumed_accuracy=0), 0.896),
        (scenario(1, accuracy=0.9, gold={"trials": 2, "prior": [1, 100]}), 0.9),
        (scenario(accuracy=0, gold={"trials": 100, "pass_mark": 1}), None),
    ],
)
def test_an_odd_scenario_gives_a_number_or_a_reason(keys, uni_error, capsys):
    result = crowdsim.bounds(keys)
    found = result.to_dict()
    assert found["exact"]["uni_error"] == (uni_error and pytest.approx(uni_error, rel=1e-3))
    missing = {key for kind in ("constants", "bounds", "exact") for key, value in found[kind].items() if value is None}
    assert missing == found["reasons"].keys()
    show(result)
    assert not re.search(r"\b(nan|inf|None)\b", capsys.readouterr().out + " ".join(result.warnings))


def test_the_terminal_claims_no_sufficient_number_where_no_bound_proves_one(bounds):
    printed = bounds(scenario(accuracy=0.7, assumed_accuracy=0.99)).stdout
    assert re.search(r"\n1% +31 +at least 20 ", printed)


def test_an_error_too_small_for_a_float_keeps_its_logarithm(bounds):
    found = bounds(scenario(1001, accuracy=0.99), "--json")
    # All but a thousandth of the chance of a wrong majority lies in its two narrowest margins.
    expected = log10(comb(1001, 500)) + 500 * log10(0.99) + 501 * log10(0.01) + log10(1 + 500 / 502 / 99)
    assert found["log10"]["uni_error"] == pytest.approx(expected, abs=1e-3)


def test_the_twin_has_the_mean_rate_and_weighs_groups_by_capacity(bounds):
    keys = scenario(1, sensitivity=0.7, specificity=0.9)
    keys["predictors"]["experts"] = {"accuracy": 0.96, "arrivals": {"per_hour": 10}, "capacity": 2}
    keys["tasks"] |= {"prevalence": 0.3, "correlation": 0.1}
    found = bounds(keys, "--json")
    assert found["group_shares"] == pytest.approx({"crowd": 0.75, "experts": 0.25})
    assert found["exact"]["uni_error"] == pytest.approx(0.75 * 0.2 + 0.25 * 0.04, rel=1e-4)
    assert found["departures"] == ["two_rates", "prevalence", "correlation", "collisions"]
    assert "not a forecast or a guarantee" in bounds(keys).stdout


def test_a_committee_is_judged_as_itself_and_not_as_random_draws():
    people = {"best": {"accuracy": 0.95, "staff": 1}, "others": {"accuracy": 0.6, "staff": 2}}
    result = crowdsim.bounds(scenario() | {"predictors": people})
    assert headline(result._study).endswith("sees every item, it is 5.0%.")
    assert result.to_dict()["committee"]["uni_error"] == pytest.approx(0.05, rel=1e-4)  # the best outweighs both
    assert result.summary.loc["uni_error", "value"] > 0.1


def test_the_page_flags_a_broken_bound_and_keeps_names_as_text(open_page, hostile_names, tmp_path):
    experts = {"mixture": [[0.75, 0.5], [0.25, 0.999]]}
    group = scenario(accuracy=experts)["predictors"]["crowd"]
    keys = scenario(2) | {"name": hostile_names[0], "predictors": dict.fromkeys(hostile_names, group)}
    page = crowdsim.bounds(keys | {"targets": {"error": 1e-30}}).report(tmp_path / "bounds.html")
    text = open_page(page.read_text(encoding="utf-8")).inner_text("body")
    assert all(name in text for name in hostile_names)
    assert re.search(r"Theorem 4, as published\s+at most 17.8%\s+✕ broken", text)
    assert "Theorem 4, corrected" in text


def test_a_scenario_that_the_theory_declines_is_told_so_once(bounds):
    keys = {"tasks": {"count": 10}, "predictors": {"crowd": {"staff": 1}}}
    assert bounds(keys).output.count("The theory is about wrong answers") == 1
