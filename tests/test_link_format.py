"""Links and saved files. Hand-made documents are packed with the standard library alone."""

import base64
import gzip
import json
import math
import random
import string
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from likelihood.dashboard import session
from likelihood.dashboard.sharing import address, document, links, tab
from likelihood.dashboard.sharing.document import Document
from likelihood.dashboard.state import State
from likelihood.data.dataset import MAX_ROWS, Dataset
from likelihood.data.examples import EXAMPLES
from likelihood.errors import InputError

seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)
finite = st.floats(allow_nan=False, allow_infinity=False)
OWN = State().with_data(Dataset((1.5, -2.25, 7.0), label="<b>größe</b> & ?s=#"))


def as_link(plain):
    raw = plain if isinstance(plain, bytes) else json.dumps(plain).encode()
    return base64.urlsafe_b64encode(gzip.compress(raw)).rstrip(b"=").decode()


def unpacked(link):
    return json.loads(gzip.decompress(base64.urlsafe_b64decode(link + "==")))


@st.composite
def states(draw):
    state = State().with_example(draw(st.sampled_from(sorted(EXAMPLES))))
    if draw(st.booleans()):
        rows = draw(st.lists(st.tuples(finite, finite, st.booleans()), min_size=1, max_size=30))
        values, x, censored = zip(*rows, strict=True)
        label = draw(st.text(max_size=40))
        state = replace(state, data=Dataset(values, x=x, censored=censored, label=label))
    names = st.text(max_size=12)
    return state.changed(
        {
            "question.values": draw(st.dictionaries(names, st.floats(allow_nan=False), max_size=4)),
            "question.cutoff.level": draw(st.floats(0.01, 0.9999)),
            "model.formula": draw(st.text(max_size=60)),
            "display.hide_verdict": draw(st.booleans()),
        }
    )


@seeded
@given(states())
def test_a_state_comes_back_whole(state):
    link = document.to_link(Document(state))
    assert document.from_link(link).state == state
    assert link[-1].isalnum()
    assert document.from_file(document.to_file(Document(state, "bayes"))) == Document(
        state, "bayes"
    )


def test_the_format_is_as_documented():
    state = OWN.changed({"question.values": {"mu": -math.inf, "size": math.inf}})
    assert unpacked(document.to_link(Document(state))) == {
        "version": document.VERSION,
        "state": {
            "data": {"values": [1.5, -2.25, 7.0], "label": "<b>größe</b> & ?s=#"},
            "question": {"values": {"mu": -math.inf, "size": math.inf}},
        },
    }


def test_withheld_data_leave_no_trace():
    link = document.to_link(Document(OWN, withheld="abc"))
    assert unpacked(link) == {"version": document.VERSION, "state": {}, "withheld": "abc"}


def test_every_cut_is_called_a_cut():
    link = document.to_link(Document(OWN))
    for length in range(len(link)):
        with pytest.raises(InputError, match="cut short"):
            document.from_link(link[:length])


def test_an_altered_link_never_opens_as_something_else():
    link, rng = document.to_link(Document(OWN)), random.Random(1)
    refused = 0
    for place in range(len(link)):
        for edit in (rng.choice("AZaz09-_"), "", link[place] + rng.choice("Qq7% é")):
            try:
                assert document.from_link(link[:place] + edit + link[place + 1 :]).state == OWN
            except InputError:
                refused += 1
    assert refused > 2.7 * len(link)


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from([*State.__struct_fields__, "values", "cutoff", "level", "view", "x"]),
            inner,
            max_size=3,
        )
    ),
    max_leaves=8,
)


@seeded
@given(anything, st.binary(max_size=40), st.text(max_size=40))
def test_any_input_is_opened_or_refused_in_words(tree, raw, letters):
    for link in (as_link({"version": 1, "state": tree}), as_link(tree), as_link(raw), letters):
        try:
            opened = document.from_link(link)
        except InputError as error:
            assert "link" in str(error)
        else:
            assert document.from_link(document.to_link(opened)) == opened


@pytest.mark.parametrize(
    ("plain", "message"),
    [
        ({"version": document.VERSION + 1, "unheard_of": 1}, "newer"),
        ({"state": {}}, "altered"),
        ({"version": True}, "altered"),
        (b'{"version":1,"state":{"question":{"values":{"mu":NaN}}}}', "altered"),
        (b'{"version":1,"state":{"question":{"values":{"mu":"nan"}}}}', "cannot be used"),
        (b'{"version":1,"state":{"data":{"values":[1,1e999]}}}', "infinite"),
        (b'{"version":1,"state":{"data":{"values":[1],"label":"\\ud800"}}}', "altered"),
        ({"version": 1, "state": {"data": {"values": []}}}, "no values"),
        ({"version": 1, "state": {"data": {"values": [1], "x": [1, 2]}}}, "not as long"),
        ({"version": 1, "state": {"data": "unicorns"}}, "unicorns"),
        ({"version": 1, "state": {"model": {"degree": 10**6}}}, "model.degree"),
        ({"version": 1, "state": {"colour": "red"}}, "colour"),
        ({"version": 1, "page": "../app"}, "page"),
        (b"[" * 19_000, "altered"),
        (b"[" + b"[]," * 50_000 + b"[]]", "holds more"),
        (b" " * 5_000_000, "holds more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(plain, message):
    with pytest.raises(InputError, match=message):
        document.from_link(as_link(plain))


def test_decompression_stops_at_the_limit():
    link = as_link(b" " * 5_000_000)
    tracemalloc.start()
    with pytest.raises(InputError):
        document.from_link(link)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    with pytest.raises(InputError, match="holds more"):
        document.from_link("A" * 8000)
    with pytest.raises(InputError, match="holds more"):
        document.from_file(gzip.compress(bytes(document.MAX_FILE_JSON + 1), 1))


def test_the_largest_data_get_no_link_but_a_file_that_can_be_uploaded():
    rng = random.Random(2)
    y, x, error = (tuple(rng.random() for _ in range(MAX_ROWS)) for _ in range(3))
    saved = Document(State().with_data(Dataset(y, x=x, error=error)))
    raw = document.to_file(saved)
    assert document.to_link(saved) is None
    assert len(raw) < 10 * 2**20
    assert document.from_file(raw) == saved


def test_a_table_is_not_taken_for_a_saved_analysis():
    with pytest.raises(InputError, match="goes in under Data"):
        document.from_file(b"x,y\n1,2\n")


def test_an_older_document_passes_through_each_later_migration(monkeypatch):
    def rename(tree):
        tree["state"]["model"] = {"degree": tree["state"].pop("order")}

    def double(tree):
        tree["state"]["model"]["degree"] *= 2

    monkeypatch.setattr(document, "MIGRATIONS", (rename, double))
    monkeypatch.setattr(document, "VERSION", 3)
    for version, state, degree in (
        (1, {"order": 2}, 4),
        (2, {"model": {"degree": 3}}, 6),
        (3, {"model": {"degree": 5}}, 5),
    ):
        link = as_link({"version": version, "state": state})
        assert document.from_link(link).state.model.degree == degree


def test_the_forms_of_a_link():
    page = "https://example.org/stats/surface"
    assert links.link(page, State()) == page
    address = links.link(page, OWN)
    assert document.from_link(address.removeprefix(page + "?s=")).state == OWN
    assert f'src="{address}&amp;embed=true"' in links.embed(address)
    assert f'src="{page}?embed=true"' in links.embed(page)
    assert links.qr_code(address).startswith("data:image/svg+xml")
    assert links.qr_code(page + "x" * links.MAX_QR) is None
    assert not links.is_local(page) and not links.is_local("http://192.168.1.5:8501/")
    for host in ("localhost:8501", "127.0.0.1", "[::1]:80", "0.0.0.0:8501"):
        assert links.is_local(f"http://{host}/")


@pytest.mark.parametrize("begun", [State().with_example("cars"), OWN])
@pytest.mark.parametrize("formulas", [1, 16])
def test_a_reload_keeps_settings_of_any_length(begun, formulas, monkeypatch):
    rng = random.Random(1)
    letters = string.ascii_letters + string.digits + "".join(map(chr, range(0x3B1, 0x3C9)))
    typed = [{"formula": "".join(rng.choices(letters, k=500))} for _ in range(formulas)]
    state = begun.changed({"compare.candidates": typed})
    assert (document.to_link(Document(state)) is None) == (formulas == 16)
    query = {}
    monkeypatch.setattr("streamlit.query_params", query)
    monkeypatch.setattr("streamlit.session_state", {})
    session.store(state)
    address.follow()
    stored = {name: document.to_file(kept) for name, kept in tab.current().kept.items()}

    monkeypatch.setattr("streamlit.session_state", {})
    address.visit()
    tab.current().hear(tab._News({n: base64.b64encode(raw).decode() for n, raw in stored.items()}))
    assert not address.visit().problem
    assert session.current() == state
