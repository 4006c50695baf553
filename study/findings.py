"""A study's findings: its tables, gathered once for the page and the command line."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from ..models import ARMS
from . import analysis, verdict
from .baselines import f1_ceilings, shipped_rationales
from .beyond import beyond
from .folder import SHIPPED, Study
from .statistics import holm

SHIPPED_FINDINGS = SHIPPED / "findings.json"
"""A copy of the shipped study's tables, so that its page opens at once."""
_OF_PAIRS = (
    analysis.tests,
    analysis.glove_effects,
    analysis.ranks,
    analysis.noise,
    analysis.drift,
    analysis.generators,
    analysis.regressions,
)


@dataclass(frozen=True, eq=False)
class Findings:
    tables: dict[str, pd.DataFrame]
    """By the names of the functions in ``analysis``. A table with nothing to say is left out."""

    def records(self) -> dict[str, list[dict[str, Any]]]:
        return {
            name: json.loads(table.to_json(orient="records", double_precision=15))
            for name, table in self.tables.items()
        }

    def to_dict(self) -> dict[str, Any]:
        report: dict[str, Any] = {
            "answer": verdict.answer(self.tables),
            "beyond": beyond(self.tables),
            "f1_ceilings": f1_ceilings(shipped_rationales()).to_dict("records"),
        }
        records = self.records()
        for search in records.pop("searches"):
            own = {
                name: [row for row in rows if row["body"] == search["body"]]
                for name, rows in records.items()
            }
            # The first test is of accuracy, on all reviews.
            accuracy = {arm: own["tests"][0][arm] if search["pairs"] else None for arm in ARMS}
            report[search["body"]] = {**search, "accuracy": accuracy, **own}
        return report


def analyse(study: Study) -> Findings:
    rows: dict[str, list[dict[str, Any]]] = {}
    for body in study.protocol.searches:
        of_pairs = _OF_PAIRS if study.pair_numbers(body) else ()
        for table in (analysis.searches, analysis.hyperparameters, *of_pairs):
            for row in table(study, body):
                rows.setdefault(table.__name__, []).append({"body": body, **row})
    tables = {name: pd.DataFrame(found) for name, found in rows.items()}
    if (tests := tables.get("tests")) is not None:
        # One family holds every score of every architecture, for one way of explaining.
        # The CNNs have more ways than the others, so those are compared within an architecture.
        for name, more in (("p_holm_in_architecture", ["body"]), ("p_holm", [])):
            adjusted = tests.groupby(["variant", "subset", *more])["p"].transform(holm)
            tests.insert(tests.columns.get_loc("p") + 1, name, adjusted)
    return Findings(tables)


def findings(study: Study) -> Findings:
    return _findings(study.folder, study.folder == SHIPPED or study.stamp())


@lru_cache(maxsize=4)
def _findings(folder: Path, stamp: object) -> Findings:
    if folder != SHIPPED:
        return analyse(Study(folder))
    stored = json.loads(SHIPPED_FINDINGS.read_bytes())
    return Findings({name: pd.DataFrame(rows) for name, rows in stored.items()})
