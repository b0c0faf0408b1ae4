import pytest

import crowdsim
from crowdsim.fitting.reading import Hints, read_export


@pytest.fixture
def read(save):
    return lambda content, **hints: read_export(save(content), Hints(**hints))


@pytest.fixture
def fit(save):
    return lambda content, **options: crowdsim.fit(save(content), **options)


@pytest.fixture
def without_backtest(monkeypatch):
    """For tests of the estimates and of the scenario's keys, which the backtest does not touch. It is most of a fit."""
    monkeypatch.setattr("crowdsim.fitting.fit.backtest", lambda *_: None)
    monkeypatch.setattr("crowdsim.fitting.answers.fit.backtest_pluralities", lambda *_: None)


@pytest.fixture
def few_replays(monkeypatch):
    """The policies are still backtested, but in so few runs that their figures are not fit to test."""
    monkeypatch.setattr("crowdsim.fitting.forecasting.policies._TASKS_IN_ALL_SHUFFLES", 0)
    monkeypatch.setattr("crowdsim.fitting.forecasting.policies._TASKS_IN_ALL_RUNS", 0)
