"""Writes an explanation, a comparison or a survey as a figure, a report or a table."""

from .files import render, save
from .results import Result, file_name

__all__ = ["Result", "file_name", "render", "save"]
