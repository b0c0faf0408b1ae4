"""A market in which no honest order can be placed ends with the supplier, the reason and a way out."""

import math
import re

import pytest

import crowdsim
from crowdsim.scenario.limits import LABELS

NO_STAFF = "suppliers.own staff=null"
REFUSALS = [
    ("market", ["suppliers.crowd.noise=50%"], "suppliers.crowd.noise.*is 50%.*below 50%"),
    ("market", ["suppliers.crowd.noise=0.4999999"], "49.99999.*clearly below 50%"),
    ("market", ["suppliers.crowd.noise=70%"], "crowd.*If this is its accuracy, write 30%"),
    ("market", ["suppliers.crowd.noise=30"], "crowd.noise.*Write 30%"),
    ("market", ["suppliers.crowd.noise=40%", "bound=unweighted"], "crowd.*below 33.33%.*bound: chernoff"),
    ("market", ["suppliers.crowd.price=-1"], "crowd.price.*negative"),
    ("market", ["suppliers.crowd.capacity=2.5"], "crowd.capacity.*whole number"),
    ("market", ["suppliers.crowd.noise=null"], "crowd.*noise is not given"),
    ("market", ["mechanism=vcg", NO_STAFF], r'line \d+: suppliers.agency: "agency" is indispensable.*in_house'),
    ("market", ["mechanism=vgc"], "Did you mean `vcg`"),
    ("market", ["mechanism=auction"], "needs the `cost`"),
    ("market", ["goal.error=0"], "goal.error.*0%"),
    ("market", ["goal.candidates=1"], "no choice of rule"),
    ("market", ["goal.table=items.csv"], "either `candidates` or `table`"),
    ("market", ["goal.error=1e-6"], "could take 10,5[\\d,]+ labels.*10,000,000.*--no-limits"),
    ("market", ["goal.error=1e-300"], "more than 1,000,000,000,000 labels"),
    ("market", ["replications=10001"], "limit of 10,000.*--no-limits"),
    ("auction", ["suppliers.south.noise=25%"], "south.noise.*25% is outside its prior, 10% to 20%"),
    ("auction", ["suppliers.south.noise=null", "suppliers.south.price=0.9"], "south.price.*outside 0.2 to 0.6"),
    ("auction", ["suppliers.south.prior=null"], "south.*Add a `prior`"),
    ("auction", ["suppliers.south.prior={uniform: [20%, 10%]}"], "south.prior.*rising order"),
    ("auction", ["cost={exponential: [1, 30]}", "suppliers.south.prior={uniform: [0.1, 0.5]}"], "south.*reaches 50%"),
    ("auction", ["cost.linear=[1, 0]"], "cost.linear.*fall as noise rises"),
    ("auction", ["cost={exponential: [1, -4]}"], "cost.exponential.*fall as noise rises"),
    ("auction", ["cost.linear=[1, 6]"], "north.prior.*negative"),
    ("auction", ["cost.exponential=[1, 6]"], "exactly one form"),
    ("auction", ["mechanism=null"], "north.*or set mechanism: auction"),
    ("medical", [], "a scenario, not a market"),
]


def options(settings):
    return [word for setting in settings for word in ("--set", setting)]


@pytest.mark.parametrize(("market", "settings", "message"), REFUSALS)
def test_bad_input_is_exit_2_and_writes_nothing(market, settings, message, run_buy, tmp_path):
    result = run_buy(market, "--json", *options(settings))
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert re.search(f"error: {market}.*{message}", result.stderr), result.stderr


@pytest.mark.parametrize(
    ("market", "settings"),
    [
        ("market", [NO_STAFF, "suppliers.agency.capacity=0"]),
        ("auction", ["suppliers.north.capacity=150", "suppliers.south.capacity=150"]),
    ],
)
def test_too_little_capacity_is_exit_3_with_the_best_goals_that_can_be_bought(market, settings, run_buy):
    result = run_buy(market, *options(settings))
    assert (result.exit_code, result.stdout) == (3, "")
    goals = re.findall(r"error ([\d.]+)% at risk ([\d.]+)%", result.stderr)
    assert len(goals) == 2
    for error, risk in (map(float, goal) for goal in goals):
        for factor, status in ((1, 0), (0.99, 3)):
            goal = [f"goal.error={error * factor:f}%", f"goal.risk={risk:f}%", "replications=1"]
            assert run_buy(market, "--no-report", *options(settings + goal)).exit_code == status


def test_no_capacity_at_all_promises_nothing(run_buy):
    result = run_buy({"goal": {"candidates": 9}, "suppliers": {"a": {"noise": 0.1, "price": 1, "capacity": 0}}})
    assert (result.exit_code, "within reach" in result.stderr, "Add capacity" in result.stderr) == (3, False, True)


def test_no_limits_lifts_the_limit_on_labels(bought):
    market = {"goal": {"candidates": 100, "error": 1e-7}, "suppliers": {"a": {"noise": 0.1, "price": 1}}}
    assert bought(market, "--no-limits")["labels"]["a"] == math.ceil(math.log(2000) / -math.log1p(-0.4e-7)) > LABELS


def test_the_python_call_raises_what_the_command_prints():
    with pytest.raises(crowdsim.InputError, match="negative"):
        crowdsim.buy("auction", {"cost.linear": [1, 6]})
