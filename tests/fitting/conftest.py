import pytest

import crowdsim
from crowdsim.fitting.reading import Hints, read_export


@pytest.fixture
def read(save):
    return lambda content, **hints: read_export(save(content), Hints(**hints))


@pytest.fixture
def fit(save):
    return lambda content, **options: crowdsim.fit(save(content), **options)
