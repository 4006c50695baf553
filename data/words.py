"""Where words, clauses and sentences start and stop in a text."""

from collections.abc import Sequence
from itertools import pairwise

import regex

Span = tuple[int, int]

_LETTER = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
_LETTERS = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u00ad\u200c])*+"
_WORD = regex.compile(
    rf"""
      (?i:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]        # URL, less closing punctuation
    | [@\#]\w++                                                 # handle, hashtag
    | (?:[:;=]['-]?(?:\)++|\(++|[DPp/|])|<3++)(?![\w/])         # emoticon
    | (?<=\w\ )['’](?:s|re|ve|ll|d|m)\b(?!['’])                 # clitic of pre-split text
    | {_LETTERS}(?:(?:['’`´_-]|(?<=\d)[.,:/](?=\d)){_LETTERS})*+
    | \p{{Hiragana}}++ | [\p{{Katakana}}ー]++
    | [.!?…]++ | -++ | \*++
    | (?![\s\p{{Cc}}\p{{Cf}}\p{{M}}])\X                 # one visible character or emoji
    """,
    regex.VERBOSE | regex.V1,
)
_STOP = regex.compile(r"[.!?…]+|[。！？؟]")
_CLOSERS = frozenset("\"'”’)]»")
_ABBREVIATIONS = frozenset({"mr", "mrs", "ms", "dr", "st", "vs", "jr", "sr", "prof"})
_PAUSES = frozenset({",", ";", ":", "--", "—", "–", "、"})
_CONJUNCTIONS = frozenset(
    {"but", "although", "though", "because", "while", "whereas", "however", "unless"}
)


def word_spans(text: str) -> list[Span]:
    """Character spans of the words. Punctuation marks and emoji are words too."""
    return [match.span() for match in _WORD.finditer(text)]


def sentence_ranges(text: str, spans: Sequence[Span]) -> list[Span]:
    """Word ranges of the sentences, which end at a stop and a space, or at a blank line."""
    starts = [0]
    stopped, previous = False, ""
    for index, ((start, end), (following, _)) in enumerate(pairwise(spans), start=1):
        word, gap = text[start:end], text[end:following]
        if _STOP.fullmatch(word):
            initial = len(previous) == 1 and previous.isalpha() and previous != "I"
            stopped = word != "." or not (initial or previous.lower() in _ABBREVIATIONS)
        elif word not in _CLOSERS:
            stopped = False
        if (stopped and (gap or word in "。！？")) or gap.count("\n") > 1:
            starts.append(index)
            stopped = False
        previous = word
    return list(pairwise([*starts, len(spans)])) if spans else []


def clause_ranges(words: Sequence[str], sentences: Sequence[Span]) -> list[Span]:
    """Word ranges of the clauses: sentences cut after a pause or before a conjunction."""
    starts = []
    for first, stop in sentences:
        starts.append(first)
        for index in range(first + 1, stop):
            cut = words[index - 1] in _PAUSES or words[index].lower() in _CONJUNCTIONS
            if cut and index - starts[-1] > 1:
                starts.append(index)
    return list(pairwise([*starts, len(words)]))


_APOSTROPHES = str.maketrans({"’": "'", "‘": "'", "`": "'", "´": "'", "“": '"', "”": '"'})
_CLITIC = regex.compile(r"(?<=\w)(n't|'(?:s|re|ve|ll|d|m))$")
_HYPHEN = regex.compile(r"(?<=\w)-(?=\w)")


def eraser_form(word: str) -> str:
    """A word as ERASER Movies spells it: ``Doesn’t`` becomes ``does n't``."""
    word = word.lower().translate(_APOSTROPHES)
    if word == "cannot":
        return "can not"
    return _HYPHEN.sub(" - ", _CLITIC.sub(r" \1", word))
