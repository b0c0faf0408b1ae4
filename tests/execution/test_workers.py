"""Work that is shared among cores comes back in order, and its failures as messages."""

import os
import signal
import time
from contextlib import nullcontext

import pytest

from crowdsim import InputError
from crowdsim.execution import workers
from crowdsim.execution.workers import map_in_workers


def test_results_keep_their_order_behind_a_slow_piece_and_the_workers_are_used_again():
    def work(number):
        time.sleep(0.3 if number == 0 else 0)
        return number, os.getpid()

    first, second = (list(map_in_workers(work, range(50), 2)) for _ in range(2))
    assert [number for number, _ in first] == list(range(50))
    assert len({worker for _, worker in first + second}) <= 2


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_abandoned_work_ends_quietly_and_the_next_call_works():
    for _ in range(3):
        results = map_in_workers(abs, range(-1000, 0), 2)
        assert next(results) == 1000
        results.close()


def test_a_worker_that_dies_gives_a_message():
    with pytest.raises(InputError, match="memory"):
        list(map_in_workers(os._exit, [1, 1], 2))


def test_workers_ignore_ctrl_c_even_where_they_cannot_inherit_that(monkeypatch):
    monkeypatch.setattr(workers, "_deaf_to_interrupts", nullcontext)  # it has no effect on Windows
    monkeypatch.setattr(workers, "_spare", {})
    assert list(map_in_workers(signal.getsignal, [signal.SIGINT], 2)) == [signal.SIG_IGN]
    workers._spare[2].shutdown()
