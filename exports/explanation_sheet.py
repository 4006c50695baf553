"""The figure of one explanation, or of several of one text on the same scale."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..charts import style, wording
from ..charts.levels import leading_level, level_notes, on_common_units, sentence_level
from ..charts.panels import PASSAGE_WORDS, Panel, panel
from ..charts.text import MARK_MEANINGS, rationale_mark
from ..data.document import MAX_WORDS
from ..evaluation.what_if import unit_of_words
from ..explainers.assembly import DELETED_NOTE
from ..options import VIEWS
from .design import Design
from .excerpt import PART_NAMES, Excerpt
from .records import tau_of
from .results import Explanations, names_of
from .sheet import (
    Block,
    Forces,
    Paragraph,
    Rows,
    Sheet,
    Token,
    WordBars,
    plain_tokens,
    shortened,
    signed,
    tint,
)

_MOST_WORDS = {"bars": 400, "text": 3_000, "sentences": 3_000}
_RANKED = 15
_SMALL_UNITS = ("word", "phrase")
_QUOTED_CHARACTERS, _FIXED_CHARACTERS, _LABEL_CHARACTERS = 200, 600, 160
_KEY_STRENGTH = 0.6


def default_view(explanations: Explanations, design: Design) -> str:
    """Bars for a short text, and for a long one its sentences, each beside its own bar."""
    e = _level(explanations, design)[0]
    is_long = len(Excerpt(e, design.sentences, MAX_WORDS).words) > PASSAGE_WORDS
    return "sentences" if is_long or e.unit not in _SMALL_UNITS else "bars"


def _level(explanations: Explanations, design: Design) -> Explanations:
    return on_common_units(explanations) if design.rough else leading_level(explanations)


def explanation_sheet(explanations: Explanations, design: Design) -> Sheet:
    view = design.view_among(VIEWS) or default_view(explanations, design)
    figure = _Figure(explanations, view, design)
    first = explanations[0]
    title = wording.verdict(first) if len(explanations) == 1 else " and ".join(figure.names)
    blocks = [*figure.context(), *figure.blocks()]
    title = title if design.title is None else design.title
    return Sheet(title, figure.subtitles(title), blocks, figure.key(), figure.caveats())


class _Figure:
    def __init__(self, explanations: Explanations, view: str, design: Design) -> None:
        self.given, self.view = explanations, view
        self.shown = _level(explanations, design)
        self.is_comparison = len(explanations) > 1
        if self.is_comparison and view == "sentences" and self.shown[0].unit in _SMALL_UNITS:
            self.shown = sentence_level(explanations)  # one word cannot take two tints
        self.first, self.names = self.shown[0], names_of(explanations)
        self.headings = self.names if self.is_comparison else [""]
        # Forces add up to the output only if every word is among them.
        sentences = None if view == "force" else design.sentences
        self.excerpt = Excerpt(self.first, sentences, _MOST_WORDS.get(view, MAX_WORDS))
        self.has_small_units = self.first.unit in _SMALL_UNITS
        self.axis = f"value ({self.first.scale})"
        self.tint_limit: float | None = None
        if view == "text" or (view == "sentences" and self.has_small_units):
            sizes = (np.abs(e.values[self.excerpt.units]).max() for e in self.shown)
            self.tint_limit = float(max(sizes)) or None

    def _panels(self, explanations: Explanations) -> list[Panel]:
        pairs = zip(explanations, self.headings, strict=True)
        return [Panel(name, e.values, e.errors) for e, name in pairs]

    def _tokens(self) -> list[Token]:
        """The words that all the explanations share. A single one lends them its mask and tints."""
        if self.is_comparison:
            unread = np.logical_or.reduce([e.unread for e in self.shown])
            tokens = self.excerpt.tokens(None)
            return [replace(token, unread=bool(unread[token.unit])) for token in tokens]
        return self.excerpt.tokens(self.first, self.tint_limit)

    def context(self) -> Iterator[Block]:
        """The text that the blocks do not show: a fixed part, or all of it beside a ranking."""
        e = self.first
        for part, text in enumerate(e.texts):
            name = PART_NAMES[part] if e.pair_start is not None else "Text"
            if part == e.fixed:
                label, text = f"{name} (held fixed):", shortened(text, _FIXED_CHARACTERS)
            elif self.view in ("ranked", "force"):
                label, text = f"{name}:", shortened(text, _QUOTED_CHARACTERS)
            else:
                continue
            yield Paragraph("", [Token(label, bold=True), *plain_tokens(text)])

    def blocks(self) -> list[Block]:
        excerpt, panels = self.excerpt, self._panels(self.shown)
        if self.view == "text":
            return [
                Paragraph(name, excerpt.with_part_names(excerpt.tokens(e, self.tint_limit)))
                for e, name in zip(self.shown, self.headings, strict=True)
            ]
        if self.view == "bars":
            masks = [e.kept_words if self.is_comparison else None for e in self.shown]
            return [WordBars(excerpt.with_part_names(self._tokens()), panels, masks)]
        if self.view == "force":
            labels = [self._label(unit) for unit in range(len(self.first.words))]
            return [
                Forces(each.name, labels, each, e.base_value)
                for e, each in zip(self.shown, panels, strict=True)
            ]
        return [self._ranked() if self.view == "ranked" else self._sentences()]

    def _label(self, unit: int) -> str:
        e = self.first
        label = shortened(e.words[unit], _LABEL_CHARACTERS)
        if e.pair_start is None or e.fixed is not None:
            return label
        return f"{label} ({('1st', '2nd')[e.parts[unit]]})"

    def _strongest(self) -> np.ndarray:
        """The places of the units that some model read, from the largest value down."""
        places = np.arange(len(self.first.words))[self.excerpt.units]
        places = places[~np.logical_and.reduce([e.unread for e in self.shown])[places]]
        sizes = np.max([np.abs(e.values[places]) for e in self.shown], axis=0)
        return places[np.argsort(-sizes, kind="stable")]

    def _ranked(self) -> Rows:
        places = self._strongest()[:_RANKED]
        rows = [plain_tokens(self._label(unit)) for unit in places]
        return Rows("", rows, [each[places] for each in self._panels(self.shown)], self.axis)

    def _sentences(self) -> Rows:
        """One row for each sentence, or for each clause if those are the units."""
        levels = sentence_level(self.given) if self.has_small_units else self.shown
        row_of_word = unit_of_words(levels[0], self.excerpt.document)
        rows = {
            row: self.excerpt.with_part_names(list(tokens))
            for row, tokens in groupby(self._tokens(), lambda token: row_of_word[token.word])
        }
        panels = [each[np.array(list(rows))] for each in self._panels(levels)]
        return Rows("", list(rows.values()), panels, self.axis)

    def subtitles(self, title: str) -> list[str]:
        e = self.first
        facts = list(dict.fromkeys(each.model for each in self.shown))
        if self.is_comparison and title == " and ".join(facts):
            facts = []
        facts.append(f"{e.unit} values for {e.target}, on the {e.scale} scale")
        if e.example is not None:
            label = e.example.label
            facts.append(e.example.id if label is None else f"{e.example.id}, labelled {label}")
        verdicts = self._for_each([wording.verdict(each) for each in self.shown], always=True)
        return [" · ".join(facts), *(verdict for verdict in verdicts if verdict != title)]

    def _for_each(self, sentences: list[str], always: bool = False) -> list[str]:
        """One sentence per explanation, each under its name unless they all say the same."""
        if not self.is_comparison or (len(set(sentences)) == 1 and not always):
            return [sentence for sentence in sentences[:1] if sentence]
        pairs = zip(self.names, sentences, strict=True)
        return [f"{name}: {sentence}" for name, sentence in pairs if sentence]

    def key(self) -> list[Token]:
        e, excerpt = self.first, self.excerpt
        up, down = style.sides(e.target, is_number=not e.classes)
        key = [Token(up, tint=tint(1, _KEY_STRENGTH)), Token(down, tint=tint(-1, _KEY_STRENGTH))]
        if self.tint_limit:
            steps = self.tint_limit * np.array([-1, -0.25, 0.25, 1])
            pairs = zip(steps, style.strengths(steps), strict=True)
            key += [
                Token(f" {signed(value)} ", "", tint(value, strength)) for value, strength in pairs
            ]
            key[-1] = replace(key[-1], space=" ")
        if self.view in ("ranked", "force"):
            return key
        key += [Token(MARK_MEANINGS[name], marked=True) for name in rationale_mark(e.document)]
        shows_masks = self.view != "sentences" or not self.is_comparison
        if shows_masks and any(each.kept_words for each in self.shown):
            key.append(Token(MARK_MEANINGS["Generator"], kept=True))
        if any(any(each.unread[excerpt.units]) for each in self.shown):
            key.append(Token("not read", unread=True))
        return key

    def caveats(self) -> list[str]:
        caveats = list(self.excerpt.notes)
        if self.view == "ranked" and (count := len(self._strongest())) > _RANKED:
            caveats.append(f"These are the strongest {_RANKED} of {count:,} {self.first.unit}s.")
        if self.view == "sentences" and self.has_small_units:
            caveats.append("The value beside a sentence is that of the whole sentence.")
        if self.is_comparison and self.first.unit == "phrase":
            caveats.append(f"The phrases are those of {self.names[0]}.")
        if any(panel(e).unsure.any() for e in self.shown):
            caveats.append("A faded colour means that the sign is not known.")
        caveats += self._for_each([wording.trust(e) for e in self.shown])
        removals = ["" if DELETED_NOTE in e.notes else wording.absent(e) for e in self.shown]
        caveats += self._for_each(removals)
        if self.view == "bars":
            caveats += self._for_each([wording.pairs(e) for e in self.shown])
        notes = map(level_notes, self.given, self.shown)
        caveats += self._for_each([" ".join(each) for each in notes])
        if (tau := tau_of(self.shown)) is not None:
            caveats.append(f"Kendall's tau between their {self.first.unit} values is {tau:.2f}.")
        return caveats
