import csv
import io
import json
from itertools import compress

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wordshap import WordshapError, load_dataset
from wordshap.data.choices import Loading
from wordshap.data.decoding import decode

ROWS = [
    ("A café scene, “so” dull; avoid", "negative"),
    ("NA", "neutral"),
    ('Two\nlines and a "quote"', "positive"),
    ("Fine", "positive"),
]


def written(separator=",", header=("text", "label"), rows=ROWS):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([header, *rows])
    return file.getvalue()


def read(path, **options):
    return [(example.text, example.label) for example in load_dataset(path, **options)]


@pytest.mark.parametrize(
    "content",
    [
        written().encode(),
        written(";").encode("cp1252"),
        written("\t").encode("utf-16"),
        written().encode("utf-8-sig"),
        written(header=(" Review ", "SENTIMENT")).encode(),
        ("Tickets, by text\r\n\r\n" + written(";") + ";\r\n\r\n").encode(),
        written(rows=[*ROWS[:3], ("Fine", " Positive ")]).encode(),
    ],
    ids=["clean", "windows", "utf-16", "bom", "header case", "title", "label case"],
)
@pytest.mark.filterwarnings("ignore:.*a title above")
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    assert read(tmp_path / "t.csv") == ROWS


@pytest.mark.filterwarnings("ignore:.*a title above")
def test_workbook_and_json_lines(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    for row in [("Title",), (), ("Text", "Label"), *ROWS]:
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    lines = [json.dumps({"text": text, "label": label}) for text, label in ROWS]
    (tmp_path / "t.jsonl").write_text("\n\n".join(lines))
    assert read(tmp_path / "t.xlsx") == read(tmp_path / "t.jsonl") == ROWS


def test_columns_by_name_and_quoted_rationales(tmp_path):
    (tmp_path / "t.csv").write_text("q,a,selected_text\nso very bad really,no,ery BAD\n")
    (example,) = load_dataset(tmp_path / "t.csv", text_column="Q", label_column="a")
    assert example.label == "no"
    assert list(compress(example.words, example.rationale)) == ["very", "bad"]


def test_a_row_without_text_is_reported(tmp_path):
    (tmp_path / "t.csv").write_text("text,label\nfine,a\n,b\n")
    with pytest.warns(UserWarning, match="no text: row 3"):
        assert read(tmp_path / "t.csv") == [("fine", "a")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "no text column"),
        ("text,label\nfine,a\nwell, fine,b\n", "row 3 has more cells"),
        ('text,label\n"open,a\nfine,b\n', "row 2 cannot be read"),
        ("text,Text\na,b\n", "two columns"),
        ("text,label\n", "no texts"),
    ],
)
def test_ambiguous_files_name_the_cause(tmp_path, content, message):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(WordshapError, match=message):
        load_dataset(tmp_path / "t.csv")


def test_repeated_ids_stay_apart(tmp_path):
    (tmp_path / "t.csv").write_text("id,text\n7,one\n7,two\n")
    assert len({example.id for example in load_dataset(tmp_path / "t.csv")}) == 2


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.binary(max_size=60) | st.text('a ,;"\n\r\t\0{}').map(str.encode),
    st.sampled_from(["csv", "txt", "jsonl", "xlsx", "tgz"]),
)
def test_any_bytes_give_examples_or_a_plain_error(tmp_path, content, suffix):
    path = tmp_path / f"t.{suffix}"
    path.write_bytes(b"text,label\n" * (suffix == "csv") + content)
    try:
        examples = load_dataset(path)
    except WordshapError as error:
        assert path.name in str(error)
    else:
        for example in examples:
            assert example.words and all(0 <= a < b <= len(example.text) for a, b in example.spans)


def test_the_real_tweets_and_sst2(real_data):
    with pytest.warns(UserWarning, match="row 316"):
        tweets = load_dataset(real_data / "tweets")
    assert [sum(t.split == split for t in tweets) for split in ("train", "test")] == [27_480, 3_534]
    assert len(load_dataset(real_data / "sst2_dev.tsv")) == 872


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")) | st.text("aé😍€“ Ã¬"))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "t.csv", Loading()) == text


def test_quotes_in_an_unquoted_tsv_join_no_rows(tmp_path):
    (tmp_path / "t.tsv").write_text('text\tlabel\n"Best, he lied\ta\nfine\tb\nso-called art"\ta\n')
    assert read(tmp_path / "t.tsv") == [
        ('"Best, he lied', "a"),
        ("fine", "b"),
        ('so-called art"', "a"),
    ]


def test_a_rationale_is_a_whole_word_where_it_can_be(tmp_path):
    (tmp_path / "t.csv").write_text("text,rationale\nThe glove I love,love\n")
    assert load_dataset(tmp_path / "t.csv")[0].rationale == (False, False, False, True)


def test_a_folder_of_splits_keeps_every_row_apart(tmp_path):
    for name in ("Train", "dev", "test"):
        (tmp_path / f"{name}.csv").write_text("id,text\n1,one\n")
    examples = load_dataset(tmp_path)
    assert {e.split for e in examples} == {"train", "val", "test"} and len(
        {e.id for e in examples}
    ) == 3
