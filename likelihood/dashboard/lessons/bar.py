"""The current lesson step, above the page that it opens."""

import streamlit as st
from msgspec.structs import replace

from likelihood.dashboard import session, show, text, ties
from likelihood.dashboard.lessons import course, facts, files
from likelihood.dashboard.lessons.files import Lesson, Step
from likelihood.dashboard.lessons.settings import Settings
from likelihood.errors import InputError

_STYLE = """<style>
.st-key-lesson { padding: .45rem .9rem .7rem; border-left: 4px solid #0072b2; border-radius: .4rem;
  background: #0072b214; row-gap: .35rem !important; }
.st-key-lesson [data-testid="stMarkdownContainer"] { margin-bottom: 0; }
.st-key-lesson [data-testid="stMarkdownContainer"] p { margin-bottom: 0; }
.st-key-lesson [data-testid="stButton"] button { min-height: 1.9rem; padding-block: 0; }
.st-key-lesson [data-testid="stButtonGroup"] button { height: auto; min-height: 1.9rem; }
.st-key-lesson [data-testid="stButtonGroup"] button * { white-space: normal; }
</style>"""


def render(page: str) -> None:
    """Draw the step, if a lesson is under way."""
    course.travel(page)
    place = session.current().lesson
    if not place.id:
        return
    st.html(_STYLE)
    with st.container(key="lesson"):
        try:
            lesson = files.lesson(place.id)
            place = replace(place, step=min(place.step, len(lesson.steps)))
            _heading(lesson, place, page)
            if page != "lessons":
                _words(lesson, place)
        except InputError as error:
            show.problem(error)
            st.button("Leave the lesson", on_click=course.leave, args=(page,))


def _heading(lesson: Lesson, place: Settings, page: str) -> None:
    now, count = session.current(), len(lesson.steps)
    home, staged = course.staged(lesson, place)
    strayed = home != page or now != replace(staged, display=now.display, lesson=now.lesson)
    own_work = course.has_own_data_aside()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = f"**{text.markdown(lesson.title)}** · step\xa0{place.step}\xa0of\xa0{count}"
        st.markdown(title, width="stretch")
        if strayed:
            st.button(
                "Return to this step", key="lesson-return", on_click=course.go, args=(lesson, place)
            )
        st.button(
            "Leave, back to my data" if own_work else "Leave",
            key="lesson-leave",
            type="tertiary",
            on_click=course.leave,
            args=(page, not own_work),
        )
        if page != "lessons":
            st.button(
                "Previous",
                key="lesson-previous",
                disabled=place.step == 1,
                on_click=course.go,
                args=(lesson, Settings(lesson.id, max(place.step - 1, 1))),
            )
            _onward(lesson, place)


def _onward(lesson: Lesson, place: Settings) -> None:
    """A button for each job, so that a late second click on Next cannot count as Reveal."""
    if lesson.steps[place.step - 1].script.question and not place.revealed:
        label, action = "Reveal", lambda: _reveal(lesson, place)
    elif place.step < len(lesson.steps):
        label, action = "Next", lambda: course.go(lesson, Settings(lesson.id, place.step + 1))
    else:
        label, action = "Finish", lambda: course.leave("lessons")
    key = ties.tie("lesson-onward", (lesson.id, place.step, label), lambda _: None).key
    st.button(label, key=key, type="primary", on_click=action)


def _reveal(lesson: Lesson, place: Settings) -> None:
    course.go(lesson, replace(place, guess=session.current().lesson.guess, revealed=True))


def _words(lesson: Lesson, place: Settings) -> None:
    step = lesson.steps[place.step - 1]
    script, state = step.script, step.before.state
    if place.revealed and script.question:
        explanation = facts.filled(script.explanation, step.after.state, state)
        st.markdown(f"*{facts.filled(script.question, state)}* {_outcome(step, place.guess)}")
        st.markdown(explanation)
        return
    st.markdown(facts.filled(script.text, state))
    if not script.question:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**Predict:** {facts.filled(script.question, state)}", width="content")
        if script.choices:
            _choices([facts.filled(choice, state) for choice in script.choices], place)


def _choices(labels: list[str], place: Settings) -> None:
    key = f"lesson-guess-{place.id}-{place.step}"
    guess = place.guess if 0 < place.guess <= len(labels) else None
    tied = ties.tie(key, guess, lambda made: session.change({"lesson.guess": made or 0}), labels)
    st.pills(
        "Your prediction",
        range(1, len(labels) + 1),
        format_func=lambda number: labels[number - 1],
        required=True,
        wrap=True,
        label_visibility="collapsed",
        default=tied.value,
        **tied.options,
    )


def _outcome(step: Step, guess: int) -> str:
    script, state = step.script, step.before.state
    if not script.choices:
        return ""
    answer = f"**{facts.filled(script.answer, state)}.**"
    if not 0 < guess <= len(script.choices):
        return answer
    if script.choices[guess - 1] == script.answer:
        return f"{answer} ✓ As you predicted."
    return f"{answer} You predicted “{facts.filled(script.choices[guess - 1], state)}”."
