import bz2
import gzip
import lzma
import zipfile

import pytest

from crowdsim.errors import InputError
from crowdsim.tables import files, read_table
from crowdsim.tables.archives import stem
from tests.advice import advised

TABLE = b"task,label\n1,yes\n2,no\n"


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_compressed_table_is_read_and_a_cut_one_refused(tmp_path, compress):
    path = tmp_path / "labels"
    path.write_bytes(compress(TABLE))
    assert read_table(path).column("label").text() == ["yes", "no"]
    path.write_bytes(compress(TABLE)[:-9])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_a_zip_archive_may_hold_notes_beside_its_table(tmp_path):
    members = {"job/a.csv": TABLE, "__MACOSX/job/._a.csv": b"\0", "job/README.txt": b"Notes", "job/.DS_Store": b"\0"}
    assert read_table(zipped(tmp_path / "a.zip", **members)).names == ["task", "label"]


def test_a_zipped_workbook_is_read(tmp_path, samples):
    path = zipped(tmp_path / "a.zip", **{"a.xlsx": (samples / "stray_cell.xlsx").read_bytes()})
    assert len(read_table(path, sheet="Sheet")) == 45


def test_several_tables_in_an_archive_are_named(tmp_path):
    with pytest.raises(InputError, match=r'"a.csv", "b.csv". Unzip it'):
        read_table(zipped(tmp_path / "a.zip", **{"a.csv": TABLE, "b.csv": TABLE}))


def test_the_size_limit_holds_when_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10**6)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b" " * 10**7))
    with pytest.raises(InputError, match="Unpacked, the file is over 1 MB"):
        read_table(tmp_path / "a.gz")


def test_a_compressed_file_goes_by_the_name_of_its_table():
    assert [stem(name) for name in ("logs/calls.csv.gz", "calls.zip", "calls.csv")] == ["calls"] * 3


def test_a_stray_cell_spoils_only_its_own_sheet(samples):
    with pytest.raises(InputError, match="stray cells") as refusal:
        read_table(samples / "stray_cell.xlsx", sheet_option="--sheet")
    assert len(read_table(samples / "stray_cell.xlsx", **advised(refusal.value))) == 45


def test_a_far_cell_is_refused_before_the_sheet_is_read(samples):
    with pytest.raises(InputError, match=r"reaches to cell .* something in only \d+"):
        read_table(samples / "far_cell.xlsx")
