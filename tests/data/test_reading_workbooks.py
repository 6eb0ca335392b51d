"""Workbooks: their sheets, their kinds of cell and their limits."""

import datetime
import io
import zipfile

import openpyxl
import pytest

from likelihood.data import read_table
from likelihood.data.grid import MAX_UNPACKED_BYTES
from likelihood.errors import InputError


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    raw = io.BytesIO()
    book.save(raw)
    return raw.getvalue()


def test_the_first_visible_sheet_with_data_is_read_unless_another_is_named():
    raw = workbook(
        notes=[["Measured in"], [2021]],
        hidden=[["width"], [9], [9], [9], [9]],
        birds=[[], [None, "Survey"], [], [None, "id", "Width"], [None, 1, 1.234], [None, 2, 987]],
        more=[["width"], [7]],
    )
    table = read_table(raw)
    assert (table.sheet, table.sheets) == ("birds", ("notes", "hidden", "birds", "more"))
    assert table.numbers("width").tolist() == [1.234, 987]
    assert table.place(1, "Width") == "Row 6 of “Width”"
    assert read_table(raw, sheet="MORE").numbers("width").tolist() == [7]
    with pytest.raises(InputError, match="no sheet “other”"):
        read_table(raw, sheet="other")


def test_numbers_stored_as_text_mix_with_real_ones():
    raw = workbook(data=[["w"], [1.5], ["2,25"], [None], ["NA"], [" −3 "], [1e-30]])
    assert read_table(raw).numbers("w").tolist() == [1.5, 2.25, -3, 1e-30]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (datetime.datetime(2021, 3, 2), "“2021-03-02”, which looks like a date"),
        (datetime.time(1, 30), "“01:30:00”, which looks like a date or a time"),
        (True, "“True”, which is not a number"),
        ("#DIV/0!", "“#DIV/0!”, a spreadsheet error"),
        ("=A3*2", r"“=A3\*2”, a formula with no saved value"),
    ],
)
@pytest.mark.parametrize("row", [2, 3, 4])
def test_a_cell_that_is_no_number_is_named(cell, message, row):
    rows = [["w"], [1], [2]]
    rows.insert(row - 1, [cell])
    with pytest.raises(InputError, match=f"Row {row} is {message}"):
        read_table(workbook(data=rows)).numbers("w")


def test_damaged_and_oversized_workbooks_are_refused():
    with pytest.raises(InputError, match="damaged"):
        read_table(workbook(data=[[1]])[:300])
    with pytest.raises(InputError, match="200 columns"):
        read_table(workbook(data=[list(range(201))]))
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(MAX_UNPACKED_BYTES + 1))
    with pytest.raises(InputError, match="unpacks to more than 60 MB"):
        read_table(raw.getvalue())


def test_a_sheet_is_found_by_its_exact_name_first():
    raw = workbook(**{"Run 1": [["width"], [1]], "Run1": [["width"], [2]]})
    assert read_table(raw, sheet="Run1").numbers().tolist() == [2]
