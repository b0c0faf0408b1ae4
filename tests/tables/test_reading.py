import csv
import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings, strategies as st

from crowdsim.errors import InputError
from crowdsim.tables import files, read_table
from crowdsim.tables.delimited import read_delimited

CLEAN = "case,reader,score\n007,Ärzte,1\n7,NA,0\n900,c,1\n"
CONTENT = {"case": ["007", "7", "900"], "reader": ["Ärzte", "NA", "c"], "score": ["1", "0", "1"]}


def content(table):
    return {column.name: column.text() for column in table.columns}


def saved(tmp_path, data):
    path = tmp_path / "table.csv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "table.xlsx")
    return tmp_path / "table.xlsx"


@pytest.mark.parametrize("expected", [(), ("case", "reader")])
@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.rstrip(),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", "\n,,\n", ",,\n", "\n  \n")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ", ",\u00a0")),
        *(title + CLEAN for title in ("Week 3\n\n", "Week 3,,\n", "Exported,2024-01-05\n", "Reads, week 3, final\n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Reads, week 3, final\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("NA", ' "NA" '),
        CLEAN.replace("Ä", "A\u0308"),
        CLEAN.replace("900", "case,reader,score\n900"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, data, expected):
    assert content(read_table(saved(tmp_path, data), expected)) == CONTENT


def test_lines_count_titles_blanks_and_line_breaks_in_cells(tmp_path):
    table = read_table(saved(tmp_path, 'Title\n\na,b\n1,"x\ny"\n\n2,z\n'))
    assert (table.header_line, list(table.lines)) == (3, [4, 7])


def test_short_rows_are_blank_at_the_end(tmp_path):
    assert content(read_table(saved(tmp_path, "a,b,c\n1,2\n3,4\n"))) == {
        "a": ["1", "3"],
        "b": ["2", "4"],
        "c": ["", ""],
    }


def test_decimal_commas_do_not_pass_for_separators(tmp_path):
    assert content(read_table(saved(tmp_path, "a;b\n1,5;2,5\n3,5;4,5\n"))) == {"a": ["1,5", "3,5"], "b": ["2,5", "4,5"]}


def test_one_column_may_hold_commas_in_quotes(tmp_path):
    assert content(read_table(saved(tmp_path, 'when\n"May 1, 2024"\n'))) == {"when": ["May 1, 2024"]}


def test_a_blank_corner_does_not_hide_the_header(tmp_path):
    assert read_table(saved(tmp_path, ",ann,bo\nx,yes,no\ny,no,no\n")).names == ["column 1", "ann", "bo"]


def test_quotes_in_an_unquoted_tsv_are_text(tmp_path):
    assert content(read_table(saved(tmp_path, 'a\tb\n"Hi" she said\t1\n')))["a"] == ['"Hi" she said']


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows below"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n1,1\n", "line 4: This row has more cells"),
        ("a,b\n1,5,2\n3,5,4\n", "line 2: This row has more cells"),
        ('a,b\n1,2\n3,"4\n5,6\n', "line 3: A quote opens"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d", "not a text file"),
        (b"PK\x03\x04 broken", "archive or workbook cannot be opened"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(tmp_path, data))


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path, message in [(tmp_path / "absent.csv", "no such file"), (tmp_path, "not a file")]:
        with pytest.raises(InputError, match=message):
            read_table(path)


def test_columns_are_found_whatever_their_case_but_not_when_two_match(tmp_path):
    table = read_table(saved(tmp_path, "Worker ID,x,x\n1,2,3\n"))
    assert table.column("worker_id").name == "Worker ID"
    with pytest.raises(InputError, match='2 columns are named "x"'):
        table.column("x")
    with pytest.raises(InputError, match=r'no column "y"\. Use one of "Worker ID"'):
        table.column("y")


def test_a_workbook_gives_the_text_of_its_cells(tmp_path):
    rows = [[], [None, "Week 3"], [None, "case", "ok", "at"], [None, 7, True, datetime.datetime(2024, 3, 1, 9, 30)]]
    table = read_table(workbook(tmp_path, notes=[["Read me"], ["first"]], data=rows))
    assert content(table) == {"case": ["7"], "ok": ["true"], "at": ["2024-03-01T09:30:00"]}
    assert (table.sheet, list(table.lines)) == ("data", [4])


def test_a_cell_merged_downwards_counts_for_each_row(tmp_path):
    path = workbook(tmp_path, data=[[None, "case", "reader"], [None, 1, "a"], [None, None, "b"], [None, 2, "a"]])
    book = openpyxl.load_workbook(path)
    book["data"].merge_cells("B2:B3")
    book.save(path)
    assert content(read_table(path))["case"] == ["1", "1", "2"]


def test_two_tables_in_a_workbook_need_a_choice(tmp_path):
    path = workbook(tmp_path, May=[["a", "b"], [1, 2]], June=[["a", "b"], [3, 4]])
    with pytest.raises(InputError, match='"May", "June" each hold a table'):
        read_table(path)
    assert content(read_table(path, sheet="june"))["a"] == ["3"]


def test_a_stray_cell_far_away_is_refused_before_memory_is_spent(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "a", "oops"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="XFD1048576"):
        read_table(tmp_path / "far.xlsx")


def test_a_file_over_a_gigabyte_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(1_001_000_000)
    with pytest.raises(InputError, match="1,001 MB, and the limit is 1,000 MB"):
        read_table(tmp_path / "big.csv")


def test_the_size_limit_holds_when_unzipped(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1_000_000)
    with zipfile.ZipFile(tmp_path / "small.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 2_000_000)
    with pytest.raises(InputError, match="Unzipped, the file is 2 MB"):
        read_table(tmp_path / "small.xlsx")


def test_the_limit_on_rows_counts_rows_and_not_lines(tmp_path, monkeypatch):
    assert files.MAX_ROWS == 5_000_000
    monkeypatch.setattr(files, "MAX_ROWS", 1000)
    assert len(read_table(saved(tmp_path, "a,b\n" + '1,"2\n3"\n\n' * 1000))) == 1000
    with pytest.raises(InputError, match=r"1,000 rows.*arrivals, keep every row of a shorter period"):
        read_table(saved(tmp_path, "a,b\n" + "1,2\n" * 1001))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(',;\t|"\r\n ab1.\u00a0\ufeff', max_size=40))
def test_any_text_gives_a_table_or_a_message(text):
    try:
        table = read_delimited(text, "fuzz.csv", ("a", "b"))
    except InputError as error:
        assert str(error).startswith("fuzz.csv")
    else:
        assert table.columns and all(len(column.codes) == len(table) > 0 for column in table.columns)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    titles=st.lists(st.lists(st.text("xy ,;", max_size=6), max_size=3), max_size=3),
    body=st.lists(st.tuples(st.text('xy,;"\n', min_size=1).map("<{}>".format), st.integers(0, 9)), min_size=1),
    separator=st.sampled_from(",;\t|"),
)
def test_the_header_is_found_under_any_titles(titles, body, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*titles, ["Task", "Label"], *body])
    table = read_delimited(text.getvalue(), "fuzz.csv", ("task", "label"))
    assert content(table) == {"Task": [task for task, _ in body], "Label": [str(label) for _, label in body]}
