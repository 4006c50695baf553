"""Phrases for a student to imitate its teacher on, made from the training texts alone."""

import random
from collections.abc import Iterable, Sequence

from ...data import Document, clause_ranges, eraser_form

_NEGATIONS = {
    **{verb: (f"{verb} not", f"{verb} n't") for verb in ("is", "was", "are", "were", "could")},
    **{verb: (f"{verb} not", f"{verb} n't") for verb in ("does", "did", "do", "would", "should")},
    "'s": ("'s not", "'s never", "'s hardly"),
    "i": ("i never", "i do n't think i"),
}
_FRAMES = (
    "{}",
    "it 's {} .",
    "this was really {} !",
    "a {} film .",
    "the acting is {}",
    "i {} it .",
    "full of {} .",
)
_NEGATED_FRAMES = (
    "not {}",
    "not {} at all .",
    "it was n't {} .",
    "the film is not very {} .",
    "never {} .",
    "i did n't {} it .",
    "i do n't {} this movie",
    "there is no {} here .",
    "far from {} .",
)
_JOINS = ("{} , but {} .", "{} but {}", "although {} , {} .", "{} , yet {} .", "{} , and {} .")


def phrases(documents: Sequence[Document], vocabulary: Iterable[str], seed: int) -> list[str]:
    """Sentences and clauses; clauses negated, joined and reworded; single words in frames."""
    rng = random.Random(seed)
    sentences, clauses = [], []
    for document in documents:
        words = [eraser_form(word) for word in document.words]
        sentences += [words[first:stop] for first, stop in document.sentences]
        clauses += [words[a:b] for a, b in clause_ranges(words, document.sentences)]
    short = [_trimmed(clause) for clause in clauses if 4 <= len(clause) <= 12]
    known = sorted({word for sentence in sentences for word in sentence if word.isalpha()})
    made = [" ".join(words) for words in sentences + clauses]
    made += filter(None, (toggled_negation(clause, rng) for clause in short))
    made += [
        rng.choice(_JOINS).format(" ".join(rng.choice(short)), " ".join(clause))
        for clause in short[::3]
    ]
    for word in sorted({*known, *filter(str.isalpha, vocabulary)}):
        made += [frame.format(word) for frame in rng.sample(_FRAMES, 2)]
    return list(dict.fromkeys(made))


def negated_frames(words: Sequence[str], seed: int) -> list[str]:
    """Words that carry sentiment by themselves, negated and set against each other."""
    rng = random.Random(seed)
    made = []
    for word in words:
        made += [frame.format(word) for frame in rng.sample(_NEGATED_FRAMES, 4)]
        first, second = (
            rng.choice(_FRAMES).format(w).rstrip(" .!") for w in (word, rng.choice(words))
        )
        made.append(rng.choice(_JOINS).format(first, second))
    return made


def _trimmed(clause: list[str]) -> list[str]:
    return clause if clause[-1].isalnum() else clause[:-1]


def toggled_negation(clause: list[str], rng: random.Random) -> str | None:
    """The clause with its negation taken out, or with one put in."""
    for index, word in enumerate(clause):
        if word in ("not", "n't", "never") and clause[index - 1] not in ("ca", "wo"):
            return " ".join(clause[:index] + clause[index + 1 :])
    for index, word in enumerate(clause):
        if word in _NEGATIONS:
            return " ".join([*clause[:index], rng.choice(_NEGATIONS[word]), *clause[index + 1 :]])
    return None
