"""Typed, pasted and saved text gives the numbers that its author meant, or a message."""

import codecs

import pytest

from likelihood.data import read_table
from likelihood.data.grid import MAX_BYTES, AmbiguousError, Dialect
from likelihood.data.reader import read_content
from likelihood.data.roles import guess_roles
from likelihood.data.selection import select
from likelihood.errors import InputError

WIDTHS = [0.5, -1.25, 3]


def entered(text, dialect=None):
    table = read_content(text, dialect or Dialect())
    return select(table, guess_roles(table)).dataset


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5 -1.25 3", WIDTHS),
        ("0.5,-1.25,3", WIDTHS),
        (" 0.5, -1.25, 3, ", WIDTHS),
        ("0.5,\n-1.25,\n3", WIDTHS),
        ("0.5;-1.25;3", WIDTHS),
        ("0,5; -1,25; 3", WIDTHS),
        ("0,5 -1,25 3", WIDTHS),
        ("0,5\t-1,25\t3", WIDTHS),
        ("0,5, -1,25, 3,0", WIDTHS),
        ("0,5\n-1,25\n3", WIDTHS),
        ("0.5 -1.25\n3", WIDTHS),
        ("0.5, -1.25\n3", WIDTHS),
        (".5 −1.25 +3.", WIDTHS),
        ("5e-1 -125E-2 ３", WIDTHS),
        ("c(0.5, -1.25, 3L)", WIDTHS),
        ("x <- c(0.5,-1.25,\n  3)", WIDTHS),
        ("[0.5, -1.25, 3]", WIDTHS),
        ("x = np.array([0.5, -1.25, 3])", WIDTHS),
        ("[ 0.5  -1.25  3.  ]", WIDTHS),
        ("[1]  0.50 -1.25\n[3]  3.00", WIDTHS),
        ("width: 0.5 -1.25 3", WIDTHS),
        ("bill width\n0.5 -1.25 3", WIDTHS),
        ("0.5 NA -1.25 3", WIDTHS),
        ("7", [7]),
        ("1,5", [1.5]),
        ("0,123", [0.123]),
        ("1.234", [1.234]),
        ("1,234.5 2,000", [1234.5, 2000]),
        ("1,2,3", [1, 2, 3]),
        ("1 000 000\n2 500 000", [1e6, 2.5e6]),
        ("1,2,-3", [1, 2, -3]),
        ("1,2,NA,3", [1, 2, 3]),
        ("[1,234]", [1, 234]),
        ("120,135,150", [120, 135, 150]),
        ("120 135 150", [120, 135, 150]),
        ("1,5\n2,5\n3,5", [1.5, 2.5, 3.5]),
        ("1,234\n2,5", [1.234, 2.5]),
        ("1,234\n1,234,567", [1234, 1234567]),
        ("1\n2 3\n4\n5", [1, 2, 3, 4, 5]),
        ("5 2 3\n4 9 6", [5, 4, 2, 9, 3, 6]),
        ("1.5,2.5 3.5", [1.5, 2.5, 3.5]),
        ("1,2,3\n4,5", [1, 2, 3, 4, 5]),
        ("12 mm\n13.5 mm", [12, 13.5]),
    ],
)
def test_typed_numbers(text, expected):
    data = entered(text)
    assert (list(data.values), data.kind) == (expected, "sample")


@pytest.mark.parametrize(
    "text",
    [
        "width\n0.5\n-1.25\n3",
        "Width \r0,5\r−1,25\r3\r\r",
        'width\n"0,5"\n"-1,25"\n"3"',
        "width,\n0.5,\n-1.25,\n3,",
        "Finches, 2020\n\nwidth\nmm\n0,5\n\n-1,25\nNA\n3",
        "Finch data\nwidth (mm)\n0.5\n-1.25\n3\n\nSource: field notes",
        "width, mm\n0,5\n-1,25\n3",
        "Run,5\nwidth\n0.5\n-1.25\n3",
        "# width\n0.5\n-1.25\n3",
        "# n width\n1 0.5\n2 -1.25\n3 3",
        "# made in 2020, by me\nid,width\n1,0.5\n# doubtful, 7\n2,-1.25\n3,3",
        "#,width\n1,0.5\n2,-1.25\n3,3",
        "id,width\n#1,0.5\n#2,-1.25\n#3,3",
        "sep=;\nid;width\n1;0,5\n2;-1,25\n3;3",
        "Finches, 2020\nid;width\n1;0,5\n2;-1,25\n3;3\n;\n",
        "Birds:,3\nDate:,2020-01-02\n\nname,width\nAl,0.5\nBo,-1.25\nCy,3",
        "Operator,Bo\nBirds,3\nid,width,mass\n1,0.5,7\n2,-1.25,8\n3,3,9",
        "Size,,\nwidth,mass,site\n(mm),g,\n0.5,7,a\n-1.25,8,b\n3,9,c",
        "site,width\na,0.5\nb,-1.25\nc,3\nTotal,2.25\nMean,0.75",
        "id,width\n1,0.5\n2,-1.25\n3,3\nTotal,2.25",
        "width,2019,2020\n0.5,1,2\n-1.25,1,2\n3,1,2",
        "width,note\n0.5,a;1\n-1.25,b;2\n3,c;3",
        "width;place\n0,5;12, Main St\n-1,25;3, High St\n3;1, Low St",
        "date;code;width\n2020-01-01;A1;0,5\n2020-01-02;A2;-1,25\n2020-01-03;A3;3",
        "name,width\nbird 1,0.5\nbird 2,-1.25\nbird 3,3",
        "id,\twidth\n1,\t0.5\n2,\t-1.25\n3,\t3",
        "\t\t\n\tid\twidth\n\t1\t0,5\n\t2\t-1,25\n\t3\t3",
        'note,width\n"a,\nb ""c""",0.5\n5" nail,-1.25\n,3',
        "  site  width\n1    a   0.50\n2    b  -1.25\n3    c   3.00",
        '"site" "width"\n"1" "a b" 0.5\n"2" "c" -1.25\n"3" "d" 3',
        "mass (g) width (mm)\n7 0,5\n8 -1,25\n9 3",
        "| id | width |\n|---|---:|\n| 1 | 0.5 |\n| 2 | -1.25 |\n| 3 | 3 |",
        "```csv\nid,width\n1,0.5\n2,-1.25\n3,3\n```",
        "id,width\n1,0.5 mm\n2,-1.25 mm\n3,3 mm",
        "site,width\na,NA\nb,0.5\nc,-1.25\nd,\ne,3\nf",
        "0.5\n-1.25\n3",
    ],
)
def test_files_as_people_save_them(text):
    assert read_table(text.encode()).numbers("WIDTH").tolist() == WIDTHS


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_encodings(tmp_path, mark, encoding):
    path = tmp_path / "birds.csv"
    path.write_bytes(mark + "Größe;n\r\n0,5;1\r\n–1,25;2\r\n3;3\r\n".encode(encoding))
    assert read_table(path).numbers("größe").tolist() == WIDTHS
    assert read_table(str(path)).numbers("Größe").tolist() == WIDTHS


@pytest.mark.parametrize(
    "text",
    [
        'mass,w\n"1,100",0.5\n"15,320",1.5',
        "mass;w\n1.100;0,5\n15.320;1,5",
        "mass;w\n1 100;1\n15\u00a0320;2",
        "mass\n1'100\n15’320",
        "mass\n1 100\n15 320",
        "mass\n1,100\n15,320.0",
        "mass\n1.100,0\n15.320",
    ],
)
def test_thousands_marks(text):
    assert read_table(text).numbers("mass").tolist() == [1100, 15320]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("1,234", [(1.234,), (1234,)]),
        ("mass\n1,234\n5,678", [(1.234, 5.678), (1234, 5678)]),
        ("id;mass\n1;1.234\n2;987", [(1234, 987), (1.234, 987)]),
        ("id;n\n1;12\n2;1.534\n3;7", [(12, 1534, 7), (12, 1.534, 7)]),
        ("n\n12\n1.500", [(12, 1500), (12, 1.5)]),
        ("1,234,567", [(1234567,), (1, 234, 567)]),
        ("mass\n1.200\n987", [(1200, 987), (1.2, 987)]),
        ("1,2, 3, 4", [(1.2, 3, 4), (1, 2, 3, 4)]),
        ("1 234\n987", [(1234, 987), (1, 234, 987)]),
        ("1,10\n2,5\n3,7", [(1.1, 2.5, 3.7), (10, 5, 7)]),
    ],
)
def test_what_is_ambiguous_is_asked_and_each_answer_settles_it(text, readings):
    with pytest.raises(AmbiguousError) as asked:
        entered(text)
    assert [entered(text, choice).values for choice in asked.value.choices.values()] == readings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("hello", "no numbers.*“hello”"),
        ("1 2 abc 4", "Item 3 is “abc”"),
        ("abc 1 2", "Item 1 is “abc”"),
        ("1, 2, abc\n4, 5", "Item 3 is “abc”"),
        ("1,2,abc,4", "Item 3 is “abc”"),
        ("1 2 3\n4 abc 6", "Row 2 of column 2 is “abc”"),
        ("1\n2\nabc\n4", "Row 3 is “abc”"),
        ("1\nabc", "Row 2 is “abc”"),
        ("1 NaN 3", "Item 2 is “NaN”"),
        ("nan\n1\n3", "Row 1 is “nan”"),
        ("inf\n1\n3", "Row 1 is “inf”.*not a finite"),
        ("1 1e999", "Item 2 is “1e999”.*not a finite"),
        ("1_000 2", "Item 1 is “1_000”"),
        ("10² 2", "Item 1 is “10²”"),
        ("1.2.3\n4\n5", "Row 1 is “1.2.3”"),
        ("1.5\n2,5\n3.5", "Row 2 is “2,5”.*decimal mark"),
        ("width\nabout 0.5\n1\n2", "Row 2 is “about 0.5”"),
        ("width\n#DIV/0!\n1\n2", "Row 2 is “#DIV/0!”, a spreadsheet error"),
        ("width\n1\n#N/A\n2", "Row 3 is “#N/A”, a spreadsheet error"),
        ("width\n1\n\n02.03.2021\n2", "Row 4 is “02.03.2021”.*date"),
        ("width\n1\n3-Mar\n2", "Row 3 is “3-Mar”.*date"),
        ("width\n1\n3/4\n2", "Row 3 is “3/4”"),
        ("width\n1\n(2.5)\n2", "write -2.5"),
        ("width\n1 mm\n2 cm", "“1 mm”|“mm”"),
        ("name,width\nAl,abc\nBo,1\nCy,2", "Row 2 of “width” is “abc”"),
        ("x,y\n1,5,2,5\n2,5,3,5", "Row 2.*4 cells, but the header has 2"),
        ("a b\n1 2\n3\n4 5", "Row 3.*Write NA"),
        ('w,note\n1,"open\n2,b\n3,c', "Row 2 opens a quotation mark"),
        ('w,note\n1,"\n2,"\n3,c', "Row 2 has a quotation mark"),
        ("width\nbroken\n1\n2", "Row 2 is “broken”"),
        ("width\n1.5 # odd\n2.5\n3", "Row 2 is “1.5 # odd”"),
        ("w,site\n1,a\n2,b\nnot measured today,c", "Row 4 of “w”"),
        ("4 - 5 6", "Item 2 is “- 5”"),
        ("12 000 13 500", "“12 000” looks like one number"),
        ("12 of 10", "more successes than trials"),
        ("3/14 3/15 3/16", "could be a date"),
    ],
)
def test_messages_name_the_cell_and_its_place(text, message):
    with pytest.raises(InputError, match=message):
        entered(text)


@pytest.mark.parametrize("text", ["8 of 10", "8/10", "8 / 10", "8 out of 10", "heads\n8 of 10"])
def test_successes_of_trials(text):
    data = entered(text)
    assert (data.values, data.trials) == ((8,), (10,))


@pytest.mark.parametrize("text", ["6 12+ 7.5", "6, 12+, 7.5", "weeks\n6\n12+\n7,5"])
def test_censored_times(text):
    data = entered(text)
    assert (data.values, data.censored) == ((6, 12, 7.5), (False, True, False))
    with pytest.raises(InputError, match=r"“12\+”, which is not a plain number"):
        read_table(text).numbers()


def test_columns_are_found_by_name_or_listed():
    table = read_table("Bill_Width (mm),a,a\n1.5,2,3")
    assert table.numbers("bill width").tolist() == [1.5]
    with pytest.raises(InputError, match="Which column is meant"):
        table.numbers("a")
    with pytest.raises(InputError, match=r"no column “mass”.*Bill_Width"):
        table.numbers("mass")
    with pytest.raises(InputError, match="in row 2, below another header"):
        read_table("Details,Values\nsite,mass\nnorth,1").numbers("mass")


def test_a_visitors_text_is_never_a_path(tmp_path):
    path = tmp_path / "secret.csv"
    path.write_text("1\n2\n")
    with pytest.raises(InputError, match=r"not a number|no numbers"):
        entered(str(path))
    with pytest.raises(InputError, match=r"“absent\.csv” can't be read"):
        read_table(str(tmp_path / "absent.csv"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"1" * (MAX_BYTES + 1), "10 MB"),
        (lambda: b"1\n" * 200_001, "200,000 rows"),
        (lambda: b"1," * 2_000_000, "200,000 rows"),
        (lambda: b"1" + b"\n" * 2_000_000 + b"1", "200,000 rows"),
        (lambda: (b"1;" * 201 + b"\n") * 3, "200 columns"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not text"),
        (lambda: b"", "empty"),
    ],
)
def test_limits(make, message):
    with pytest.raises(InputError, match=message):
        read_table(make())


def test_a_word_straight_below_a_single_columns_header_is_named():
    with pytest.raises(InputError, match="Row 2 is “broken”"):
        read_table(b"width\nbroken\n1\n2").numbers("width")


@pytest.mark.parametrize("text", ["Survey\n\ng\n1\n3", "Survey\ng,m\n1,2\n3,4"])
def test_a_header_that_spells_a_unit_is_still_a_header(text):
    assert read_table(text).numbers("g").tolist() == [1, 3]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("a:13 15 14\nb:16 18 17", (13, 15, 14), (16, 18, 17)),
        ("g1:13 15 14\ng2:16 18 17", (13, 15, 14), (16, 18, 17)),
        ("a: NA 5 4\nb: 6 8 7", (5, 4), (6, 8, 7)),
        ("a: NA 5 4\nb: n/a 8 7", (5, 4), (8, 7)),
        ("# trial 2\na: 3 5 4\nb: 6 8 7", (3, 5, 4), (6, 8, 7)),
    ],
)
def test_named_lists_are_two_groups(text, first, second):
    data = entered(text)
    assert (data.values, data.group) == (first + second, (0,) * len(first) + (1,) * len(second))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("120 135 150;", (120, 135, 150)),
        ("120 135 150;\n130 140 160;", (120, 130, 135, 140, 150, 160)),
        ("\t120 135 150\n\t130 140 160", (120, 130, 135, 140, 150, 160)),
        ("98 105 110; 120 131 99", (98, 105, 110, 120, 131, 99)),
        ("98 105 110\t120 131 99", (98, 105, 110, 120, 131, 99)),
        ("1 050; 2 345; 987", (1050, 2345, 987)),
        ("NA\n2.1 3.2 4.1\n5 6", (2.1, 3.2, 4.1, 5, 6)),
        ("name,score\nAnn,12\nBob,15\nEve,11\nMax,14", (12, 15, 11, 14)),
        ("state,score\nND,12\nNE,15\nMN,11\nSD,14", (12, 15, 11, 14)),
        ("name,score\nAnn,12\nBob,15\nEve,11\nMin,11\nMax,15\nSD,2.08", (12, 15, 11)),
        ("name;score\nAnn;12\nBob;15\nEve;11\nSD;1,7", (12, 15, 11)),
        ("name,score\nAnn,12\nBob,15\nEve,11\nMean,13\nSD,3", (12, 15, 11)),
    ],
)
def test_no_number_is_lost_or_run_into_the_next(text, expected):
    data = entered(text)
    assert data.values == expected
    assert data.label in ("", "score")


def test_spaces_between_semicolons_are_asked_about():
    with pytest.raises(AmbiguousError) as raised:
        entered("98 105; 120 131")
    answers = [entered("98 105; 120 131", d).values for d in raised.value.choices.values()]
    assert answers == [(98105, 120131), (98, 105, 120, 131)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("10:30", "date or a time"),
        ("10:30\n11:45", "date or a time"),
        ("group 1:13 15\ngroup 2:16 18", "“group 1:13” could be a time"),
        ("a: <1 5 4\nb: 6 8 7", "Item 1 of “a” is “<1”"),
        ("<0.5\n2.1 3.2 4.1\n5 6", "Item 1 is “<0.5”"),
        ("4.1O\n2.1 3.2 4.1\n5 6", "Item 1 is “4.1O”"),
        ("width\n#DIV/0!\n2.1 3.2 4.1\n5 6", "Item 1 is “#DIV/0!”"),
        ("x;y\n1;2+\n2;3\n3;4\n4;5", "Row 2 of “y” is “2\\+”, which is censored"),
    ],
)
def test_what_cannot_be_used_is_named(text, message):
    with pytest.raises(InputError, match=message):
        entered(text)


def test_lines_skipped_around_a_list_are_listed():
    table = read_content("Survey\nwidth\n2.1 3.2 4.1\n# redo 7.5\n5 6", Dialect())
    notes = select(table, guess_roles(table)).notes
    assert notes == ("Row 4 skipped as a comment.", "Row 1 skipped as a title.")
