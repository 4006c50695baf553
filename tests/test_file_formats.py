"""Files as labelling tools, spreadsheets and dataset authors save them."""

import bz2
import gzip
import json
import lzma
import shutil
import tracemalloc
import zipfile
from itertools import compress
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wordshap import WordshapError, load_dataset
from wordshap.cli import main
from wordshap.data import VISITOR_LIMITS, Choices, Limits, preview_table, read_dataset

FILES = Path(__file__).with_name("files")
ROWS = [("Lovely café, really.", "pos"), ("Cold tea.", "neg"), ("NA", "neg")]
FRAME = pd.DataFrame(ROWS, columns=["text", "label"])
CSV = FRAME.to_csv(index=False).encode()
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def read(path, *split, **choices):
    return [(each.text, each.label) for each in load_dataset(path, *split, **choices)]


def marked(example):
    return " ".join(compress(example.words, example.rationale or ()))


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fasttext.txt", [("Lovely soup.", "pos"), ("Cold tea.", "neg")]),
        ("at_sign.txt", [("Sales rose .", "positive"), ("Sales fell .", "negative")]),
        ("doccano.jsonl", [("Lovely soup.", "positive")]),
    ],
)
def test_labels_as_other_tools_write_them(name, expected):
    assert read(FILES / name) == expected


def test_handles_and_addresses_are_no_labels(tmp_path):
    lines = ["Thanks @anna", "Write to me@example.org", "So good @anna"]
    assert read(write(tmp_path, {"t.txt": "\n".join(lines)})) == [(line, None) for line in lines]


def test_several_labels_are_joined_with_a_note(tmp_path):
    path = write(tmp_path, {"t.txt": "__label__b __label__a Soup.\n__label__a Tea."})
    with pytest.warns(UserWarning, match="several labels.*row 1"):
        assert read(path) == [("Soup.", "a, b"), ("Tea.", "a")]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("annotators.csv", ["cold", "stinks"]),
        ("offsets.csv", ["bad"]),
        ("curly.csv", ["didn’t like"]),
    ],
)
def test_rationales_as_other_tools_write_them(name, expected):
    assert list(map(marked, load_dataset(FILES / name))) == expected


@given(st.lists(st.tuples(*[st.integers(0, 1)] * 4).map(list), min_size=1, max_size=5))
def test_a_word_is_marked_if_more_than_half_of_the_annotators_marked_it(annotators):
    (example,) = load_dataset([{"text": "the soup is cold", "rationales": annotators}])
    expected = [votes > 0.5 for votes in pd.DataFrame(annotators).mean()]
    assert list(example.rationale or [False] * 4) == expected


@given(st.lists(st.sampled_from([" ", "  ", "\n", " \t\xa0"]), min_size=5, max_size=5))
def test_a_quote_is_found_whatever_the_spacing(gaps):
    text = "{}One{}very{}cold{}soup{}".format(*gaps)
    (example,) = load_dataset([{"text": text, "rationale": "Very cold"}])
    assert marked(example) == "very cold"


def test_numbers_of_words_are_not_taken_for_character_positions():
    with pytest.warns(UserWarning, match="cut a word"):
        (example,) = load_dataset([{"text": "service was so very bad", "spans": [2, 3, 4]}])
    assert example.rationale is None


def test_pairs():
    first, second = load_dataset(FILES / "pairs.csv")
    assert first.texts == ("A dog runs on a beach.", "An animal is outside.")
    assert (second.texts[1], second.label) == ("The dog is asleep.", "contradiction")


def test_a_pairs_rationale_marks_the_text_that_most_rationales_fit():
    rows = [
        ("Who bakes?", "Bakers bake bread.", "0-6"),
        ("Who bakes?", "Bakers bake bread.", "12-17"),
        ("Who bakes?", "Bakers bake bread.", "Who"),
        ("Who bakes?", "Bakers bake bread.", "0 1 1 0 0"),
        ("Who bakes?", "Bakers bake bread.", "bread"),
    ]
    examples = load_dataset(pd.DataFrame(rows, columns=["query", "passage", "rationale"]))
    assert list(map(marked, examples)) == ["Bakers", "bread", "Who", "bakes ? Bakers", "bread"]


def test_a_missing_second_text_loses_no_row(tmp_path):
    with pytest.warns(UserWarning, match="second text is missing in row 3"):
        examples = load_dataset(write(tmp_path, {"t.csv": "text_a,text_b\na,b\nc,"}))
    assert [each.texts for each in examples] == [("a", "b"), ("c",)]
    assert read(write(tmp_path, {"t.csv": "text_a,text_b\na,\nc,"})) == [("a", None), ("c", None)]


@pytest.mark.parametrize(
    ("name", "column", "first", "count"),
    [
        ("pandas_index.csv", "Kunden-Äußerung (raw)", "The parcel came early", 3),
        ("cell_reads_text.csv", "utterance", "Hello there lovely", 5),
    ],
)
def test_the_first_row_is_the_header(name, column, first, count):
    preview = preview_table(FILES / name)
    assert (preview.header_row, len(preview.rows), preview.columns.get("text")) == (1, count, None)
    with pytest.raises(WordshapError, match=f"no text column.*{first}"):
        load_dataset(FILES / name)
    examples = load_dataset(FILES / name, text_column=column)
    assert (examples[0].text, len(examples)) == (first, count)


@pytest.mark.parametrize("choices", [{}, {"text_column": "utterance"}, {"header_row": 0}])
def test_a_ragged_row_is_named(choices):
    assert preview_table(FILES / "ragged.csv").header == ["utterance", "y"]
    with pytest.raises(WordshapError, match="row 3 has more cells"):
        load_dataset(FILES / "ragged.csv", **choices)


def test_a_table_without_a_header_shows_its_columns():
    with pytest.raises(WordshapError, match=r"'Lovely soup.' \('Cold tea.'\); '1' .*'column 1'"):
        load_dataset(FILES / "headerless.tsv")
    columns = {"text_column": "column 1", "label_column": "column 2"}
    assert read(FILES / "headerless.tsv", **columns) == [("Lovely soup.", "1"), ("Cold tea.", "0")]


@pytest.mark.parametrize(
    "title", ["Tickets of May\n", '"Best" of May\n\n', "sep=,\n", "# From: shop\n# On: Monday\n"]
)
@pytest.mark.parametrize("columns", [["text"], ["text", "label"], ["text", "mood", "day"]])
def test_a_plain_title_is_left_out_with_a_note(tmp_path, title, columns):
    table = FRAME.reindex(columns=columns, fill_value="x").to_csv(index=False)
    with pytest.warns(UserWarning, match="title above the header: rows? 1"):
        examples = load_dataset(write(tmp_path, {"t.csv": title + table}))
    assert [each.text for each in examples] == list(FRAME.text)


def test_another_header_row_can_be_chosen(tmp_path):
    path = write(tmp_path, {"t.csv": "Shop;May\nsaid;mood\nGood, really;1\n"})
    assert preview_table(path).header == ["Shop", "May"]
    assert preview_table(path, Choices(header_row=2)).header == ["said", "mood"]
    with pytest.warns(UserWarning, match="title"):
        assert read(path, header_row=2, text_column="said") == [("Good, really", None)]
    for row, message in ((9, "no row 9"), (-1, "a row's number")):
        with pytest.raises(WordshapError, match=message):
            load_dataset(path, header_row=row)


def test_a_file_that_is_not_unicode_says_what_was_assumed(tmp_path):
    with pytest.warns(UserWarning, match="read as Windows-1252, which gives 'didnÕt'"):
        load_dataset(FILES / "macroman.csv")
    assert read(FILES / "macroman.csv", encoding="mac-roman")[0] == ("I didn’t like it", "negative")
    path = write(tmp_path, {"t.csv": "text\nХороший фильм".encode("cp1251")})
    with pytest.warns(UserWarning, match="'Õîðîøèé'"):
        load_dataset(path)
    assert read(path, encoding="cp1251") == [("Хороший фильм", None)]
    for encoding, message in (("utf-8", "not in the encoding"), ("klingon", "no text encoding")):
        with pytest.raises(WordshapError, match=message):
            load_dataset(path, encoding=encoding)


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("export/tickets.csv", CSV)
        archive.writestr("export/README.txt", "About these tickets")
        archive.writestr("__MACOSX/export/._tickets.csv", b"\0\5")


WRITERS = {
    "t.parquet": FRAME.to_parquet,
    "t.xlsx": lambda path: FRAME.to_excel(path, index=False, engine="openpyxl"),
    "records.json": lambda path: FRAME.to_json(path, orient="records", indent=2),
    "columns.json": FRAME.to_json,
    "split.json": lambda path: FRAME.to_json(path, orient="split"),
    "table.json": lambda path: FRAME.to_json(path, orient="table"),
    "index.json": lambda path: FRAME.to_json(path, orient="index"),
    "lists.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("list"))),
    "lines.json": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.jsonl.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV)),
    "t.csv.bz2": lambda path: path.write_bytes(bz2.compress(CSV, 1)),
    "t.csv.xz": lambda path: path.write_bytes(lzma.compress(CSV)),
    "t.zip": zipped,
    "t.csv.tar.gz": lambda path: FRAME.to_csv(path, index=False),
    "t.dat": lambda path: FRAME.to_csv(path, index=False, sep="|"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_rows_with_its_ending_or_without(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert read(tmp_path / name) == read(shutil.copy(tmp_path / name, tmp_path / "bare")) == ROWS


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.sampled_from(list(WRITERS)), st.floats(0, 1), st.binary(max_size=2), st.booleans())
def test_a_damaged_file_gives_examples_or_a_plain_error(tmp_path, name, where, junk, is_cut):
    path = tmp_path / name
    WRITERS[name](path)
    content = path.read_bytes()
    at = int(where * len(content))
    path.write_bytes(content[:at] + junk + (b"" if is_cut else content[at + len(junk) :]))
    try:
        assert all(each.words for each in read_dataset(path).examples)
    except WordshapError as error:
        assert "\n" not in str(error)


def test_what_is_no_table_is_refused(tmp_path):
    for content, message in (
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"),
        (b'{"text": ' + b"[" * 700 + b"]" * 700 + b"}", "nested too deeply"),
    ):
        with pytest.raises(WordshapError, match=message):
            load_dataset(write(tmp_path, {"file": content}))


def test_a_folder_for_each_class(tmp_path):
    texts = {"train/pos/1.txt": "Fine.\n", "train/neg/1.txt": "Dull.", "test/neg/7.txt": "Cold."}
    write(tmp_path / "imdb", texts | {"train/unsup/2.txt": "So so.", "README": "About"})
    archive = shutil.make_archive(tmp_path / "packed", "gztar", tmp_path, "imdb")
    for source in (tmp_path / "imdb", archive):
        assert read(source, "train") == [("Dull.", "neg"), ("Fine.", "pos"), ("So so.", None)]
        assert load_dataset(source, "test")[0].id == "test/neg/7.txt"
    assert read(tmp_path / "imdb" / "train")[:2] == [("Dull.", "neg"), ("Fine.", "pos")]


def test_a_folder_of_loose_files_says_how_it_was_read(tmp_path):
    write(tmp_path, {"a.txt": "One.\nTwo.", "b.txt": "Three."})
    with pytest.warns(UserWarning, match="each file is read as one text"):
        assert read(tmp_path) == [("One.\nTwo.", None), ("Three.", None)]
    write(tmp_path, {"a.csv": CSV, "b.csv": CSV})
    with pytest.raises(WordshapError, match="several tables"):
        load_dataset(tmp_path)


def test_hugging_faces_folder_of_shards(tmp_path):
    (tmp_path / "data").mkdir()
    write(tmp_path, {"README.md": "About"})
    for name in ("train-00000-of-00002", "train-00001-of-00002", "validation-00000-of-00001"):
        FRAME.to_parquet(tmp_path / "data" / f"{name}.parquet")
    assert (read(tmp_path, "train"), read(tmp_path, "val")) == (ROWS * 2, ROWS)


def test_a_split_in_two_formats_is_read_once(tmp_path):
    write(tmp_path, {"train.csv": CSV})
    FRAME.to_parquet(tmp_path / "train.parquet")
    with pytest.warns(UserWarning, match="train.parquet is left out"):
        assert read(tmp_path) == ROWS


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        ({"x.txt": "a, b\nc\nd\n"}, {"y.txt": "1\n0\n0"}),
        ({"x.txt": "a, b\n\nc\nd\n"}, {"y.txt": "1\n1\n0\n0"}),
        ({"x.txt": "a, b\n\nc\n\nd\n"}, {"y.txt": "1\n0\n0"}),
        ({"x.txt": "a, b\nc\nd\n"}, {"y.txt": "label\n1\n0\n0"}),
        ({"x.csv": 'text\n"a, b"\nc\nd\n'}, {"y.csv": "mood\n1\n0\n0"}),
        ({"x.csv": 'id,text\n5,"a, b"\n6,c\n7,d\n'}, {"y.csv": "id,label\n7,0\n5,1\n6,0"}),
        ({"x.jsonl": '{"text":"a, b"}\n{"text":"c"}\n{"text":"d"}'}, {"y.lst": "1\n0\n0"}),
    ],
)
def test_labels_in_a_second_file(tmp_path, texts, labels):
    found = read(write(tmp_path, texts), label_file=write(tmp_path, labels))
    assert found == [("a, b", "1"), ("c", "0"), ("d", "0")]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("1\n0", "3 texts, but y.csv has 2 labels"),
        ("2\n0\n1\n0", "3 texts, but y.csv has 4 labels"),
        ("id,label\n5,1\n6,0\n8,0", "no label for the id '7'"),
        ("a,b\n1,2\n1,2\n1,2", "choose the label column"),
    ],
)
def test_labels_that_do_not_line_up_are_refused(tmp_path, labels, message):
    write(tmp_path, {"x.csv": "id,text\n5,a\n6,b\n7,c", "y.csv": labels})
    with pytest.raises(WordshapError, match=message):
        load_dataset(tmp_path / "x.csv", label_file=tmp_path / "y.csv")


def test_a_folder_with_labels_beside_the_texts(tmp_path):
    for split in ("train", "val"):
        write(tmp_path, {f"{split}_text.txt": f"{split}\nb", f"{split}_labels.txt": "1\n0"})
    assert read(tmp_path, "val") == [("val", "1"), ("b", "0")]


def test_a_second_sheet_is_announced_and_can_be_chosen(tmp_path):
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, "Early"), (book.create_sheet("June"), "Late")):
        sheet.append(["text"])
        sheet.append([text])
    book.save(path := tmp_path / "t.xlsx")
    with pytest.warns(UserWarning, match="To read 'June' instead"):
        assert read(path) == [("Early", None)]
    assert read(path, sheet="june") == read(path, sheet=2) == [("Late", None)]
    assert preview_table(path, Choices(sheet="June")).sheets == ["Sheet", "June"]
    with pytest.raises(WordshapError, match="no sheet 'July', only 'Sheet', 'June'"):
        load_dataset(path, sheet="July")


def test_every_choice_has_a_flag_and_is_stored(tmp_path):
    texts = write(tmp_path, {"x.csv": "Shop;May\nq;a\nКто?;Я\n".encode("cp1251")})
    labels = write(tmp_path, {"y.txt": "1"})
    flags = "--header-row 2 --encoding cp1251 --text-column q --pair-column a --rename 1=yes"
    with pytest.warns(UserWarning, match="title"):
        assert main(["data", "add", str(texts), *flags.split(), "--label-file", str(labels)]) == 0
        texts.unlink()
        labels.unlink()
        (example,) = load_dataset("x")
    assert (example.texts, example.label) == (("Кто?", "Я"), "yes")


def refused(path, limits, message):
    """It must be refused before much memory is taken."""
    tracemalloc.start()
    try:
        with pytest.raises(WordshapError, match=message):
            read_dataset(path, limits=limits)
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("limits", [Limits(), VISITOR_LIMITS])
def test_a_workbook_that_repeats_one_cell_is_refused(limits):
    refused(FILES / "repeated_cell.xlsx", limits, "more text than the limit")


@pytest.mark.parametrize("in_lists", [False, True])
def test_a_parquet_file_that_repeats_one_cell_is_refused(tmp_path, in_lists):
    column = pa.DictionaryArray.from_arrays([0] * 5_000, ["word " * 20_000])
    if in_lists:
        column = pa.ListArray.from_arrays([0, 5_000], column)
    pq.write_table(pa.table({"text": column}), tmp_path / "t.parquet", store_schema=False)
    refused(tmp_path / "t.parquet", VISITOR_LIMITS, "limit of 30 MB")


def test_limits_hold_for_what_is_packed(tmp_path):
    rows = b"text\n" + b"some words\n" * 1_000_000
    refused(write(tmp_path, {"t.csv.gz": gzip.compress(rows, 1)}), VISITOR_LIMITS, "10 MB")
    with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", rows)
    refused(tmp_path / "t.zip", VISITOR_LIMITS, "10 MB")


def test_limits_hold_for_the_total_of_a_folder(tmp_path):
    write(tmp_path, {"train.csv": CSV, "test.csv": CSV})
    assert read_dataset(tmp_path / "test.csv", limits=Limits(characters=50, rows=5))
    refused(tmp_path, Limits(characters=50), "limit of 50 characters")
    refused(tmp_path, Limits(rows=5), "limit of 5 rows")
