"""The simulator against closed forms, and the shipped scenarios against recorded figures, to catch drift."""

import math

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

import crowdsim

PAPER = {
    "tasks": {"count": 1000},
    "predictors": {"crowd": {"accuracy": {"beta": [4, 3]}, "arrivals": {"per_hour": 3600}, "capacity": 1}},
    "dispatch": {"labels_per_task": 20},
}
RECORDED = {
    "medical": {
        "uni": (0.053, 3.00, 0.115, 0.88, 0.76),
        "us": (0.032, 2.60, 0.164, 0.88, 0.67),
        "oldest": (0.031, 2.62, 0.276, 0.94, 0.68),
    },
    "patrol": {
        "uni": (0.058, 2.97, 0.085, None, 0.85),
        "us": (0.021, 3.18, 0.218, None, 0.89),
        "ig": (0.021, 3.19, 0.208, None, 0.89),
    },
}
TOLERANCES = {"error": 0.005, "labels_per_task": 0.06, "collision_rate": 0.03, "on_time": 0.03, "utilisation": 0.03}


def replications(source, count, policies=None):
    """On the twin, which other tests hold equal to the agents."""
    scenario = crowdsim.load(source, {"replications": count})
    return crowdsim.run(scenario, policies, engine="compiled", jobs=1).replications


def assert_near(values, expected, standard_error=0.0):
    assert values.mean() == pytest.approx(expected, abs=4 * math.hypot(values.sem(), standard_error))


def test_the_papers_setting():
    assert_near(replications(PAPER, 100, "uni")["error"], 0.0343)
    assert_near(replications(PAPER, 100, "us")["error"], 0.0014, standard_error=0.00005 / 4)  # as it is rounded


def test_ig_is_us_for_symmetric_people():
    us, ig = (crowdsim.simulate(PAPER, policy).assignments for policy in ("us", "ig"))
    assert us.equals(ig)


def test_ig_is_not_us_when_the_two_rates_differ():
    rates = {"accuracy": None, "sensitivity": {"uniform": [0.5, 0.7]}, "specificity": 0.99}
    scenario = crowdsim.load(PAPER, {"tasks.count": 50} | {f"predictors.crowd.{k}": v for k, v in rates.items()})
    us, ig = (crowdsim.simulate(scenario, policy).assignments["task"] for policy in ("us", "ig"))
    assert (us != ig).mean() > 0.5


@pytest.mark.parametrize("name", RECORDED)
def test_shipped_scenarios(name):
    means = replications(name, 100, list(RECORDED[name])).groupby("policy").mean()
    for policy, figures in RECORDED[name].items():
        for (measure, tolerance), figure in zip(TOLERANCES.items(), figures, strict=True):
            assert figure is None or means.loc[policy, measure] == pytest.approx(figure, abs=tolerance), measure


def test_screening():
    runs = replications("screening", 100, "oldest")
    assert_near(runs["labels_per_task"], 2.089, 0.003)
    assert_near(runs["false_alarms"], 0.016, 0.001)
    assert_near(runs["missed"], 0.061, 0.006)
    assert_near(runs["utilisation"], 0.87, 0.005)


def test_double_reading_with_arbitration():
    keys = {
        "tasks": {"count": 5000, "prevalence": 0.3},
        "predictors": {
            "readers": {"sensitivity": 0.8, "specificity": 0.9, "staff": 2, "to_label": 2},
            "senior": {"sensitivity": 0.9, "specificity": 0.95, "staff": 1, "from_label": 3},
        },
        "dispatch": {"policies": ["oldest"], "min_labels": 2, "agree": 2},
    }
    runs, split_on_positive, split_on_negative = replications(keys, 40), 2 * 0.8 * 0.2, 2 * 0.9 * 0.1
    assert_near(runs["missed"], 0.2**2 + split_on_positive * 0.1)
    assert_near(runs["false_alarms"], 0.1**2 + split_on_negative * 0.05)
    assert_near(runs["labels_per_task"], 2 + 0.3 * split_on_positive + 0.7 * split_on_negative)


def test_cobhams_waits_in_a_priority_queue():
    """Cobham (1954): W_k = W_0 / ((1 - s_{k-1}) (1 - s_k)), with s_k the load of the first k classes."""
    keys = {
        "duration": "100d",
        "warmup": "2d",
        "tasks": {"arrivals": {"per_hour": 7}, "classes": {"urgent": {"share": 0.3}, "routine": {"share": 0.7}}},
        "predictors": {"one": {"accuracy": 0.9, "staff": 1, "service": {"uniform": ["0s", "12min"]}}},
        "dispatch": {"policies": ["uni"], "labels_per_task": 1},
    }
    residual = 7 / 3600 * (720**2 / 3) / 2
    classes = crowdsim.run(keys, engine="compiled", jobs=1).to_dict()["classes"]["uni"]
    for name, expected in {"urgent": residual / (1 - 0.21), "routine": residual / (1 - 0.21) / (1 - 0.7)}.items():
        wait = classes[name]["wait_mean"]
        standard_error = (wait["high"] - wait["mean"]) / 2.093
        assert standard_error < 0.02 * expected
        assert wait["mean"] == pytest.approx(expected, abs=4 * standard_error)


def test_correlation_keeps_each_accuracy_and_joins_the_errors():
    keys = {
        "tasks": {"count": 40_000, "correlation": 0.5},
        "predictors": {"two": {"accuracy": 0.8, "staff": 2}},
        "dispatch": {"labels_per_task": 2},
    }
    one = crowdsim.simulate(keys, "uni", engine="compiled")
    task = one.assignments["task"].to_numpy()
    wrong = np.bincount(task, one.assignments["label"].to_numpy() != one.tasks["truth"].to_numpy()[task])
    both = multivariate_normal(cov=[[1, 0.5], [0.5, 1]]).cdf([norm.ppf(0.2)] * 2)
    assert wrong.mean() / 2 == pytest.approx(0.2, abs=4 * math.sqrt(0.16 / 40_000))
    assert (wrong == 2).mean() == pytest.approx(both, abs=4 * math.sqrt(both * (1 - both) / 40_000))


def test_a_group_may_share_fewer_errors():
    keys = {
        "tasks": {"count": 40_000, "correlation": 0.64},
        "predictors": {"a": {"accuracy": 0.8, "staff": 1}, "b": {"accuracy": 0.8, "staff": 1, "shared_errors": 0.25}},
        "dispatch": {"labels_per_task": 2},
    }
    one = crowdsim.simulate(keys, "uni", engine="compiled")
    task = one.assignments["task"].to_numpy()
    wrong = np.bincount(task, one.assignments["label"].to_numpy() != one.tasks["truth"].to_numpy()[task])
    both = multivariate_normal(cov=[[1, 0.32], [0.32, 1]]).cdf([norm.ppf(0.2)] * 2)  # the root of 0.64 x 0.16
    assert (wrong == 2).mean() == pytest.approx(both, abs=4 * math.sqrt(both * (1 - both) / 40_000))
