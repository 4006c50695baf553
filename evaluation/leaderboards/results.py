"""A leaderboard's results: every text's figures, their means, and paired differences."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...errors import WordshapError
from ...paths import typed_path
from ...storage import write_text
from ..findings import counted_notes
from ..summary import mean_interval
from .entrants import BASELINES
from .measures import CURVE_SHARES, MEASURES
from .verdict import verdict

FORMAT_VERSION = 1
COSTS = ("default", "equal")
TINY_LEAD = 0.01
"""A lead below this is a tie, however sure it is. For raw scores it is a share of their range."""
Entry = dict[str, Any]
"""One method's figures on one text. Its ``run`` is "default", "equal" or "checks"."""
_FAILED = {
    "default": "could not run on",
    "equal": "could not run at equal cost on",
    "checks": "could not be checked on",
}
_STANDING = ("mean", "low", "high", "texts", "leader", "lead", "lead_low", "lead_high", "outcome")


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """How each method fared. ``cost`` is "default" for their own budgets, or "equal" for one."""

    model: str
    has_probabilities: bool = field(repr=False)
    methods: list[str]
    """The entrants, without the baselines."""
    settings: dict[str, Any] = field(repr=False)
    caveats: list[str] = field(repr=False)
    texts: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """Each text's ``id``, ``notes`` and ``entries``. The text itself is not kept."""

    @property
    def costs(self) -> tuple[str, ...]:
        """The comparisons that were made."""
        return COSTS if self.settings["equal_budget"] else COSTS[:1]

    def entries(self, cost: str = "default") -> pd.DataFrame:
        """One row per text and method, with the points of both curves as lists."""
        if cost not in self.costs:
            raise WordshapError(f"This leaderboard's cost can be {' or '.join(self.costs)}.")
        rows: dict[tuple[int, str], dict[str, Any]] = {}
        for number, text in enumerate(self.texts):
            for entry in text["entries"]:
                if cost == "default":
                    is_wanted = entry["run"] != "equal"
                else:
                    is_wanted = entry["run"] == "equal" or entry["method"] in BASELINES
                if is_wanted and "failure" not in entry:
                    row = rows.setdefault((number, entry["method"]), {"text": number})
                    row.update(entry, id=text["id"])
        columns = ["text", "id", "method", *MEASURES, "deletion", "insertion"]
        table = pd.DataFrame(list(rows.values()), columns=columns)
        return table.astype(dict.fromkeys(MEASURES, float))

    def table(self, cost: str = "default") -> pd.DataFrame:
        """One row per method and baseline: each measure's mean, and then their 95% intervals."""
        standings, entries = self.standings(cost), self.entries(cost)
        names = list(dict.fromkeys(self.methods + self._names(entries)))
        columns = {}
        for ending, figure in (("", "mean"), ("_low", "low"), ("_high", "high")):
            for measure, rows in standings.groupby("measure", sort=False):
                columns[f"{measure}{ending}"] = rows.set_index("method")[figure]
        table = pd.DataFrame(columns, index=pd.Index(names, name="method"))
        table.insert(0, "texts", entries["method"].value_counts().reindex(names, fill_value=0))
        return table

    def standings(self, cost: str = "default") -> pd.DataFrame:
        """One row per measure and method, paired with the method that leads on that measure.

        ``lead`` is how much better the leader is on the texts that both have, with its 95%
        interval. ``outcome`` is "leads", "tie" or "behind", or "ahead" for a row that cannot lead:
        a baseline, or a method that failed on most texts.
        """
        entries, rows = self.entries(cost), []
        for measure in MEASURES:
            values = self._by_text(entries, measure)
            counts = values.count()[values.columns.intersection(self.methods, sort=False)]
            if counts.empty:
                continue
            sign = 1 if MEASURES[measure].more_is_better else -1
            contenders = sign * values[counts.index[2 * counts > counts.max()]]
            # Less each text's mean, so that a method gains nothing by missing the hard texts.
            leader = contenders.sub(contenders.mean(axis=1), axis=0).mean().idxmax()
            bounds, tiny = self._bounds(measure), self._tiny_lead(entries, measure)
            for method, own in values.items():
                lead = mean_interval(sign * (values[leader] - own))
                outcome = "leads" if method == leader else _outcome(*lead, tiny)
                figures = (*mean_interval(own, bounds), own.count(), leader, *lead, outcome)
                rows.append((measure, method, *figures))
        return pd.DataFrame(rows, columns=["measure", "method", *_STANDING])

    def to_frame(self) -> pd.DataFrame:
        """The standings at both costs, as one table."""
        tables = {cost: self.standings(cost) for cost in self.costs}
        return pd.concat(tables, names=["cost"]).reset_index("cost").reset_index(drop=True)

    def compare(self, first: str, second: str, cost: str = "default") -> pd.DataFrame:
        """One row per measure: the first method less the second, with a paired 95% interval."""
        for name in {first, second} - {*self.methods, *BASELINES}:
            raise WordshapError(f"{name} is not among {', '.join(self.methods)}.")
        entries, rows = self.entries(cost), {}
        for measure in MEASURES:
            values = self._by_text(entries, measure)
            if first in values and second in values:
                differences = values[first] - values[second]
                rows[measure] = (*mean_interval(differences), differences.count())
        return pd.DataFrame.from_dict(rows, "index", columns=["difference", "low", "high", "texts"])

    def curves(self, cost: str = "default") -> pd.DataFrame:
        """The predicted class's mean output as top words are deleted, and as they are inserted."""
        entries, rows = self.entries(cost).dropna(subset="deletion"), []
        for curve in ("deletion", "insertion"):
            for method in self._names(entries):
                own = entries[entries["method"] == method]
                points = pd.DataFrame(own[curve].tolist(), columns=CURVE_SHARES)
                bounds = self._bounds(f"{curve}_auc")
                rows += [(curve, method, at, *mean_interval(points[at], bounds)) for at in points]
        return pd.DataFrame(rows, columns=["curve", "method", "share", "mean", "low", "high"])

    def verdict(self) -> list[str]:
        """Which method to use for what, in plain sentences."""
        return verdict({cost: self.standings(cost) for cost in self.costs}, self.methods)

    @property
    def notes(self) -> list[str]:
        """What a reader should know, with the number of texts that each note is about."""
        counted = counted_notes([(text["id"], text["notes"]) for text in self.texts])
        return [*self.caveats, *counted, *self.failures()]

    def failures(self) -> list[str]:
        """The texts that the model could not read, and the methods that could not run."""
        cases: dict[str, list[tuple[str, str]]] = {}
        for text in self.texts:
            if "failure" in text:
                cases.setdefault("The model failed on", []).append((text["id"], text["failure"]))
            failed: dict[str, Entry] = {}
            for entry in text["entries"]:
                if "failure" in entry:
                    failed.setdefault(entry["method"], entry)
            for method, entry in failed.items():
                subject = f"{method} {_FAILED[entry['run']]}"
                cases.setdefault(subject, []).append((text["id"], entry["failure"]))
        return [
            f"{subject} {len(own):,} of {len(self.texts):,} texts, such as {own[0][0]}: {own[0][1]}"
            for subject, own in cases.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, ready for JSON. ``from_dict`` reads them back."""
        content = {"version": FORMAT_VERSION, "kind": "leaderboard", **vars(self)}
        return content | {"curve_shares": list(CURVE_SHARES)}

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Leaderboard":
        if content["kind"] != "leaderboard":
            raise ValueError("it is of another kind")
        if content["version"] != FORMAT_VERSION:
            raise WordshapError("This leaderboard needs a newer wordshap.")
        return cls(**{name: content[name] for name in cls.__dataclass_fields__})

    def save(self, path: str | Path) -> None:
        """Write the JSON that ``load`` reads."""
        write_text(typed_path(path), json.dumps(self.to_dict(), separators=(",", ":")) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> "Leaderboard":
        """What ``save`` wrote, or the checkpoint of a run, whether it has finished or not."""
        path = typed_path(path)
        try:
            return cls.from_dict(json.loads(path.read_bytes()))
        except OSError as error:
            raise WordshapError(f"Could not read {path.name}: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError) as error:
            raise WordshapError(f"{path.name} is not a leaderboard's file.") from error

    def _names(self, entries: pd.DataFrame) -> list[str]:
        """The methods and baselines that have an entry, in the order of the tables."""
        return [name for name in (*self.methods, *BASELINES) if name in set(entries["method"])]

    def _by_text(self, entries: pd.DataFrame, measure: str) -> pd.DataFrame:
        """Texts x methods, for the methods that have this measure."""
        values = entries.pivot(index="text", columns="method", values=measure)
        return values.reindex(columns=[*self.methods, *BASELINES]).dropna(axis=1, how="all")

    def _bounds(self, measure: str) -> tuple[float, float]:
        kind = MEASURES[measure].kind
        if kind == "cost":
            return 0, np.inf
        if kind in ("fall", "output") and not self.has_probabilities:
            return -np.inf, np.inf
        return (0, 1) if kind in ("share", "output") else (-1, 1)

    def _tiny_lead(self, entries: pd.DataFrame, measure: str) -> float:
        if self.has_probabilities or MEASURES[measure].kind not in ("fall", "output"):
            return TINY_LEAD
        return TINY_LEAD * float(entries["deletion"].dropna().map(np.ptp).mean())


def _outcome(lead: float, low: float, high: float, tiny: float) -> str:
    if low > 0 and lead >= tiny:
        return "behind"
    return "ahead" if high < 0 and -lead >= tiny else "tie"
