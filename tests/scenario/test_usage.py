"""Every key is classified, and whatever does not understand a key in use declines to give a figure."""

from typing import get_args

import pytest

import crowdsim
from crowdsim.scenario.model import Cost, Scenario
from crowdsim.scenario.usage import ALL, KEYS, UNDERSTOOD_BY, Reader, declined_keys, used_keys
from crowdsim.scenario.values.fields import Section

HOW = {"engine": "simpy", "jobs": 1}
SHIFTS = {"day": {"start": "8:00", "end": "20:00", "staff": 2}}
DESK = {
    "duration": "1w",
    "replications": 2,
    "tasks": {"arrivals": {"per_hour": 1}},
    "predictors": {"desk": {"accuracy": 0.9, "service": "10min", "shifts": SHIFTS, "absence": "10%"}},
    "dispatch": {"labels_per_task": 1},
}
PATH = "predictors.desk.absence"


def keys_within(kind):
    """Find the keys of every section that this type can hold, at any depth."""
    if isinstance(kind, type) and issubclass(kind, Section):
        own = {(kind.__name__, name) for name in kind.model_fields}
        return own.union(*(keys_within(field.annotation) for field in kind.model_fields.values()))
    return set().union(*map(keys_within, get_args(kind)))


def test_every_key_is_classified_once():
    """Add a new key to KEYS in scenario/usage.py, with only those readers that you have taught it to."""
    assert sorted((keys.section, name) for keys in KEYS for name in keys.names.split()) == sorted(keys_within(Scenario))


def test_a_default_that_is_written_out_is_not_in_use():
    plain = crowdsim.load(DESK, {"dispatch.policies": "uni"})
    assert list(used_keys(crowdsim.load(plain.resolved()))) == list(used_keys(plain))
    assert PATH in [key.path for key in used_keys(plain)]


def test_keys_are_found_inside_lists():
    assert [key.path for key in used_keys({"steps": (Cost(), Cost(per_hour=3))})] == ["steps.2.per_hour"]


def test_a_key_that_nobody_has_classified_is_understood_by_nobody(monkeypatch):
    monkeypatch.delitem(UNDERSTOOD_BY, ("Group", "shifts"))
    monkeypatch.delitem(UNDERSTOOD_BY, ("Shift", "start"))
    for reader in Reader:
        assert declined_keys(crowdsim.load(DESK), reader) == ["predictors.desk.shifts"]


@pytest.fixture
def untaught(monkeypatch):
    """Make one reader forget the key `absence`."""
    return lambda reader: monkeypatch.setitem(UNDERSTOOD_BY, ("Group", "absence"), ALL & ~reader)


@pytest.mark.parametrize("reader", [Reader.DEMAND, Reader.VOTES, Reader.CAPACITY])
def test_check_gives_no_estimate_and_names_the_key(untaught, reader):
    untaught(reader)
    result = crowdsim.check(DESK)
    assert set(result.to_dict()["demand"]["uni"].values()) == {None}
    assert "no estimate" in result.answer.sentences[0] and PATH in result.answer.sentences[0]
    assert crowdsim.check(crowdsim.load(DESK, {PATH: 0})).summary.loc["uni", "load"] == pytest.approx(1 / 6)


@pytest.mark.parametrize("reader", [Reader.SIZE, Reader.SPAN, Reader.WARNINGS, Reader.LOAD, Reader.THEORY])
def test_a_run_goes_on_and_says_what_has_no_estimate(untaught, reader):
    untaught(reader)
    (warning,) = crowdsim.run(DESK, explain=reader is Reader.THEORY, **HOW).warnings
    assert "no estimate" in warning and PATH in warning


@pytest.mark.parametrize("reader", [Reader.THEORY, Reader.CAPACITY])
def test_the_theory_gives_no_bound(untaught, reader, tmp_path):
    untaught(reader)
    result = crowdsim.bounds(DESK)
    assert set(result.to_dict()["exact"].values()) == {None}
    result.save(tmp_path)
    assert PATH in (tmp_path / "report.html").read_text(encoding="utf-8")
