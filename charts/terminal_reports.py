"""A survey's and a study's findings, for a terminal."""

import pandas as pd

from ..evaluation import Survey
from ..study import verdict
from ..study.baselines import f1_ceilings, shipped_rationales
from ..study.beyond import beyond
from ..study.findings import Findings
from .terminal import say, show_table

_LISTED = 10
_TESTS = [
    "body",
    "metric",
    "intrinsic",
    "zero_intrinsic",
    "chance_intrinsic",
    "position",
    "difference",
    "low",
]
_TESTS += ["high", "effect_size", "p", "p_holm", "thesis_intrinsic", "thesis_zero_intrinsic"]


def _section(title: str, table: pd.DataFrame) -> None:
    say(f"\n{title}", "bold")
    show_table([str(name) for name in table], table.itertuples(index=False))


def show_survey(survey: Survey) -> None:
    texts = survey.texts()
    say(f"{survey.model.name} explained {survey.done:,} texts.")
    if len(correct := texts["correct"].dropna()):
        say(f"It is right on {correct.sum():,} of {len(correct):,} ({correct.mean():.1%}).")
    _section("The words that it relies on (margins are for 95%)", survey.top_words(_LISTED))
    if not (counts := survey.confusion()).empty:
        _section("Labels, and the classes predicted", counts.reset_index(allow_duplicates=True))
    if texts["average_precision"].count():
        suspects = survey.wrong_reasons()
        shown = suspects[["id", "label", "strongest_words", "average_precision"]][:_LISTED]
        _section(f"Right for the wrong reason: {len(suspects):,} texts", shown)


def show_findings(findings: Findings) -> None:
    tables = findings.tables
    headline, *grounds = verdict.answer(tables)
    say(verdict.QUESTION)
    say(headline, "bold")
    say(" ".join(grounds))
    _section("Search", tables["searches"])
    if "tests" in tables:
        _section("Intrinsic against zero_intrinsic", verdict.chosen(tables["tests"])[_TESTS])
    _section(
        "The highest F1 that the thesis's definition allows", f1_ceilings(shipped_rationales())
    )
    if "ranks" in tables:
        _section("Counterpart percentile", tables["ranks"])
    for question, finding in beyond(tables).items():
        say(f"\n{question}", "bold")
        say(finding)
