"""A Stop button for long explanations, which leaves the best estimate so far on the page."""

from collections.abc import Hashable
from time import monotonic
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ...progress import Progress

_OFFERED_AFTER_SECONDS = 2.0


class Stopped(Exception):
    """The user has stopped this work."""


def stoppable(progress: Progress, job: Hashable, slot: DeltaGenerator) -> Progress:
    """``progress``, with a Stop button in ``slot`` if the work lasts.

    Once the button is pressed, any further work on ``job`` raises Stopped.
    """
    started, is_offered = monotonic(), False

    def report(share: float, doing: str) -> None:
        nonlocal is_offered
        if st.session_state.get("stopped job") == job:
            raise Stopped
        if not is_offered and monotonic() > started + _OFFERED_AFTER_SECONDS:
            slot.button("Stop", key=str(uuid4()), on_click=_set_stopped, args=(job,))
            is_offered = True
        progress(share, doing)

    return report


def offer_to_go_on() -> None:
    st.button("Go on", key=str(uuid4()), on_click=_set_stopped, args=(None,))


def _set_stopped(job: Hashable) -> None:
    st.session_state["stopped job"] = job
