"""Guessing the columns' parts, and accounting for every row."""

from dataclasses import replace

import pytest

from likelihood.data import read_table
from likelihood.data.dataset import COLUMNS, Dataset
from likelihood.data.examples import EXAMPLES
from likelihood.data.roles import Roles, guess_roles
from likelihood.data.selection import select
from likelihood.data.writing import as_text
from likelihood.errors import InputError


def chosen(text, paired=False, **changes):
    table = read_table(text)
    return select(table, replace(guess_roles(table), **changes), paired)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bird;width\n1;0,5\n2;0,1\n3;0,7", Roles(("width",))),
        ("id,width\n17,0.5\n4,0.1", Roles(("width",))),
        (",width\n0,0.5\n1,0.1\n2,0.3", Roles(("width",))),
        ("name,error\nAl,0.5\nBo,0.1\nCy,0.3", Roles(("error",))),
        ("x,y\n1,5\n2,3\n3,4", Roles(("y",), x="x")),
        ("y,x,dy\n5,1,.1\n3,2,.1\n4,3,.1", Roles(("y",), x="x", error="dy")),
        ("time,counts\n0,90\n1,50\n2,31", Roles(("counts",), x="time")),
        ("speed,dist\n4,2\n4,10\n7,4\n7,22\n8,16", Roles(("dist",), x="speed")),
        ("dose,dead,n\n2,1,9\n4,5,9\n8,9,9", Roles(("dead",), x="dose", trials="n")),
        ("dose,dead\n0.5,0\n1,0\n2,1\n4,0\n8,1", Roles(("dead",), x="dose")),
        ("dose,dead,n\n1,0,10\n2,1,10\n3,1,10", Roles(("dead",), x="dose", trials="n")),
        ("x,delta\n9,1\n4,0\n7,1", Roles(("x",), censored="delta", flip=True)),
        ("heads,tosses\n8,10", Roles(("heads",), trials="tosses")),
        ("kicks,freq\n0,109\n1,65\n2,22", Roles(("kicks",), frequency="freq")),
        ("kicks,count\n0,109\n1,65\n2,22", Roles(("kicks",), frequency="count")),
        ("before,after\n3,4\n1,5\n2,2", Roles(("before", "after"), side_by_side=True)),
        ("a: 3 1 2\nb: 4 5", Roles(("a", "b"), side_by_side=True)),
        ("a <- c(3, 1)\nb <- c(4, 5)", Roles(("a", "b"), side_by_side=True)),
        ("site,w\nN,1\nS,4\nn,2", Roles(("w",), group="site")),
        ("time,status\n9,1\n4,0\n7,1", Roles(("time",), censored="status", flip=True)),
        ("time,status\n9,dead\n4,alive", Roles(("time",), censored="status")),
        ("time,censored\n9,1\n4,0\n7,1", Roles(("time",), censored="censored")),
        (
            "group,deaths,exposure\n0,12,900\n1,40,800",
            Roles(("deaths",), group="group", exposure="exposure"),
        ),
    ],
)
def test_guesses(text, expected):
    assert guess_roles(read_table(text)) == expected


@pytest.mark.parametrize(
    ("codes", "flip", "expected"),
    [
        ("1 0 1", False, (True, False, True)),
        ("1 0 1", True, (False, True, False)),
        ("2 1 2", True, (False, True, False)),
        ("Yes no TRUE", False, (True, False, True)),
        ("censored Event event", False, (True, False, False)),
    ],
)
def test_censoring_codes(codes, flip, expected):
    text = "t,c\n" + "\n".join(f"5,{code}" for code in codes.split())
    assert (
        select(read_table(text), Roles(("t",), censored="c", flip=flip)).dataset.censored
        == expected
    )


def test_a_strange_censoring_code_is_named():
    with pytest.raises(InputError, match="Row 3 of “c” is “7”"):
        select(read_table("t,c\n5,1\n6,7"), Roles(("t",), censored="c"))


def test_labels_that_differ_in_case_or_spaces_are_one_group_and_none_is_a_group():
    found = chosen("group,w\nNone,1\nLow dose,2\n none ,3\nlow  DOSE,4\n,5\nNone,NA")
    assert found.dataset.group_names == ("None", "Low dose")
    assert (found.dataset.values, found.dataset.group) == ((1, 2, 3, 4), (0, 1, 0, 1))
    assert found.left_out == (
        "1 left out (row 6): no group is given.",
        "1 left out (row 7): empty or NA.",
    )


def test_two_of_several_groups():
    text = "group,w\nNA,1\nEU,2\nAS,3\nNA,4"
    assert chosen(text).left_out == ("2 left out (rows 2, 5): in group “NA”.",)
    found = chosen(text, groups=("AS", "NA"))
    assert (found.dataset.values, found.dataset.group) == ((1, 3, 4), (1, 0, 1))
    assert [found.place(i) for i in range(3)] == ["Row 2", "Row 4", "Row 5"]


def test_a_gap_drops_one_value_from_groups_but_both_from_pairs():
    text = "before,after\n3,4\n,5\n2,\n1,7"
    assert chosen(text).dataset.values == (3, 2, 1, 4, 5, 7)
    pairs = chosen(text, paired=True)
    assert pairs.dataset.values == (3, 1, 4, 7)
    assert pairs.place(3) == "Row 5 of “after”"
    stacked = chosen("group,w\na,1\na,NA\na,3\nb,4\nb,5\nb,6", paired=True)
    assert stacked.dataset.values == (1, 3, 4, 6)


def test_a_shorter_column_is_not_reported_as_gaps():
    assert chosen("a: 3 1 2\nb: 4").left_out == ()


def test_skipped_rows_are_reported():
    found = chosen("Survey\n\nsite,w\n,mm\na,1\n# doubtful\nb,2\nc,4\nTotal,7")
    assert found.dataset.values == (1, 2, 4)
    assert set(found.notes) == {
        "Row 1 skipped as a title.",
        "Row 4 skipped as units.",
        "Row 6 skipped as a comment.",
        "Row 9 skipped as a total or summary.",
    }


AWKWARD = [
    Dataset((1.234, 987.0, 1e22, -2.5e-9)),
    Dataset((1.0, 234.0)),
    Dataset((1.23, 987.0), x=(1.234, 987.0), label="1", x_label="NA"),
    Dataset((1.0, 2.0), group=(0, 1), group_names=("# a; b", 'NA "x"')),
    Dataset((1.0, 2.0), group=(0, 1), group_names=("0", "1")),
    Dataset((5.0,), frequency=(3.0,), censored=(True,), label="mm"),
    Dataset((1.0, 2.0, 3.0, 4.0), group=(0, 0, 1, 1), group_names=("x", "Y")),
    Dataset((1.125, 2.0, 3.0, 4.0), x=(1.0, 2.0, 3.0, 4.0)),
]


@pytest.mark.parametrize("data", [example.dataset for example in EXAMPLES.values()] + AWKWARD)
def test_written_text_reads_back(data):
    text, roles = as_text(data)
    table = read_table(text)
    back = select(table, roles or guess_roles(table)).dataset
    for name in (*COLUMNS, "group_names"):
        assert getattr(back, name) == getattr(data, name), name


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "."])
def test_a_status_of_one_and_two_may_have_gaps(gap):
    data = chosen(f"time,status\n5,1\n6,2\n7,{gap}\n8,2\n9,1").dataset
    assert (data.values, data.censored) == ((5, 6, 8, 9), (True, False, False, True))
