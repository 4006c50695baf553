"""ERASER's tasks with queries or two documents, on small files in their layouts."""

import json
from itertools import compress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wordshap import WordshapError, load_dataset

STORY = "Ann baked bread .\nBob ate it ."


def evidence(docid, start, stop):
    return {"docid": docid, "start_token": start, "end_token": stop, "text": ""}


def record(id, query, label, *evidences, docids=None):
    groups = [list(evidences)] if evidences else []
    fields = {"query": query, "classification": label, "evidences": groups, "docids": docids}
    return {"annotation_id": id, **fields}


def write(folder, documents, one_file=False, **splits):
    if one_file:
        splits["docs"] = [{"docid": id, "document": text} for id, text in documents.items()]
    else:
        (folder / "docs").mkdir(exist_ok=True)
        for id, text in documents.items():
            (folder / "docs" / id).write_bytes(text.encode())
    for name, records in splits.items():
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return folder


def marked(example):
    return " ".join(compress(example.words, example.rationale or ()))


def test_multirc(tmp_path):
    records = [
        record("story.txt:0:0", "Who ate ? || Bob", "True", evidence("story.txt", 4, 8)),
        record("story.txt:0:1", "Who ate ? || Ann", "False"),
    ]
    first, second = load_dataset(write(tmp_path, {"story.txt": STORY}, val=records))
    assert (first.texts, first.label) == (("Who ate ? || Bob", STORY), "True")
    assert first.parts == (0,) * 5 + (1,) * 8 and first.sentences == ((0, 5), (5, 9), (9, 13))
    (part,) = first.annotated_parts
    assert (part.docid, part.evidences, marked(first)) == ("story.txt", ((4, 8),), "Bob ate it .")
    assert first.words[first.annotated_words] == tuple(STORY.split())
    assert second.texts[1] == STORY and first.has_rationale and not second.has_rationale
    assert load_dataset(tmp_path, pair_column="")[0].texts == (STORY,)


@pytest.mark.parametrize(("docid", "label"), [(".hack_-LRB-film-RRB-", "SUPPORTS"), ("AK_7", True)])
def test_fever_and_boolq_are_pairs_even_where_a_split_has_one_query(tmp_path, docid, label):
    train = [record("1", "Ann baked .", label, docids=[docid])]
    test = [record("2", "Bob ate .", label, evidence(docid, 4, 6), docids=[docid])]
    (example,) = load_dataset(write(tmp_path, {docid: STORY}, train=train, test=test), "test")
    assert example.texts == ("Bob ate .", STORY) and marked(example) == "Bob ate"
    assert example.label == str(label)


@pytest.mark.parametrize("docids", [None, ["7_hypothesis", "7_premise"]])
def test_e_snli_has_rationales_in_both_documents(tmp_path, docids):
    documents = {"7_hypothesis": "It sleeps .", "7_premise": "A dog runs ."}
    both = (evidence("7_hypothesis", 1, 2), evidence("7_premise", 2, 3))
    for evidences, words in ((both, "runs sleeps"), (both[:1], "sleeps"), ((), "")):
        records = [record("7", "How are they related?", "contradiction", *evidences, docids=docids)]
        (example,) = load_dataset(write(tmp_path, documents, one_file=True, test=records))
        assert example.texts == ("A dog runs .", "It sleeps .") and marked(example) == words
        assert [(part.docid, part.words) for part in example.annotated_parts] == [
            ("7_premise", slice(0, 4)),
            ("7_hypothesis", slice(4, 7)),
        ]


def test_a_query_that_never_changes_makes_no_pair(tmp_path):
    records = [record(id, "What is the sentiment?", "POS") for id in "ab"]
    examples = load_dataset(write(tmp_path, {"a": "fine", "b": "good"}, test=records))
    assert [each.texts for each in examples] == [("fine",), ("good",)]


def test_a_no_break_space_parts_no_token_and_evidence_may_have_no_place(tmp_path):
    records = [record("a", "", "NEG", evidence("a", 2, 3), evidence("a", -1, -1))]
    (example,) = load_dataset(write(tmp_path, {"a": "10\xa0km of boredom ."}, test=records))
    assert example.words[0] == "10\xa0km" and marked(example) == "boredom"


def test_three_documents_are_refused(tmp_path):
    records = [record("1", "", "x", docids=list("abc"))]
    with pytest.raises(WordshapError, match="line 1: it refers to more than two documents"):
        load_dataset(write(tmp_path, dict.fromkeys("abc", "word"), test=records))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.text("ab  \n\xa0\t\x1c\u2028", max_size=20), st.booleans(), st.data())
def test_tokens_are_numbered_as_eraser_numbers_them(tmp_path_factory, text, one_file, data):
    """Its tokens lie between plain spaces in stripped lines. Only docs/ drops the empty ones."""
    text += "c"
    tokens = [token for line in text.split("\n") for token in line.strip().split(" ")]
    tokens = tokens if one_file else list(filter(None, tokens))
    at = data.draw(st.sampled_from([at for at, token in enumerate(tokens) if token.strip()]))
    records = [record(id, f"query {id}", "x", evidence("d", at, at + 1)) for id in "12"]
    folder = write(tmp_path_factory.mktemp("eraser"), {"d": text}, one_file, test=records)
    example = load_dataset(folder)[0]
    (part,) = example.annotated_parts
    assert marked(example) == tokens[at].strip()
    assert part.as_tokens(example.words[part.words]).tolist() == [each.strip() for each in tokens]
