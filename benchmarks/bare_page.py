"""The yardstick for the app's speed: a Streamlit page with one chart and one button."""

import plotly.graph_objects as go
import streamlit as st

st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Again")
st.plotly_chart(go.Figure(go.Bar(y=[1, 2, st.session_state["clicks"]])))
