"""The app: one module for each page, and the state from which they are drawn."""
