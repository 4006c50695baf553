"""The app's navigation. `streamlit run app.py` runs this as a script, so imports are absolute."""

import streamlit as st

from wordshap.pages import compare, explain, frame, reviews, study


def main() -> None:
    st.set_page_config(page_title="wordshap", page_icon="📊", layout="wide")
    pages = [
        st.Page(explain.page, title="Explain", default=True),
        st.Page(reviews.page, title="Reviews", url_path="reviews"),
        st.Page(compare.page, title="Compare", url_path="compare"),
        st.Page(study.page, title="Study", url_path="study"),
    ]
    page = st.navigation(pages, position="top")
    frame.style()
    with frame.plain_errors():
        page.run()


app = st.App(main)
