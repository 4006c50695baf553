"""Short phrases that teach a small network sentiment, negation and contrast.

Whole reviews teach little of these, since a review repeats itself. The teacher labels real
sentences and single words. Negations and contrasts are then built from those by rule.
"""

import random
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np
from scipy.special import expit

from .extra_data import SpelledText
from .phrases import toggled_negation
from .teacher import TEMPERATURE, Teacher

Phrase = tuple[str, float]
"""A text in ERASER's spelling, and the probability that it is of the second class."""

_SHORT_SENTENCES, _SHORT_WORDS = 45_000, range(3, 13)
_COMMON_WORDS = 12_000
_CLAUSE_WORDS = range(2, 11)
_COMMON_SUBJECTS = 300
_FRAMES_PER_OPINION, _CONTRASTS_PER_OPINION = 3, 2
_RULE_TARGETS = (0.05, 0.95)
# The teacher is sure of most texts, even neutral ones, so these margins between logits are high.
_SURE_OF_SENTENCE, _SURE_OF_FLIP, _SURE_OF_WORD = 5.0, 4.0, 7.5
_POLAR_LOG_RATIO = 0.35  # of a word's frequencies in the two classes
_PRIOR_COUNT = 5

_FRAMES = (
    ("{word}", "not {word}"),
    ("{word} .", "not {word} at all ."),
    ("{subject} is {word} .", "{subject} is not {word} ."),
    ("{subject} was {word} .", "{subject} was n't {word} ."),
    ("{subject} is very {word} .", "{subject} is n't very {word} ."),
    ("{subject} is always {word} .", "{subject} is never {word} ."),
    ("{subject} is really {word} .", "{subject} is hardly {word} ."),
    ("{subject} is so {word} !", "{subject} is far from {word} ."),
    ("{subject} is a {word} one .", "{subject} is not a {word} one ."),
    ("i {word} {subject} .", "i did n't {word} {subject} ."),
    ("we really {word} {subject} .", "we do n't {word} {subject} ."),
    ("i can {word} {subject} .", "i ca n't {word} {subject} ."),
    ("you will be {word} .", "you wo n't be {word} ."),
    ("{subject} does {word} .", "{subject} does not {word} ."),
    ("{subject} has {word} .", "{subject} has no {word} ."),
    ("there is {word} in {subject} .", "there is no {word} in {subject} ."),
    ("there is something {word} about {subject} .", "there is nothing {word} about {subject} ."),
    ("{subject} is full of {word} .", "{subject} is without {word} ."),
    ("all of {subject} is {word} .", "none of {subject} is {word} ."),
    ("i think {subject} is {word} .", "i do n't think {subject} is {word} ."),
)
"""Each is plain, then negated. Any polar word fills any frame, grammatical or not."""
_PLAIN_SUBJECTS = ("it", "this", "this movie")
_CONTRASTS = (
    "{aside} , but {point} .",
    "{aside} , but {point} !",
    "{aside} but {point}",
    "{aside} , yet {point} .",
    "{aside} ; however , {point} .",
    "although {aside} , {point} .",
    "though {aside} , {point} .",
    "even though {aside} , {point} .",
    "while {aside} , {point} .",
    "despite {aside} , {point} .",
    "{point} , although {aside} .",
    "{point} , though {aside} .",
    "{point} despite {aside} .",
)


def sentiment_phrases(texts: Sequence[SpelledText], teacher: Teacher) -> list[Phrase]:
    """Phrases made from training ``texts`` of two classes. They do not depend on any seed."""
    rng = random.Random(0)
    labels = {
        each: text.label for text in texts if len(text.sentences) > 1 for each in text.sentences
    }
    margins = _margins(teacher, short_sentences(labels, _SHORT_SENTENCES))
    # A sentence that agrees with its whole text is likely to be an opinion, and not plot.
    opinions = {
        sentence: margin
        for sentence, margin in margins.items()
        if abs(margin) > _SURE_OF_SENTENCE and (margin > 0) == labels[sentence]
    }
    counts = [Counter[str](), Counter[str]()]
    for text in texts:
        counts[text.label].update(set(" ".join(text.sentences).split()))
    by_frequency = sorted((counts[0] + counts[1]).items(), key=lambda item: (-item[1], item[0]))
    words = _margins(teacher, [word for word, _ in by_frequency[:_COMMON_WORDS] if word.isalpha()])
    taught = words | opinions | _flipped_by_negation(margins, teacher)
    clauses = [(sentence, labels[sentence]) for sentence in opinions]
    clauses += [(text.sentences[0], text.label) for text in texts if len(text.sentences) == 1]
    return [
        *((text, float(expit(margin / TEMPERATURE))) for text, margin in taught.items()),
        *_framed_words(words, counts, _subjects(labels), _FRAMES_PER_OPINION * len(opinions), rng),
        *_contrasts(clauses, _CONTRASTS_PER_OPINION * len(opinions), rng),
    ]


def short_sentences(sentences: Iterable[str], count: int) -> list[str]:
    """A sample that is chosen by hash, so that it hardly changes when the other texts do."""
    short = {each for each in sentences if each.count(" ") + 1 in _SHORT_WORDS}
    return sorted(short, key=lambda each: (zlib.crc32(each.encode()), each))[:count]


def _margins(teacher: Teacher, texts: Sequence[str]) -> dict[str, float]:
    """The teacher's logit for the second class less that for the first."""
    logits = teacher.logits(texts)
    return {text: float(row[1] - row[0]) for text, row in zip(texts, logits, strict=True)}


def _flipped_by_negation(margins: dict[str, float], teacher: Teacher) -> dict[str, float]:
    """Both sentences of each pair in which adding or removing a negation flips the teacher."""
    sure = [text for text, margin in margins.items() if abs(margin) > _SURE_OF_FLIP]
    toggled = {text: toggled_negation(text.split(), random.Random(text)) for text in sure}
    after = _margins(teacher, [text for text in toggled.values() if text])
    flipped: dict[str, float] = {}
    for text, other in toggled.items():
        if other and after[other] * np.sign(margins[text]) < -_SURE_OF_FLIP:
            flipped |= {text: margins[text], other: after[other]}
    return flipped


def _subjects(sentences: Iterable[str]) -> list[str]:
    """Such as "the acting", from sentences that begin "the acting is"."""
    openings = (sentence.split(maxsplit=3) for sentence in sentences)
    subjects = Counter(
        f"the {words[1]}"
        for words in openings
        if words[0] == "the" and words[2:3] in (["is"], ["was"])
    )
    return [subject for subject, _ in subjects.most_common(_COMMON_SUBJECTS)]


def _framed_words(
    margins: dict[str, float],
    counts: Sequence[Counter[str]],
    subjects: Sequence[str],
    count: int,
    rng: random.Random,
) -> Iterator[Phrase]:
    """Polar words of both classes equally often, half of them negated.

    Left to the teacher, nearly every negated word is negative, and a network learns just that.
    """
    polar: tuple[list[str], list[str]] = ([], [])
    totals = [max(own.total(), 1) for own in counts]
    for word, margin in margins.items():
        rates = [
            (own[word] + _PRIOR_COUNT) / total for own, total in zip(counts, totals, strict=True)
        ]
        log_ratio = np.log(rates[1] / rates[0])
        if abs(log_ratio) > _POLAR_LOG_RATIO and margin * np.sign(log_ratio) > _SURE_OF_WORD:
            polar[margin > 0].append(word)
    if not all(polar):
        return
    weights = [list(accumulate((counts[0][w] + counts[1][w]) ** 0.5 for w in own)) for own in polar]
    for _ in range(count):
        label, negated = rng.randrange(2), rng.randrange(2)
        (word,) = rng.choices(polar[label], cum_weights=weights[label])
        subject = rng.choice(rng.choice([subjects, _PLAIN_SUBJECTS]) or _PLAIN_SUBJECTS)
        text = rng.choice(_FRAMES)[negated].format(word=word, subject=subject)
        yield text, _RULE_TARGETS[1 - label if negated else label]


def _contrasts(
    clauses: Sequence[tuple[str, int]], count: int, rng: random.Random
) -> Iterator[Phrase]:
    """Two clauses of opposite classes, joined so that one of them is the point."""
    by_label: tuple[list[str], list[str]] = ([], [])
    for clause, label in clauses:
        words = clause.strip(" .,!?").split()
        if len(words) in _CLAUSE_WORDS and "but" not in words:
            by_label[label].append(" ".join(words))
    if not all(by_label):
        return
    for _ in range(count):
        label = rng.randrange(2)
        aside, point = rng.choice(by_label[1 - label]), rng.choice(by_label[label])
        yield rng.choice(_CONTRASTS).format(aside=aside, point=point), _RULE_TARGETS[label]
