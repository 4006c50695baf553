"""Runs the study: search, twins, explanations. Reading a study needs none of this."""
