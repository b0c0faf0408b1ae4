"""Saving is all or nothing, and never costs a file that someone else wrote."""

import csv
import errno
import io
import json
import math
import os
import signal
import sys
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd
import pytest

from crowdsim import InputError
from crowdsim.api.saving.files import MANIFEST, check_writable, safe_name, write_file, write_folder
from crowdsim.api.saving.formats import csv_text, json_text

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions, links or pipes")
OLD = {"us/tasks.csv": "old tasks", "report.html": "old page", "summary.json": "old summary"}
NEW = {"us/tasks.csv": "new tasks", "ig/tasks.csv": "more", "report.html": "new page", "summary.json": "new summary"}


def save(folder, files, kind="run"):
    return write_folder(folder, files.items(), kind)


def texts(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in files}


@pytest.fixture
def out(tmp_path):
    """A folder of earlier results."""
    save(tmp_path / "out", OLD)
    return tmp_path / "out"


def test_a_new_result_replaces_the_old_and_removes_what_is_outdated(out):
    assert save(out, NEW) == []
    assert texts(out) == NEW
    save(out, OLD)
    assert texts(out) == OLD
    assert not (out / "ig").exists()


def test_foreign_and_edited_files_are_never_lost(out):
    mine = {"notes.txt": "a", "us/notes.txt": "b", "summary.kept-1.json": "c"}
    for name, text in (mine | {"summary.json": "edited", "us/tasks.csv": "edited too", "ig": "a file"}).items():
        (out / name).write_text(text)
    new = {"ig/tasks.csv": "new", "summary.json": "new"}
    assert save(out, new) == [out / "ig.kept-1", out / "summary.kept-2.json"]
    kept = {"ig.kept-1": "a file", "summary.kept-2.json": "edited", "us/tasks.csv": "edited too"}
    assert texts(out) == mine | new | kept


def test_another_commands_files_stay_and_are_still_known_as_its_own(out):
    save(out, {"scenario.yaml": "fitted", "summary.json": "of the fit"}, "fit")
    save(out, NEW)
    assert texts(out) == NEW | {"scenario.yaml": "fitted"}
    assert save(out, {"scenario.yaml": "fitted again"}, "fit") == []


def test_a_manifest_of_format_1_is_understood(tmp_path):
    abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # SHA-256 of "abc", from FIPS 180
    out = tmp_path / "out"
    out.mkdir()
    for path in (out / "outdated.csv", tmp_path / "outside.csv"):
        path.write_text("abc")
    listed = {name: [abc, "run"] for name in ("outdated.csv", "../outside.csv", str(tmp_path / "outside.csv"))}
    (out / MANIFEST).write_text(json.dumps({"format": 1, "files": listed}))
    save(out, {"summary.json": "new"})
    assert texts(tmp_path) == {"out/summary.json": "new", "outside.csv": "abc"}


@pytest.mark.parametrize("damage", ["", "[]", "{}", '{"files": {"report.html": 5}}', '{"files": {"gone": [null, 1]}}'])
def test_with_a_damaged_manifest_everything_counts_as_foreign(out, damage):
    (out / MANIFEST).write_text(damage)
    save(out, NEW)
    assert sorted(texts(out).values()) == sorted([*OLD.values(), *NEW.values()])


@posix
def test_a_link_or_pipe_in_the_way_is_kept_and_not_written_through(tmp_path):
    (tmp_path / "thesis").write_text("new page")
    out = tmp_path / "out"
    out.mkdir()
    (out / "report.html").symlink_to(tmp_path / "thesis")
    os.mkfifo(out / "summary.json")
    link, pipe = save(out, NEW)
    assert link.is_symlink()
    assert pipe.is_fifo()
    with pytest.raises(InputError, match="not a file"):
        write_file(pipe, "text")


def fail_at(monkeypatch, owner, name, step, number):
    """Let the so-manyth call of a function of the system fail."""
    usual, calls = getattr(owner, name), iter(range(999))

    def call(*arguments):
        is_a_probe = len(arguments) == 2 and arguments[0] == arguments[1]  # of whether a file is open
        if not is_a_probe and next(calls) == step:
            raise OSError(number, os.strerror(number))
        return usual(*arguments)

    monkeypatch.setattr(owner, name, call)


@pytest.mark.parametrize("step", range(len(NEW) + 1))
@pytest.mark.parametrize(("owner", "name", "number"), [(os, "fsync", errno.ENOSPC), (Path, "replace", errno.EACCES)])
@pytest.mark.parametrize("has_links", [True, False])
def test_a_failure_at_any_step_changes_nothing(out, monkeypatch, owner, name, number, step, has_links):
    (out / "report.html").write_text("edited")
    before = texts(out), sorted(out.rglob("*")), (out / MANIFEST).read_bytes()
    fail_at(monkeypatch, owner, name, step, number)
    if not has_links:
        fail_at(monkeypatch, Path, "hardlink_to", 0, errno.EPERM)
    with pytest.raises(InputError, match=os.strerror(number)):
        save(out, NEW)
    assert (texts(out), sorted(out.rglob("*")), (out / MANIFEST).read_bytes()) == before


def test_a_failed_first_save_leaves_no_folder_and_a_failed_page_the_old_one(tmp_path, monkeypatch):
    write_file(tmp_path / "page.html", "old")
    for write in (lambda: save(tmp_path / "out", NEW), lambda: write_file(tmp_path / "page.html", "new")):
        fail_at(monkeypatch, os, "fsync", 0, errno.ENOSPC)
        with pytest.raises(InputError):
            write()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("page.html", "old")]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_request_to_stop_waits_until_all_files_are_in(out, monkeypatch, number):
    replace, usual = Path.replace, signal.signal(number, signal.default_int_handler)

    def interrupted(file, target):
        if file != target:
            signal.raise_signal(number)
        return replace(file, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    try:
        with pytest.raises(KeyboardInterrupt):
            save(out, NEW)
    finally:
        signal.signal(number, usual)
    assert texts(out) == NEW


@posix
def test_an_unwritable_folder_is_found_before_the_work(out, monkeypatch):
    monkeypatch.chdir(out)
    out.chmod(0o555)
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may write anywhere
    try:
        for attempt in (lambda: check_writable(Path("new/below")), lambda: save(Path(), NEW)):
            with pytest.raises(InputError, match="Permission denied"):
                attempt()
    finally:
        os.seteuid(user)
        out.chmod(0o755)
    assert texts(out) == OLD


def test_what_a_killed_run_left_is_cleared_once_it_is_old(out):
    old, young, mine = (out / f".crowdsim-partial-{end}" for end in ("0" * 12, "1" * 12, "notes"))
    for folder in (old, young, mine):
        folder.mkdir()
    for folder in (old, mine):
        os.utime(folder, (0, 0))
    save(out, NEW)
    assert [folder.exists() for folder in (old, young, mine)] == [False, True, True]


def test_any_name_becomes_one_file_name_of_its_own(tmp_path, hostile_names):
    names = [
        *hostile_names,
        "",
        ".",
        "..",
        "a/b",
        "a_b",
        "a\\b",
        "C:x",
        "/etc",
        "NUL",
        "con.txt",
        "a.",
        "a",
        "\0",
        "\ud800",
    ]
    names += ["夜" * 300, "夜" * 301]
    for name in map(safe_name, names):
        (tmp_path / name).mkdir()
        assert PureWindowsPath(name).name == name == name.rstrip(". ")
        assert name.split(".")[0].upper() not in ("NUL", "CON")
    assert len(list(tmp_path.iterdir())) == len(names)
    assert safe_name("my policy (2)") == "my policy (2)"


def test_text_is_inert_in_csv_and_numbers_keep_every_digit():
    cells = ["=SUM(A1)", " +1", "\t@x", "\n-2", "a\r=1", 'b,"c"', "Ärzte 夜勤"]
    for kind in (object, "string", "category"):
        table = pd.DataFrame({"=name": pd.Series(cells, dtype=kind), "step": -(0.1 + 0.2)})
        header, *rows = csv.reader(io.StringIO(csv_text(table).encode().decode("utf-8-sig"), newline=""))
        assert header == ["'=name", "step"]
        assert [row[0] for row in rows] == ["'=SUM(A1)", "' +1", "'\t@x", "'\n-2", "a\ufffd=1", 'b,"c"', "Ärzte 夜勤"]
        assert {row[1] for row in rows} == {"-0.30000000000000004"}


def test_json_is_strict_and_ascii():
    text = json_text({"夜": (math.nan, np.float64("inf"), np.int64(3), np.array([0.5, -np.inf]), np.True_)})
    assert text.isascii()
    assert json.loads(text) == {"夜": [None, None, 3, [0.5, None], True]}
