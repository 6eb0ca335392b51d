"""Bringing one's own data, in a real browser."""

import io

import numpy as np
import openpyxl
from playwright.sync_api import expect

from tests.harness import data_box, rerun

FINCHES = [0.01009121, 3.63415088, -1.40851589, 3.70573177, -0.94145782]


def parts(page):
    return page.get_by_test_id("stSidebar"), page.get_by_test_id("stMain")


def type_in(page, text):
    box = data_box(page)
    with rerun(page):
        box.fill(text)
        box.press("Control+Enter")
    return box


def open_tool(page, name):
    with rerun(page):
        parts(page)[0].get_by_text(name, exact=True).click()


def upload(page, name, content):
    field = parts(page)[0].locator("input[type=file]")
    if not field.count():
        open_tool(page, "Upload")
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    expect(parts(page)[0].locator("p", has_text=name).first).to_be_visible(timeout=30_000)


def test_uploads(visit):
    page = visit()
    sidebar, main = parts(page)
    type_in(page, "10 12 11 15")
    expect(main).not_to_contain_text("0.918")

    rows = [f"{i};{width}".replace(".", ",") for i, width in enumerate(FINCHES, 1)]
    name = "![bill](/bill.png) <b>Größe</b>"
    text = "\r\n".join(["Finken", "", f"Vogel;{name}", *rows, "6;NA"])
    upload(page, "finken.csv", text.encode("cp1252"))
    expect(main).to_contain_text("0.918")
    expect(sidebar).to_contain_text("5 values. Separated by semicolons, decimal comma.")
    expect(sidebar).to_contain_text("1 left out (row 9): empty or NA.")
    expect(sidebar).to_contain_text("<b>Größe</b>")
    assert not sidebar.locator("img, b").count()

    upload(page, "broken.csv", b"width\n1\n#DIV/0!\n3")
    expect(sidebar).to_contain_text("Row 3 is “#DIV/0!”, a spreadsheet error")
    expect(main).to_contain_text("0.918")

    book, saved = openpyxl.Workbook(), io.BytesIO()
    for sheet, values in ((book.active, [5, 7, 6, 9]), (book.create_sheet("birds"), FINCHES)):
        for value in ["width", *values]:
            sheet.append([value])
    book.save(saved)
    upload(page, "survey.xlsx", saved.getvalue())
    expect(main).not_to_contain_text("0.918")
    sidebar.get_by_role("combobox", name="Sheet").click()
    page.get_by_role("option", name="birds").click()
    expect(main).to_contain_text("0.918")


def test_typing_the_grid_and_a_large_file(visit):
    page = visit()
    sidebar, main = parts(page)
    box = type_in(page, "1 2 three 4")
    expect(main).to_contain_text("Item 3 is “three”, which is not a number.")
    expect(main.locator(".lk-board")).to_have_count(0)
    expect(box).to_have_value("1 2 three 4")

    open_tool(page, "Grid")
    grid = sidebar.get_by_test_id("stDataFrame")
    for row, value, expected in ((3, "3", "1  2  3  4"), (1, "8", "8  2  3  4")):
        grid.dblclick(position={"x": 120, "y": 35 * row + 18}, delay=50)
        page.locator(".gdg-input").fill(value)
        page.keyboard.press("Enter")
        expect(box).to_have_value(expected)
    expect(main.locator(".lk-board").first).to_be_visible()

    field = page.locator("input[type=number]").first
    marked = {"1.234,5": "1234.5", "-1,000,000.25": "-1000000.25", "1.000.000": "1000000"}
    for written, read in (marked | {"12,5": "12.5"}).items():
        for enter in (page.keyboard.insert_text, page.keyboard.type):
            field.select_text()
            enter(written)
            expect(field).to_have_value(read)
    with rerun(page):
        field.press("Enter")

    values = np.random.default_rng(1).normal(size=100_000)
    upload(page, "large.txt", "\n".join(map(str, values)).encode())
    expect(sidebar).to_contain_text("100,000 values")
    expect(box).to_have_value("")
    assert len(page.content()) < 1_000_000
