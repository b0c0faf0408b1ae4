import csv
import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx
from typer.testing import CliRunner

import crowdsim
from crowdsim.cli.main import app
from crowdsim.market import quotes
from crowdsim.market.mechanisms import plans, relaxation

LONE = {"goal": {"candidates": 100}, "suppliers": {"a": {"noise": 0.1, "price": 2}}}


def test_it_prints_the_order_and_writes_its_files(run_buy):
    result = run_buy("market", "--replications", "100")
    assert result.stdout.startswith("Buy 191 labels for 127.40: 71 from specialists and 120 from agency.")
    assert "Train with each supplier's weight" in result.stdout
    folder = Path("reports", "market")
    assert {file.name for file in folder.glob("[!.]*")} == {"report.html", "summary.json", "order.csv"}
    summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    assert summary == crowdsim.buy("market", {"replications": 100}).to_dict()
    assert list(summary) == [
        *("format", "versions", "warnings", "labels", "payments", "cost", "failure_rate", "guaranteed", "candidates"),
        *("needs_weights", "weights", "single_source", "by_error", "by_bound", "by_share", "bidders", "voting"),
        "market",
    ]
    head, first, *others = csv.reader((folder / "order.csv").read_text(encoding="utf-8").splitlines())
    assert (head, len(others)) == (["supplier", "noise", "price", "labels", "payment", "weight"], 3)
    assert list(map(float, first[1:])) == approx([0.05, 1, 71, 71, math.log(19)])


def test_json_is_alone_on_standard_output_and_needs_no_plotting(tmp_path):
    line = [sys.executable, "-X", "importtime", "-m", "crowdsim", "buy", "market", "--set", "mechanism=vcg"]
    done = subprocess.run([*line, "--json", "--no-report", "--replications", "5"], cwd=tmp_path, capture_output=True)
    assert json.loads(done.stdout)["cost"] == approx(113.36 + 75)
    assert (b"matplotlib" in done.stderr, list(tmp_path.iterdir())) == (False, [])


def test_a_seed_fixes_the_simulation_and_leaves_the_order(run_buy):
    first, again, other = (
        run_buy("auction", "--json", "--no-report", "--replications", "60", "--seed", seed).stdout for seed in "112"
    )
    assert first == again
    assert json.loads(first)["by_share"] != json.loads(other)["by_share"]
    assert json.loads(first)["payments"] == json.loads(other)["payments"]


def test_each_error_goal_is_quoted_at_its_own_price(bought):
    found = bought(LONE)["by_error"]
    assert [quote["error"] for quote in found] == [0.025, 0.035, 0.05, 0.07, 0.1, 0.14, 0.2, 0.3]
    for quote in found:
        labels = math.ceil(math.log(2000) / -math.log(1 - 0.4 * quote["error"]))
        assert (quote["labels"], quote["cost"]) == (labels, 2 * labels)


def test_a_quote_that_cannot_be_given_has_its_reason(bought):
    summary = bought(LONE, "--set", "suppliers.a.noise=40%", "--set", "suppliers.a.capacity=4000")
    assert summary["by_bound"]["unweighted"]["cost"] is summary["by_error"][0]["cost"] is None
    assert 'noise of "a" is 40%' in summary["by_bound"]["unweighted"]["reason"]
    assert "Too little capacity" in summary["by_error"][0]["reason"]


@pytest.mark.parametrize(
    ("market", "setting", "warning"),
    [
        ("market", "mechanism=noar", "agency can deliver only 120 of these 263 labels"),
        ("auction", "suppliers.south.price=0.55", "The price of south, 0.55, is not used"),
        ("auction", "goal.risk=95%", "`risk` is the chance of missing the goal. If 95% is your confidence, write 5%."),
        ("market", "goal.error=0.9", "`error` is the share of items that the rule may get wrong. If 90% is its acc"),
        ("auction", "goal.risk=0.1%", "Too few purchases were simulated"),
    ],
)
def test_warnings(market, setting, warning, bought):
    (found,) = bought(market, "--set", setting, "--replications", "80")["warnings"]
    assert found.startswith(warning)


def test_a_search_that_is_cut_short_says_so(bought, monkeypatch):
    monkeypatch.setattr(plans, "NODE_LIMIT", 1)
    monkeypatch.setattr(relaxation, "_SUPPLIERS_MOVED", 0)
    monkeypatch.setattr(quotes, "_ERROR_FACTORS", ())
    noise = [0.02 + 0.011 * place for place in range(30)]
    prices = [-math.log(1 - 0.1 * (1 - 2 * math.sqrt(rate * (1 - rate)))) for rate in noise]  # all of equal value
    suppliers = {str(rate): {"noise": rate, "price": p, "capacity": 20} for rate, p in zip(noise, prices, strict=True)}
    assert "search was cut short" in bought(LONE | {"suppliers": suppliers})["warnings"][-1]


def test_a_bid_may_be_a_price(bought):
    summary = bought("auction", "--set", "suppliers.north.noise=null", "--set", "suppliers.north.price=0.40")
    assert (summary["labels"]["north"], summary["cost"]) == (263, approx(133.67085))


@pytest.mark.parametrize(("example", "cost"), [("market", 127.4), ("auction", 133.67085)])
def test_a_new_file_is_ready_to_buy_with(example, cost, bought):
    assert f"crowdsim buy {example}.yaml" in CliRunner().invoke(app, ["new", example]).stderr
    assert bought(f"{example}.yaml")["cost"] == approx(cost)


def test_the_examples_comments_show_how_to_use_a_table(bought):
    file = crowdsim.new("market")
    text = file.read_text(encoding="utf-8").replace("  candidates: 100\n", "")
    for key in ("table", "truth", "rules"):
        text = text.replace(f"# {key}:", f"{key}:")
    file.write_text(text, encoding="utf-8")
    Path("items.csv").write_text("size,faulty\n1,no\n2,no\n3,yes\n", encoding="utf-8")
    assert bought(file)["candidates"] == 6


def test_names_stay_text_in_the_terminal_and_the_order(run_buy, hostile_names):
    suppliers = {name: {"noise": 0.1, "price": 1, "capacity": 27} for name in hostile_names}
    result = run_buy(LONE | {"name": "../up", "suppliers": suppliers, "replications": 1})
    assert [name for name in hostile_names if name not in result.stdout] == []
    rows = csv.DictReader(Path("reports", "my", "order.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["supplier"] for row in rows] == [name.replace("=", "'=") for name in hostile_names]
