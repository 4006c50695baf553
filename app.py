"""The app's navigation. `streamlit run app.py` runs this as a script, so imports are absolute."""

import streamlit as st

from wordshap.pages import compare, deep_links, explain, frame, links, reviews, study, survey
from wordshap.pages.start_up import preload

PAGES = {"reviews": reviews, "compare": compare, "dataset": survey, "study": study}


def main() -> None:
    st.set_page_config(page_title="wordshap", page_icon="📊", layout="wide")
    pages = [st.Page(explain.page, title="Explain", default=True)]
    pages += [st.Page(each.page, title=path.title(), url_path=path) for path, each in PAGES.items()]
    page = st.navigation(pages, position="top")
    frame.style()
    links.arrive()
    with frame.plain_errors():
        page.run()


app = st.App(main, lifespan=preload, routes=deep_links.routes(PAGES))
