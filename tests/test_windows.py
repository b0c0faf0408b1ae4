"""Windows' rules, imitated by mocks."""

import errno
import mimetypes
from pathlib import Path

import pytest

from crowdsim import InputError
from crowdsim.api.saving import staging
from crowdsim.api.saving.files import check_writable, write_file, write_folder
from crowdsim.app.desk import Desk
from crowdsim.app.folder import Folder
from crowdsim.app.routes import application
from crowdsim.scenario.text.syntax import parse_document


def hold_open(monkeypatch, held, attempts=999):
    """Let so many attempts to move or replace this file fail, as they do while Excel has it open."""
    usual, left = Path.replace, [None] * attempts

    def replace(file, target):
        if held in (file, target) and left:
            left.pop()
            error = PermissionError(errno.EACCES, "Access is denied")
            error.winerror = 32 if file == held else 5
            raise error
        return usual(file, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(staging, "_PAUSES", (0, 0, 0))


def test_an_open_workbook_is_named_before_the_work_and_again_at_saving(tmp_path, monkeypatch):
    def save(text):
        write_folder(tmp_path, [("report.html", text), ("rota.xlsx", text)], "plan")

    save("old")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    hold_open(monkeypatch, tmp_path / "rota.xlsx")
    for attempt in (lambda: check_writable(tmp_path), lambda: save("new")):
        with pytest.raises(InputError, match=r"rota\.xlsx.*open"):
            attempt()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_file_that_a_virus_scanner_holds_for_a_moment_is_still_saved(tmp_path, monkeypatch):
    file = write_file(tmp_path / "ward.yaml", "old")
    hold_open(monkeypatch, file, attempts=2)
    assert write_file(file, "new").read_text() == "new"


def test_a_name_that_changed_only_in_case_does_not_cost_the_new_file(tmp_path):
    write_folder(tmp_path, [("Mine/tasks.csv", "old")], "run")
    if not (tmp_path / "mine").exists():
        (tmp_path / "mine").symlink_to("Mine")  # two names for one folder
    write_folder(tmp_path, [("mine/tasks.csv", "new")], "run")
    assert (tmp_path / "mine/tasks.csv").read_text() == "new"


def test_the_app_names_no_file_after_a_device(tmp_path):
    names = [Folder(tmp_path).new_file(title).name for title in ("Aux", "COM1", "Auxiliary")]
    assert names == ["Aux 2.yaml", "COM1 2.yaml", "Auxiliary.yaml"]


def test_the_apps_scripts_are_served_as_scripts_whatever_the_registry_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    application(Desk(Folder(tmp_path)))
    assert mimetypes.guess_type("app.js")[0] == "text/javascript"


@pytest.mark.parametrize("path", [r"C:\Users\O'Neil\My files\calls.xlsx", r"d:\new\tasks.csv"])
def test_a_path_reads_the_same_pasted_in_quotes_as_typed_without(path):
    for typed in (path, f'"{path}"', '"' + path.replace("\\", "\\\\") + '"'):
        assert parse_document(f"file: {typed}", "ward.yaml").values == {"file": path}
