import pytest

import crowdsim
from crowdsim.scenario.text.syntax import parse_settings

WARD = """\
name: Ward
duration: 2d
tasks:
  arrivals: {per_hour: 5}
  prevalence: 30%
predictors:
  doctors:
    accuracy: 0.85
    service: 10min
    shifts:
      day: {start: "07:00", end: "19:00", staff: 3}
      night: {start: "19:00", end: "07:00", staff: 1}
dispatch:
  labels_per_task: 3
  confidence: 97%
"""


@pytest.fixture
def ward_text():
    return WARD


@pytest.fixture
def read(tmp_path, monkeypatch):
    """`read(content, *settings)` loads ward.yaml, of this text or these bytes, under these values of --set."""
    monkeypatch.chdir(tmp_path)

    def read(content, *settings):
        (tmp_path / "ward.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return crowdsim.load("ward.yaml", parse_settings(settings))

    return read


@pytest.fixture
def edited(read):
    """`edited(old, new, ...)` loads the ward with each old text replaced."""

    def edited(*edits):
        text = WARD
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        return read(text)

    return edited


@pytest.fixture
def ward(read):
    """`ward(*settings)` loads the ward under these values of --set."""
    return lambda *settings: read(WARD, *settings)


@pytest.fixture
def refused():
    """`refused(call, *arguments)` gives the problems, each of which must have a cause and a remedy."""

    def refused(call, *arguments):
        with pytest.raises(crowdsim.InputError) as caught:
            call(*arguments)
        assert all(problem.cause and problem.remedy for problem in caught.value.problems)
        return caught.value.problems

    return refused
