import json
from pathlib import Path

import jsonschema
import pytest
from pytest import approx
from ruamel.yaml import YAML

import crowdsim
from crowdsim.scenario.loading import shipped
from crowdsim.scenario.market import load_market

FROZEN = Path(__file__).with_name("format-1")
FILES = [FROZEN / "offers.yaml", FROZEN / "bids.yaml", shipped()["market"], shipped()["auction"]]
CLEAN = """name: Ärzte
goal:
  candidates: 100
  error: 12.5%
mechanism: vcg
suppliers:
  Süd:
    noise: 0.15
    price: 0.47
    capacity: 1200
    in_house: true
"""


def test_the_frozen_offers_give_the_same_order():
    """12 stumps need log(240) / -log(0.96) = 134.3 labels, and the agency is paid what own staff would have cost."""
    summary = crowdsim.buy(FROZEN / "offers.yaml").to_dict()
    assert (summary["candidates"], summary["guaranteed"]) == (12, True)
    assert summary["labels"] == {"agency": 100, "own staff": 35}
    assert summary["payments"] == approx({"agency": 300, "own staff": 105})


def test_the_frozen_bids_give_the_same_order():
    """The reference's auction with unequal priors: only the winner and the runner-up set the payment."""
    summary = crowdsim.buy(FROZEN / "bids.yaml").to_dict()
    assert summary["labels"] == {"north": 0, "south": 1064, "east": 0, "west": 0}
    assert summary["cost"] == approx(341.25225)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_a_file_fits_the_schema_and_so_does_its_resolved_form_which_loads_again(file):
    resolved = json.loads(json.dumps(load_market(file).resolved()))
    for keys in (YAML(typ="safe").load(file), resolved):
        jsonschema.validate(keys, crowdsim.schema("market"))
    assert load_market(resolved).resolved() == resolved


@pytest.mark.parametrize("wrong", [{"mechanism": "sealed"}, {"suppliers": {"a": {"nosie": 0.1}}}, {"goal": 3}])
def test_the_schema_catches_slips(wrong):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(load_market("market").resolved() | wrong, crowdsim.schema("market"))


def load_text(text, folder, encoding="utf-8"):
    (folder / "my.yaml").write_bytes(text.encode(encoding))
    return load_market(folder / "my.yaml").resolved()


@pytest.mark.parametrize(
    ("old", "new", "encoding"),
    [
        ("\n", "\r\n", "utf-8-sig"),
        ("\n", "\r\n", "utf-16"),
        ("\n", "\r\n", "cp1252"),
        ("\n", "  \n\n", "utf-8"),
        (".", ",", "utf-8"),
        ("0.15", "15 %", "utf-8"),
        ("vcg", "VCG", "utf-8"),
        ("true", "Yes", "utf-8"),
        ("0.47", '"0.47"', "utf-8"),
    ],
)
def test_a_file_reads_the_same_however_it_was_typed(old, new, encoding, tmp_path):
    assert load_text(CLEAN.replace(old, new), tmp_path, encoding) == load_text(CLEAN, tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1200", "1,200", "line 10: suppliers.Süd.capacity: The comma.*thousands"),
        ("1200", "1.200", "line 10: suppliers.Süd.capacity"),
        ("0.47", "$0.47", "line 9: suppliers.Süd.price.*no symbol"),
        ("price", "prise", "line 9.*Did you mean `price`"),
        ("true", "maybe", "line 11.*true or false"),
        ("12.5%", "", "line 4: goal.error: This key has no value"),
        ("true\n", "true\n  Süd: {noise: 0.1, price: 1}\n", "line 12.*duplicate"),
        ("true\n", "true\n  Ost: {noise: 0.1, price: 0,47}\n", "line 12.*comma"),
        ("name: Ärzte", "format: 2", "line 1: format"),
        ("name: Ärzte", "# " + "x" * 1_000_000, "over the limit of 1 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_doubtful_is_refused_at_its_line(old, new, message, tmp_path):
    with pytest.raises(crowdsim.InputError, match=message):
        load_text(CLEAN.replace(old, new), tmp_path)
