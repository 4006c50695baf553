"""A whole dataset explained at once, and what the model relies on in it."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..data import Example
from ..errors import WordshapError
from ..explainers import explain
from ..models import DEFAULT_MODEL, Model, as_model
from ..options import Options
from ..progress import Progress, silent
from .counterfactuals import top_words
from .plausibility import average_precision, chance_average_precision
from .scoring import prediction_table, word_scores
from .summary import t_margin

FORMAT_VERSION = 1
_SHOWN_WORDS = 3


class Finding(NamedTuple):
    """What a survey keeps of one explanation of the predicted class."""

    example: Example
    values: np.ndarray
    """One for each word that the model read."""
    probabilities: np.ndarray
    base_value: float


class Survey:
    """Its tables cover the texts explained so far. ``run`` goes on from where it was stopped."""

    def __init__(
        self, examples: Sequence[Example], model: Model, cache: bool = True, **options: Any
    ) -> None:
        if not examples or not all(isinstance(each, Example) for each in examples):
            raise WordshapError("A survey needs examples, as load_dataset gives them.")
        if options.get("target") is not None:
            raise WordshapError("A survey explains each text's predicted class: give no target.")
        self.examples, self.model, self.cache = examples, model, cache
        self.settings = Options(**options).keywords()
        # In random order, so that a survey which was stopped is a fair sample.
        self._order = np.random.default_rng(0).permutation(len(examples)).tolist()
        self._found: dict[int, Finding] = {}
        self._tables: dict[tuple[str, int], pd.DataFrame] = {}
        self._failures: list[str] = []

    @property
    def done(self) -> int:
        return len(self._found)

    @property
    def left(self) -> int:
        return len(self.examples) - self.done - len(self._failures)

    @property
    def notes(self) -> list[str]:
        """Which texts could not be explained, and why."""
        listed = " ".join(self._failures[:3]) + " …" * (len(self._failures) > 3)
        return [f"Left out {len(self._failures):,} of the texts. {listed}"] * bool(self._failures)

    @property
    def findings(self) -> list[Finding]:
        return [self._found[index] for index in sorted(self._found)]

    def run(self, progress: Progress = silent) -> "Survey":
        total = len(self.examples)
        for index in self._order[total - self.left :]:
            example = self.examples[index]

            def report(share: float, doing: str) -> None:
                progress(self.done / total, f"Explaining text {self.done + 1:,} of {total:,}")

            report(0, "")
            how: dict[str, Any] = {
                "cache": self.cache,
                "keep_evaluations": False,
                "progress": report,
            }
            try:
                e = explain(example, self.model, **self.settings, **how)
            except WordshapError as error:
                self._failures.append(f"{example.id}: {error}")
                continue
            values = word_scores(e, example)
            self._found[index] = Finding(example, values, e.probabilities, e.base_value)
        if not self.done:
            raise WordshapError(self._failures[0])
        return self

    def texts(self) -> pd.DataFrame:
        """A row a text: the prediction, its strongest words, and agreement with any rationale."""
        if ("texts", self.done) not in self._tables:
            found = self.findings
            probabilities = np.reshape(
                [f.probabilities for f in found], (-1, len(self.model.labels))
            )
            table = prediction_table(self.model.labels, [f.example for f in found], probabilities)
            spellings = {label.casefold(): label for label in self.model.labels}
            table["label"] = table["label"].map(lambda a: spellings.get(a.casefold(), a), "ignore")
            columns = ["strongest_words", "average_precision", "average_precision_chance", "text"]
            more = pd.DataFrame(map(_described, found), columns=columns)
            self._tables["texts", self.done] = table.join(more)
        return self._tables["texts", self.done]

    def confusion(self) -> pd.DataFrame:
        """Counts of texts: a row a label, a column a predicted class."""
        texts = self.texts()
        counts = pd.crosstab(texts["label"], texts["predicted"])
        order = sorted(counts.index, key=lambda label: [*self.model.labels, label].index(label))
        return counts.reindex(index=order, columns=self.model.labels, fill_value=0)

    def wrong_reasons(self) -> pd.DataFrame:
        """Correct predictions that rank the rationale's words no higher than chance would."""
        texts = self.texts()
        lead = texts["average_precision"] - texts["average_precision_chance"]
        right = texts["correct"].fillna(False).astype(bool)
        return texts.loc[lead[right & (lead <= 0)].sort_values(kind="stable").index]

    def occurrences(self) -> pd.DataFrame:
        """Each word's summed value in each text that holds it. ``row`` is its row in ``texts``."""
        if ("occurrences", self.done) not in self._tables:
            rows = []
            for row, (example, values, probabilities, _) in enumerate(self.findings):
                sums: dict[str, float] = defaultdict(float)
                for word, value in zip(example.words, values.tolist(), strict=False):
                    sums[word.casefold()] += value
                predicted = self.model.labels[probabilities.argmax()]
                rows += [(predicted, word, row, value) for word, value in sums.items()]
            table = pd.DataFrame(rows, columns=["class", "word", "row", "value"])
            self._tables["occurrences", self.done] = table
        return self._tables["occurrences", self.done]

    def words(self) -> pd.DataFrame:
        """For each class, its words from the one that the model relies on most.

        ``reliance`` is a word's mean value over all texts predicted as the class, counting zero
        where it is absent. ``when_present`` is its mean over the ``texts`` of those that hold it.
        """
        if ("words", self.done) not in self._tables:
            found = self.occurrences()
            groups = found.assign(square=found["value"] ** 2).groupby(["class", "word"])
            sums, squares, counts = groups["value"].sum(), groups["square"].sum(), groups.size()
            table = counts.rename("texts").to_frame()
            sizes = self.texts()["predicted"].value_counts().reindex(table.index, level="class")
            for name, n in (("reliance", sizes), ("when_present", counts)):
                variance = ((squares - sums**2 / n) / (n - 1)).clip(lower=0)
                table[name], table[f"{name}_margin"] = sums / n, t_margin(variance**0.5, n)
            ranked = table.reset_index().sort_values(["class", "reliance"], ascending=[True, False])
            self._tables["words", self.done] = ranked.reset_index(drop=True)
        return self._tables["words", self.done]

    def top_words(self, count: int = 10, by: str = "reliance") -> pd.DataFrame:
        """The first words of each class. ``when_present`` ranks by its interval's lower end."""
        if by not in ("reliance", "when_present"):
            raise WordshapError("Words are ranked by reliance or when_present.")
        words = self.words()
        if by == "when_present":
            surely = (words[by] - words[f"{by}_margin"])[words["texts"] > 2]
            words = words.loc[surely.sort_values(ascending=False, kind="stable").index]
        return words[words[by] > 0].groupby("class").head(count)

    def texts_with(self, word: str, label: str) -> pd.DataFrame:
        """The texts predicted as ``label`` that hold the word, from its highest value down."""
        found = self.occurrences()
        own = found[(found["word"] == word.casefold()) & (found["class"] == label)]
        values = own.set_index("row")["value"].sort_values(ascending=False, kind="stable")
        return self.texts().loc[values.index].assign(value=values)

    def texts_in(self, label: str, predicted: str) -> pd.DataFrame:
        """One cell of the confusion matrix, the most confident first."""
        texts = self.texts()
        cell = texts[(texts["label"] == label) & (texts["predicted"] == predicted)]
        return cell.sort_values("confidence", ascending=False, kind="stable")

    def to_frame(self) -> pd.DataFrame:
        """A row for each word of each text."""
        rows = [
            (example.id, example.label, self.model.labels[chances.argmax()], chances.max(), *word)
            for example, values, chances, _ in self.findings
            for word in zip(example.words, *zip(*example.spans, strict=True), values, strict=False)
        ]
        columns = ["id", "label", "predicted", "confidence", "word", "start", "end", "value"]
        return pd.DataFrame(rows, columns=columns)

    def to_dict(self) -> dict[str, Any]:
        texts = [
            {
                "id": example.id,
                "label": example.label,
                "text": example.text,
                "words": example.words[: len(values)],
                "values": values.tolist(),
                "probabilities": probabilities.tolist(),
                "base_value": base_value,
            }
            for example, values, probabilities, base_value in self.findings
        ]
        model = self.model
        made = {"model": model.name, "revision": model.revision, "settings": self.settings}
        found = {"texts_left_out": len(self.examples) - len(texts), "texts": texts}
        return {"version": FORMAT_VERSION, **made, "labels": model.labels, **found}


def _described(finding: Finding) -> tuple[str, float, float, str]:
    example, values = finding.example, finding.values
    strongest = sorted(top_words(values, _SHOWN_WORDS), key=lambda place: -values[place])
    rationale = np.array(example.rationale or (), dtype=bool)[: len(values)]
    scores = (np.nan, np.nan)
    if rationale.any() and not rationale.all() and np.ptp(values):  # else there is no ranking
        scores = (average_precision(values, rationale), chance_average_precision(rationale))
    return " · ".join(example.words[place] for place in strongest), *scores, example.text


def survey(
    examples: Sequence[Example],
    model: Any = DEFAULT_MODEL,
    progress: Progress = silent,
    **options: Any,
) -> Survey:
    """Explain every example. ``options`` are ``explain``'s keywords, but for the target."""
    result = Survey(examples, as_model(model, progress), **options).run(progress)
    for note in result.notes:
        warnings.warn(note, stacklevel=2)
    return result
