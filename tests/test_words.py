from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordshap import WordshapError, load_dataset
from wordshap.data import as_document, clause_ranges, eraser_form


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Not bad, eh?!", "Not|bad|,|eh|?!"),
        ("I can't, she doesn’t", "I|can't|,|she|doesn’t"),
        ("it 's fine , does n't drag", "it|'s|fine|,|does|n't|drag"),
        ("a well-made 'gem' at 3.5/10", "a|well-made|'|gem|'|at|3.5/10"),
        ("@jo_1 meh :( #skip https://a.org/b?c=1.", "@jo_1|meh|:(|#skip|https://a.org/b?c=1|."),
        ("ok😍😍 👍🏿 👩‍👩‍👦 🇳🇴", "ok|😍|😍|👍🏿|👩‍👩‍👦|🇳🇴"),
        ("Zoe\u0308 est naïve", "Zoe\u0308|est|naïve"),
        (" Flat.\u200b\r\n\tYes ", "Flat|.|Yes"),
        ("映画はいい。", "映|画|はいい|。"),
        ("อาหารอร่อยแต่แพง", "อาหาร|อร่อย|แต่|แพง"),
        ("😍ok อาหารอร่อย! #แต่แพง", "😍|ok|อาหาร|อร่อย|!|#แต่แพง"),
        ("ພາສາລາວງ່າຍ", "ພາສາ|ລາວ|ງ່າຍ"),
        ("ශ්\u200dරී ලංකා", "ශ්\u200dරී|ලංකා"),
    ],
)
def test_words(text, words):
    assert as_document(text).words == tuple(words.split("|"))


def test_sentences_end_at_stops_and_blank_lines_but_not_at_titles_or_wrapped_lines():
    document = as_document('Dr. J. No said "go." He left!\nIt was\nlate\n\nSo was I. The end')
    assert [document.passage(*sentence) for sentence in document.sentences] == [
        'Dr. J. No said "go."',
        "He left!",
        "It was\nlate",
        "So was I.",
        "The end",
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["खाना अच्छा था।", " सेवा धीमी थी।"],
        ["खाना अच्छा था।", "सेवा धीमी थी।"],
        ["کھانا اچھا تھا۔", " سروس سست تھی۔"],
        ["ምግቡ ጥሩ ነበር።", " ውድ ነው።"],
        ["服务很好。", "很贵。"],
    ],
)
def test_sentences_end_at_other_scripts_stops(sentences):
    document = as_document("".join(sentences))
    assert [document.passage(*each) for each in document.sentences] == [
        sentence.strip() for sentence in sentences
    ]


@pytest.mark.parametrize(
    ("text", "left"), [("服务很好", "服很好"), ("อาหารอร่อยแต่แพง", "อาหารแต่แพง"), ("a,b c", "a b c")]
)
def test_deleting_a_word_adds_a_space_only_in_scripts_that_have_them(text, left):
    assert as_document(text).keeping(np.array([True, False, True, True])).text == left


def test_a_list_of_flags_may_count_a_thai_phrase_as_one_word():
    (example,) = load_dataset([{"text": "อาหารอร่อย, แพง", "rationale": "1 0 0"}])
    assert example.rationale == (True, True, False, False)


def test_clauses():
    document = as_document("Well, it is slow, and long but never dull. See it")
    clauses = clause_ranges(document.words, document.sentences)
    assert [document.passage(*clause) for clause in clauses] == [
        "Well,",
        "it is slow,",
        "and long",
        "but never dull.",
        "See it",
    ]


def test_eraser_form():
    typed = ["Doesn’t", "can't", "IT'S", "too-cheesy", "cannot", "n't", "I`d"]
    spelled = ["does n't", "ca n't", "it 's", "too - cheesy", "can not", "n't", "i 'd"]
    assert list(map(eraser_form, typed)) == spelled


@given(st.text() | st.text("a1 .'-\n:)#😍\u200d\u0301") | st.text("อาร่ยแ𝐚a1.-_\u200d "))
def test_any_text_gives_ordered_spans_that_lose_no_letter_or_a_plain_error(text):
    try:
        document = as_document(text)
    except WordshapError:
        assert not any(character.isalnum() for character in text)
        return
    edges = [edge for span in document.spans for edge in span]
    assert edges == sorted(edges)
    assert all(word.strip() for word in document.words)
    assert list(filter(str.isalnum, "".join(document.words))) == list(filter(str.isalnum, text))
    starts = [first for first, _ in document.sentences]
    assert list(document.sentences) == list(pairwise([0, *starts[1:], len(document.words)]))


@pytest.mark.parametrize(
    ("text", "message"),
    [(" \n", "some text"), ("a " * 30_001, "30,000"), ("a" * 600_001, "600,000"), (None, "a text")],
    ids=["blank", "words", "characters", "none"],
)
def test_refusals(text, message):
    with pytest.raises(WordshapError, match=message):
        as_document(text)
