"""The theory in a run's report, and the walk of `--explain`."""

from math import comb, exp, log, sqrt

import numpy as np
import pytest
from scipy import integrate, stats

import crowdsim
from crowdsim.scenario.values.distributions import Beta, Fixed, Mixture
from crowdsim.studies.findings.explain_steps import steps_towards
from crowdsim.theory import population
from crowdsim.theory.accuracies import tabulate
from crowdsim.theory.curves import curves
from crowdsim.theory.uni import uni_log_error
from crowdsim.theory.us import us_curve

NEW_PEOPLE = {"arrivals": {"per_hour": 60}, "capacity": 1}


def batch(people, tasks=40, **dispatch):
    return {"replications": 2, "tasks": {"count": tasks}, "predictors": {"crowd": people}, "dispatch": dispatch}


def steps_of(result, policy):
    return {step["step"]: step for step in result.to_dict()["explained"][policy]}


@pytest.mark.parametrize(
    "workers",
    [
        population.known(tabulate(Beta(4, 3))),
        population.known(tabulate(Mixture((0.9, 0.1), (Fixed(0.55), Fixed(0.99))))),
        population.tested(tabulate(Fixed(0.7)), 10, (1, 1)),
    ],
)
def test_drawn_curves_are_within_2_percent_of_the_fine_ones(workers):
    drawn, fine = curves(workers, 40, including=[2.63]), us_curve(workers, 40)
    for labels in (1, 2.63, 12, 40):
        expected = {"uni": uni_log_error(workers, labels), "us": fine.log_error(labels)}
        found = {policy: values[drawn.index(labels)] for policy, values in drawn.exact.items()}
        assert found == pytest.approx(expected, abs=log(1.02))


def test_the_twin_of_a_run_weighs_groups_by_the_labels_that_they_gave():
    keys = batch({"accuracy": 0.6, "staff": 1, "capacity": 30}, labels_per_task=1, policies="uni")
    keys["predictors"]["experts"] = {"accuracy": 0.9, "staff": 1, "capacity": 500, "service": "1s", "other_work": "9s"}
    keys["predictors"]["crowd"] |= {"service": "3s"}  # all 30 of theirs by 90 s, when the expert takes a tenth
    theory = crowdsim.run(keys)._study.theory
    assert theory.shares == {"crowd": 0.75, "experts": 0.25}
    assert exp(theory.points["uni"].twin_log_error) == pytest.approx(0.75 * 0.4 + 0.25 * 0.1, rel=1e-3)


def test_each_step_of_the_walk_has_the_error_of_its_closed_form():
    sensitivity, specificity, prevalence, rho, tasks, runs = 0.97, 0.63, 0.3, 0.5, 1500, 8

    def error(positive_from, se=sensitivity, sp=specificity):
        def says_positive(chance):
            return sum(comb(3, k) * chance**k * (1 - chance) ** (3 - k) for k in range(positive_from, 4))

        return prevalence * (1 - says_positive(se)) + (1 - prevalence) * says_positive(1 - sp)

    def on_a_task(hardness):
        rates = stats.norm.cdf((stats.norm.ppf([sensitivity, specificity]) - sqrt(rho) * hardness) / sqrt(1 - rho))
        return error(2, *rates) * stats.norm.pdf(hardness)

    # With the true rates only three positive labels outweigh the prior; with the assumed ones a majority does.
    expected = {
        "ideal": 0.104,
        "finite_batch": 0.104,
        "prevalence_and_rates": error(3),
        "people_and_visits": error(3),
        "estimated_accuracies": error(2),
        "correlated_errors": integrate.quad(on_a_task, -8, 8)[0],
    }
    people = {"sensitivity": sensitivity, "specificity": specificity, "assumed_accuracy": 0.8, "staff": 5}
    keys = batch(people, tasks, labels_per_task=3, policies="uni") | {"replications": runs}
    keys["tasks"] |= {"prevalence": prevalence, "correlation": rho}
    result = crowdsim.run(keys, explain=True)
    steps = steps_of(result, "uni")
    assert list(steps) == list(expected)
    for name, share in expected.items():
        assert steps[name]["error"]["mean"] == pytest.approx(share, abs=4 * sqrt(share * (1 - share) / tasks / runs))
    assert steps["correlated_errors"]["error"] == result.to_dict()["policies"]["uni"]["error"]


def test_the_papers_own_scenario_is_one_step_from_the_ideal_and_explaining_changes_nothing_else():
    keys = batch({"accuracy": {"beta": [4, 3]}} | NEW_PEOPLE, labels_per_task=5)
    explained = crowdsim.run(keys, explain=True).to_dict()
    for policy, exact in (("uni", 0.18183), ("us", 0.11537), ("ig", 0.11537)):
        ideal, last = explained["explained"][policy]
        assert ideal["error"]["mean"] == pytest.approx(exact, rel=1e-3)
        assert last["step"] == "finite_batch"
    del explained["explained"]
    assert explained == crowdsim.run(keys).to_dict()


@pytest.mark.parametrize(
    ("name", "policy", "features"),
    [
        ("medical", "us", "prevalence_and_rates people_and_visits arrivals_and_rules correlated_errors"),
        ("patrol", "uni", "prevalence_and_rates people_and_visits arrivals_and_rules"),
        ("crowd", "ig", "people_and_visits estimated_accuracies"),
        ("screening", "oldest", "prevalence_and_rates people_and_visits arrivals_and_rules correlated_errors"),
    ],
)
def test_the_shipped_scenarios_skip_the_steps_that_change_nothing(name, policy, features):
    scenario = crowdsim.load(name)
    shares = dict.fromkeys(scenario.predictors, 1 / len(scenario.predictors))
    between, last = steps_towards(scenario, policy, shares, 500, 2.5)
    assert [*(step.feature for step in between), last] == ["finite_batch", *features.split()]
    for step in between:
        is_batch = step.feature != "arrivals_and_rules"
        assert (step.scenario.dispatch.labels_per_task == 2.5) is is_batch
        assert step.policy == ("us" if is_batch and policy == "oldest" else policy)
        assert not step.scenario.tasks.correlation


def test_before_accuracies_are_estimated_only_those_who_would_pass_come():
    people = {"accuracy": {"beta": [1, 1]}, "gold": {"trials": 3, "pass_mark": 1}, "pool": 80} | NEW_PEOPLE
    between, _ = steps_towards(crowdsim.load(batch(people, labels_per_task=2)), "us", {"crowd": 1.0}, 40, 2)
    group = between[-1].scenario.predictors["crowd"]
    # A quarter pass, and their accuracies follow Beta(4, 1).
    assert (group.gold, group.pool, group.arrivals.per_hour) == (None, 20, pytest.approx(15))
    assert np.percentile(group.accuracy.values, [10, 50]) == pytest.approx([0.1**0.25, 0.5**0.25], abs=0.005)


def test_the_walk_ends_although_known_guessers_would_never_reach_a_confidence():
    people = {"accuracy": 0.5, "assumed_accuracy": 0.9} | NEW_PEOPLE
    steps = steps_of(crowdsim.run(batch(people, confidence=0.8, policies="us"), explain=True), "us")
    assert [step["labels_per_task"]["mean"] for step in steps.values()] == [1, 1, 30, 1]


def test_a_run_without_labels_has_no_theory_and_says_so():
    result = crowdsim.run(batch({"accuracy": 0.8} | NEW_PEOPLE, labels_per_task=0.01, policies="us"), explain=True)
    assert result.to_dict()["explained"] == {"us": []}
    assert "nothing to go by" in result._page()


def test_the_report_names_the_broken_assumptions_and_shows_each_walk(open_page, hostile_names, tmp_path):
    class Newest(crowdsim.Policy):
        name = hostile_names[2]

        def rank(self, task, predictor):
            return -task.number

    keys = batch({"accuracy": 1, "staff": 4}, labels_per_task=2, max_labels=3) | {"domain": "medical"}
    keys["predictors"][hostile_names[0]] = {"accuracy": 1, "staff": 1}
    report = crowdsim.run(keys, ["uni", Newest], explain=True).report(tmp_path / "report.html")
    section = open_page(report.read_text(encoding="utf-8")).locator("#theory")
    text = section.text_content()
    for words in ("not a forecast or a guarantee", "none may see a case twice", "The order matters", "stands in"):
        assert words in text
    assert hostile_names[0] in text and hostile_names[2] in text
    assert "Errors go together" not in text
    assert section.locator("img").count() == 3
