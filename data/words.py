"""Where words, clauses and sentences start and stop in a text."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import regex
from icu4py.breakers import WordBreaker

Span = tuple[int, int]

_LETTER = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
# Sinhala and other Indic scripts write a zero-width joiner inside words, beside a vowel killer.
_JOINER = r"(?<=\p{M})\u200d|\u200d(?=[\p{L}\p{M}])"
_LETTERS = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u00ad\u200c]|{_JOINER})*+"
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
# Unicode's class for Thai, Lao, Khmer, Burmese and the like, whose words need a dictionary.
_NEEDS_DICTIONARY = regex.compile(r"\p{Line_Break=Complex_Context}")
_TOKEN = regex.compile(r"[^\s\x1c-\x1f](?:[^ \r\n]*[^\s\x1c-\x1f])?")
_STOP = regex.compile(r"[\p{Sentence_Terminal}…]+")
_STOPS_WITHOUT_SPACE = frozenset("。！？｡।॥")
_CLOSERS = frozenset("\"'”’)]»")
_ABBREVIATIONS = frozenset({"mr", "mrs", "ms", "dr", "st", "vs", "jr", "sr", "prof"})
_PAUSES = frozenset({",", ";", ":", "--", "—", "–", "、"})
_CONJUNCTIONS = frozenset(
    {"but", "although", "though", "because", "while", "whereas", "however", "unless"}
)


def word_spans(text: str) -> list[Span]:
    """Character spans of the words. Punctuation marks and emoji are words too."""
    spans = undivided_spans(text)
    if text.isascii() or not _NEEDS_DICTIONARY.search(text):
        return spans
    return [word for span in spans for word in _dictionary_words(text, *span)]


def undivided_spans(text: str) -> list[Span]:
    """As ``word_spans``, but a run of Thai or a similar script stays in one piece."""
    return [match.span() for match in _WORD.finditer(text)]


def _dictionary_words(text: str, start: int, end: int) -> list[Span]:
    """The words that ICU finds in a run of letters."""
    run = text[start:end]
    if not (run[0].isalnum() and _NEEDS_DICTIONARY.search(run)) or "://" in run:
        return [(start, end)]
    lengths = map(len, WordBreaker(run, "und"))
    return list(pairwise(accumulate(lengths, initial=start)))


def has_words(text: str) -> bool:
    return text[:1].isalnum() or _WORD.search(text) is not None


def token_spans(text: str) -> list[Span]:
    """Character spans of a presplit text's words, which only spaces and line breaks part."""
    return [match.span() for match in _TOKEN.finditer(text)]


def line_ranges(text: str, spans: Sequence[Span]) -> list[Span]:
    """Word ranges of a presplit text's sentences, of which each line is one."""
    gaps = (text[end:start] for (_, end), (start, _) in pairwise(spans))
    starts = [index for index, gap in enumerate(gaps, start=1) if "\n" in gap or "\r" in gap]
    return list(pairwise([0, *starts, len(spans)])) if spans else []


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
        if (stopped and (gap or word in _STOPS_WITHOUT_SPACE)) or gap.count("\n") > 1:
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


@lru_cache(maxsize=100_000)  # deleting words has the same ones spelled again and again
def eraser_form(word: str) -> str:
    """A word as ERASER Movies spells it: ``Doesn’t`` becomes ``does n't``."""
    word = word.lower().translate(_APOSTROPHES)
    if word == "cannot":
        return "can not"
    return _HYPHEN.sub(" - ", _CLITIC.sub(r" \1", word))
