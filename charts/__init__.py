"""An Explanation or a table in; a Plotly figure, escaped HTML or terminal text out."""
