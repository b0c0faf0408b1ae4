from pathlib import Path

import pytest

import crowdsim
from crowdsim.fitting.reading import Hints, read_export


@pytest.fixture
def public():
    """Public data that is not ours to ship. The tests that read it are skipped where it is absent."""
    folder = Path(__file__).parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not here")
    return folder


@pytest.fixture
def save(tmp_path):
    def save(content, name="labels.csv"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else content.to_csv(index=False), encoding="utf-8")
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, **hints: read_export(save(content), Hints(**hints))


@pytest.fixture
def fit(save):
    return lambda content, **options: crowdsim.fit(save(content), **options)
