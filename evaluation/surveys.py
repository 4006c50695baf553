"""A whole dataset explained at once, and what the model relies on in it."""

import warnings
from collections import defaultdict
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ..data import as_examples, match_label
from ..errors import WordshapError
from ..explainers import explain
from ..models import DEFAULT_MODEL, load_model
from ..options import Options
from ..progress import Progress, silent
from .findings import Finding, counted_notes
from .scoring import prediction_table
from .summary import t_margin
from .survey_method import QUICK_NOTE, survey_options

FORMAT_VERSION = 2
NO_PREDICTION = "(no prediction)"
"""The confusion matrix's column for texts at even odds."""
_LISTED_FAILURES = 3
_LEAST_TEXTS_WHEN_PRESENT = 3
_DESCRIBED = (
    "strongest_words",
    "average_precision",
    "average_precision_chance",
    "text",
    "unread_words",
    "relative_error",
    "notes",
)


class Survey:
    """Its tables cover the texts explained so far. ``run`` goes on from where it was stopped."""

    def __init__(self, examples: Any, model: Any, cache: bool = True, **options: Any) -> None:
        """``survey`` describes the parameters. Nothing is explained until ``run`` is called."""
        if options.get("target") is not None:
            raise WordshapError("A survey explains each text's predicted class: give no target.")
        self.examples, self.model, self.cache = (
            as_examples(examples, skip_empty=True),
            load_model(model),
            cache,
        )
        self.revision = self.model.revision
        options["scale"] = options.get("scale") or self.model.scales[0]
        self._options = survey_options(Options(**options), self.examples)
        self.settings = self._options.keywords()
        # In random order, so that a survey which was stopped is a fair sample.
        self._order = np.random.default_rng(0).permutation(len(self.examples)).tolist()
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
        """Which texts could not be explained, and how many have each of explanations' caveats."""
        notes = counted_notes([(each.example.id, each.notes) for each in self.findings])
        if self._failures:
            listed = " ".join(self._failures[:_LISTED_FAILURES])
            more = " …" if len(self._failures) > _LISTED_FAILURES else ""
            notes.insert(0, f"Left out {len(self._failures):,} of the texts. {listed}{more}")
        if self._options.method == "quick" and self.done:
            notes.append(QUICK_NOTE)
        if self.model.head.classes and (ties := self.texts()["predicted"].isna().sum()):
            notes.append(
                f"The model predicts no class for {ties:,} of {self.done:,} texts. They count as"
                " wrong, and toward no class's words."
            )
        return notes

    @property
    def removal(self) -> str:
        """The rule that was used, which is "delete" in place of "mask" if the model has no mask."""
        return next((each.removal for each in self._found.values()), self._options.removal)

    @property
    def classes(self) -> tuple[str, ...]:
        """What the words are grouped by: the model's classes, or the outputs of a regression."""
        return self.model.head.classes or self.model.labels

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
                e = explain(example, self.model, **vars(self._options), **how)
            except WordshapError as error:
                self._failures.append(f"{example.id}: {error}")
                continue
            self._found[index] = Finding.of(example, e)
        if not self.done:
            raise WordshapError(self._failures[0])
        return self

    def texts(self) -> pd.DataFrame:
        """One row per text: the prediction, its strongest words, agreement and caveats."""
        if ("texts", self.done) not in self._tables:
            found = self.findings
            outputs = np.reshape([each.outputs for each in found], (-1, len(self.model.labels)))
            examples, predicted = (
                [each.example for each in found],
                [each.predicted for each in found],
            )
            table = prediction_table(self.model, examples, predicted, outputs)
            table["label"] = [
                match_label(each.label, self.classes) or each.label for each in examples
            ]
            more = pd.DataFrame([each.described() for each in found], columns=_DESCRIBED)
            self._tables["texts", self.done] = table.join(more)
        return self._tables["texts", self.done]

    def confusion(self) -> pd.DataFrame:
        """Counts of texts, with one row per label and one column per predicted class."""
        texts, classes = self.texts(), self.model.head.classes
        if not classes:
            return pd.DataFrame()
        counts = pd.crosstab(texts["label"], self._predicted())
        order = sorted(counts.index, key=lambda label: [*classes, label].index(label))
        columns = [*classes, NO_PREDICTION] if NO_PREDICTION in counts else classes
        return counts.reindex(index=order, columns=columns, fill_value=0)

    def class_sizes(self) -> pd.Series:
        """How many texts count toward each class's words."""
        return pd.Series([each.target for _, each in self._counted()], dtype=object).value_counts()

    def _counted(self) -> list[tuple[int, Finding]]:
        """The findings that count toward a class, with their rows in ``texts``."""
        is_regression = not self.model.head.classes
        return [
            (row, each)
            for row, each in enumerate(self.findings)
            if is_regression or each.predicted is not None
        ]

    def _predicted(self) -> pd.Series:
        return self.texts()["predicted"].astype(object).fillna(NO_PREDICTION)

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
            for row, finding in self._counted():
                sums: dict[str, float] = defaultdict(float)
                for word, value in zip(
                    finding.example.words, finding.values.tolist(), strict=False
                ):
                    sums[word.casefold()] += value
                rows += [(finding.target, word, row, value) for word, value in sums.items()]
            table = pd.DataFrame(rows, columns=["class", "word", "row", "value"])
            table = table.astype({"row": int, "value": float})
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
            sizes = self.class_sizes().reindex(table.index.get_level_values("class")).to_numpy()
            for name, n in (("reliance", sizes), ("when_present", counts)):
                variance = ((squares - sums**2 / n) / (n - 1)).clip(lower=0)
                table[name], table[f"{name}_margin"] = sums / n, t_margin(variance**0.5, n)
            ranked = table.reset_index().sort_values(["class", "reliance"], ascending=[True, False])
            self._tables["words", self.done] = ranked.reset_index(drop=True)
        return self._tables["words", self.done]

    def top_words(self, count: int = 10, by: str = "reliance") -> pd.DataFrame:
        """The first words of each class. ``when_present`` ranks by its interval's lower end.

        For a regression, the words that lower the number count as much as those that raise it.
        """
        if by not in ("reliance", "when_present"):
            raise WordshapError("Words are ranked by reliance or when_present.")
        words = self.words()
        strength = words[by] if self.model.head.classes else words[by].abs()
        strength = strength[strength > 0]
        if by == "when_present":
            strength = strength - words[f"{by}_margin"]
            strength = strength[words["texts"] >= _LEAST_TEXTS_WHEN_PRESENT].dropna()
        ranked = words.loc[strength.sort_values(ascending=False, kind="stable").index]
        first = ranked.groupby("class").head(count)
        return first.sort_values("class", kind="stable") if by == "reliance" else first

    def texts_with(self, word: str, label: str) -> pd.DataFrame:
        """The texts predicted as ``label`` that hold the word, from its highest value down."""
        found = self.occurrences()
        own = found[(found["word"] == word.casefold()) & (found["class"] == label)]
        values = own.set_index("row")["value"].sort_values(ascending=False, kind="stable")
        return self.texts().loc[values.index].assign(value=values)

    def texts_in(self, label: str, predicted: str) -> pd.DataFrame:
        """One cell of the confusion matrix, the most confident first."""
        texts = self.texts()
        cell = texts[(texts["label"] == label) & (self._predicted() == predicted)]
        return cell.sort_values("confidence", ascending=False, kind="stable")

    def to_frame(self) -> pd.DataFrame:
        """One row for each word of each text. The words that the model did not read have zero."""
        found = [each.word_columns() for each in self.findings]
        names = found[0] if found else ()
        words = pd.DataFrame(
            {name: list(chain.from_iterable(each[name] for each in found)) for name in names}
        )
        rows = np.repeat(np.arange(len(found)), [len(each["word"]) for each in found])
        texts = self.texts().iloc[rows].reset_index(drop=True)
        before = texts.filter(["id", "label", "predicted", "confidence", "score"])
        after = texts[["average_precision", "average_precision_chance", "relative_error", "notes"]]
        return pd.concat([before, words, after], axis=1)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, ready for JSON."""
        outputs = "probabilities" if self.model.head.has_probabilities else "scores"
        texts = [
            {
                "id": each.example.id,
                "label": each.example.label,
                "text": each.example.text,
                "pair_start": each.example.pair_start,
                "words": each.example.words[: len(each.values)],
                "values": each.values.tolist(),
                "rationale": each.example.rationale,
                "kept": each.kept,
                "scored_words": [each.scored_words.start, each.scored_words.stop],
                outputs: each.outputs.tolist(),
                "base_value": each.base_value,
                "target": each.target,
                "predicted": each.predicted,
                "unread_words": len(each.example.spans) - len(each.values),
                "relative_error": each.relative_error,
                "notes": each.notes,
            }
            for each in self.findings
        ]
        return {
            "version": FORMAT_VERSION,
            "model": self.model.name,
            "revision": self.revision,
            "settings": self.settings,
            "removal": self.removal,
            "labels": self.model.labels,
            "notes": self.notes,
            "texts_left_out": len(self.examples) - len(texts),
            "texts": texts,
        }


def survey(
    examples: Any, model: Any = DEFAULT_MODEL, progress: Progress = silent, **options: Any
) -> Survey:
    """Explain every text of a dataset, to see what the model relies on. Its notes are warnings.

    Args:
        examples: A dataset's Examples, or anything that ``load_dataset`` takes, such as a list of
            texts or a DataFrame.
        model: A loaded model, or anything that ``load_model`` takes.
        progress: Called with the share done and a description, as the work goes on.
        **options: ``explain``'s keywords, except the target, which is each text's prediction.
            With 200 texts or more and no rationales, "auto" gives way to "quick", unless you set a
            budget or another tolerance. One text's values are then rough, but the margins of
            the words' figures allow for that.
    """
    result = Survey(examples, load_model(model, progress), **options).run(progress)
    for note in result.notes:
        warnings.warn(note, stacklevel=2)
    return result
