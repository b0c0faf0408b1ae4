"""A newer change cancels the older run, and a late result never replaces a newer one."""

import threading
from types import SimpleNamespace

from crowdsim.app import figures
from crowdsim.app.desk import Desk
from crowdsim.app.folder import Folder
from tests.processes import wait_until


def test_a_late_result_is_not_shown(tmp_path, ward_text, monkeypatch):
    may_finish = threading.Event()

    def forecasts(scenario):
        if scenario.seed == 0:
            may_finish.wait()
        yield SimpleNamespace(seed=scenario.seed, is_settled=True, result=SimpleNamespace(answer=None))

    monkeypatch.setattr(figures, "_forecaster", lambda *_: SimpleNamespace(forecasts=forecasts))
    (tmp_path / "ward.yaml").write_text(ward_text)
    desk = Desk(Folder(tmp_path))
    shown, workspace = desk.figures_of("ward.yaml"), desk.open("ward.yaml").workspace
    (older,) = desk.workshop.running
    workspace.edit(workspace.draft.with_value(("seed",), 1))
    wait_until(lambda: desk.figures_of("ward.yaml").state == "settled")
    may_finish.set()
    wait_until(lambda: not desk.workshop.running)
    assert older.cancelled and older.found.seed == 0 and shown.forecast.seed == 1
