"""The data part of the sidebar."""

from dataclasses import asdict
from pathlib import Path

import streamlit as st

from likelihood.dashboard import controls, session, show, text
from likelihood.dashboard.data_panel import columns, grid, memory
from likelihood.dashboard.data_panel.entry import Entry
from likelihood.dashboard.data_panel.memory import Memory
from likelihood.data.examples import EXAMPLES
from likelihood.data.grid import MAX_BYTES, AmbiguousError, Dialect
from likelihood.data.selection import Selection
from likelihood.errors import EntryError, InputError

_OWN = "own data"
_MENU = {_OWN: "Your own data"} | {name: example.title for name, example in EXAMPLES.items()}
_TOOLS = {"upload": "Upload", "grid": "Grid", "simulate": "Draw", "columns": "Columns"}
_STYLE = f"<style>{Path(__file__).with_name('panel.css').read_text(encoding='utf-8')}</style>"
_FORMATS = """Put spaces, commas or lines between the numbers, or paste columns from a spreadsheet.

- `8 of 10`: successes of trials
- `12+`: a censored time
- `before: 3 5 4` and `after: 6 8 7`, on two lines: two groups
- columns headed `x` and `y`: a curve"""


def render() -> None:
    """Draw the panel, then raise `InputError` if what the user entered cannot be read."""
    kept = memory.recall()
    memory.follow_design(kept)
    with st.container(key="data-panel"):
        _draw(kept)
    if isinstance(problem := kept.problem, AmbiguousError):
        raise InputError(f"{problem.question} Say which under Data.")
    if problem:
        raise InputError(str(problem))


def _draw(kept: Memory) -> None:
    example = None if kept.entered else EXAMPLES.get(kept.data if type(kept.data) is str else "")
    controls.choose("Data", "data", _MENU, example.id if example else _OWN, write=_pick, menu=True)
    # Each slot exists on every run, so that the box is never mounted anew under the user's hands.
    st.html(_STYLE + (f"<p>{text.html(example.question)}</p>" if example else "<p hidden></p>"))
    box = controls.bound("data-box", kept.box, memory.typed)
    st.text_area(
        "Numbers: edit, or paste yours",
        box.value,
        height=min(72 + 22 * (kept.box.count("\n") + len(kept.box) // 30), 128),
        placeholder="Pasting here replaces the data in use." if kept.status else "4.1  5.3  3.8 …",
        help=_FORMATS,
        **box.options,
    )
    with st.container():
        _report(kept, example.credit if example else "")
        if memory.aside():
            st.button(
                "Back to your earlier data" if kept.precious else "Back to your data",
                key="data-back",
                icon=":material/undo:",
                on_click=memory.bring_back,
                width="stretch",
            )
    tool = st.segmented_control(
        "More ways to enter data",
        list(_TOOLS),
        format_func=_TOOLS.__getitem__,
        key=memory.TOOL,
        label_visibility="collapsed",
        size="small",
        width="stretch",
    )
    if tool:
        with st.container():
            _tool(tool, kept)


def _pick(name: str) -> None:
    if name in EXAMPLES:
        memory.show_example(name)
    else:
        memory.bring_back()


def _report(kept: Memory, credit: str) -> None:
    if kept.status:
        st.caption(text.markdown(f"{kept.status} {credit}"))
    entry = kept.open
    if entry is None or not (kept.entered or kept.refused):
        return
    outcome = entry.outcome
    if isinstance(outcome, Selection):
        if outcome.left_out:
            st.warning(text.markdown(" ".join(outcome.left_out)))
        return
    reason = outcome.question if isinstance(outcome, AmbiguousError) else str(outcome)
    if kept.refused:
        show.problem(f"{entry.source.file} is not loaded, so the data are as they were. {reason}")
    elif entry.source.content:
        # On a phone the sidebar covers the page, and with it the page's message.
        st.markdown(f":red[{text.markdown(reason)}]")
    if isinstance(outcome, AmbiguousError):
        with controls.row():
            for label, dialect in outcome.choices.items():
                st.button(text.markdown(label), on_click=_answer, args=(entry, dialect))


def _answer(entry: Entry, answer: Dialect) -> None:
    memory.set_dialect(entry, **{part: said for part, said in asdict(answer).items() if said})


def _tool(tool: str, kept: Memory) -> None:
    if tool == "upload":
        # A new key empties the widget, which frees the file and lets the same one be sent again.
        key = _upload_key()
        st.file_uploader(
            "A CSV, TSV, text or xlsx file",
            key=key,
            on_change=_upload,
            args=(key,),
            max_upload_size=MAX_BYTES >> 20,
        )
    elif tool == "grid":
        grid.render(kept.open)
    elif tool == "simulate":
        from likelihood.dashboard.data_panel import simulate

        simulate.render()
    elif kept.open:
        columns.render(kept.open)
    else:
        st.caption("These data came ready to use, so there is nothing to choose.")


def _upload_key() -> str:
    return f"data-upload-{session.notes.get('data-uploads', 0)}"


def _upload(key: str) -> None:
    """A browser that is behind may report a file again."""
    if key == _upload_key() and (file := session.notes[key]):
        session.notes["data-uploads"] = session.notes.get("data-uploads", 0) + 1
        memory.uploaded(file.name, file.getvalue())


def located(error: Exception) -> str:
    """A model's complaint about one entry, with its place as the user knows it."""
    kept = memory.recall()
    found = kept.entry.outcome if kept.entered and kept.entry else None
    if not (isinstance(error, EntryError) and isinstance(found, Selection)):
        return str(error)
    where = found.place(error.index)
    return error.at(where[0].lower() + where[1:])
