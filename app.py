"""The app's navigation. `streamlit run app.py` runs this as a script, so imports are absolute."""

from functools import partial
from importlib import import_module

import streamlit as st

from wordshap.pages.widgets import address, frame, picks, server

PAGES = ("explain", "reviews", "compare", "dataset", "leaderboard", "study")
"""Each is a module in pages/, and a path in the URL. The first is the opening page."""


def show(name: str) -> None:
    """A page is imported when it is first opened: the first chart need not wait for the others."""
    import_module(f"wordshap.pages.{name}").page()


def main() -> None:
    st.set_page_config(page_title="wordshap", page_icon="📊", layout="wide")
    pages = [
        st.Page(partial(show, name), title=name.title(), url_path=name, default=name == PAGES[0])
        for name in PAGES
    ]
    page = st.navigation(pages, position="top")
    frame.style()
    scripts = st.container(key="unseen")
    with scripts:
        picks.listen()
        if not address.arrive(page.url_path):
            return
    with st.container(key="notices" if address.has_lost_text() else "unseen-notices"):
        if address.has_lost_text():
            frame.notice(
                "This address was copied without what was typed there, such as a text or a search."
                " To pass a text on, use Make a link under Export."
            )
    with frame.plain_errors():
        page.run()
    with scripts:
        address.leave(page.url_path)
    server.load_default_model_once()


server.keep_visitors_off_the_hub()
server.import_in_background(f"wordshap.pages.{PAGES[0]}")
app = st.App(main, routes=server.routes(PAGES[1:]), middleware=server.middleware())
