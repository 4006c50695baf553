"""Figures for print: what they say, and that no label is overprinted or cut off."""

import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.image import imread

import wordshap
from wordshap import Example, FunctionClassifier, WordshapError
from wordshap.cli import main
from wordshap.exports import render
from wordshap.exports.design import Design
from wordshap.exports.files import sheet_of
from wordshap.exports.images import drawn
from wordshap.exports.latex import escaped
from wordshap.exports.results import checked
from wordshap.options import SURVEY_VIEWS, VIEWS

pytestmark = pytest.mark.filterwarnings("error:Glyph")
TEXT = "The plot is thin, but the cast is wonderful. I left happy."
AWKWARD = "$x^2$ 100% \\input{a} & ~_# <b>wonderful</b> \x01 好 \U0010fffd " + "long" * 30
WEIGHTS = {"thin": -1.0, "wonderful": 2.0, "happy": 0.5, "جميل": 1.0}
SVG = "{http://www.w3.org/2000/svg}"


def score(text):
    text = " ".join(text) if isinstance(text, tuple) else text
    return sum(weight * text.count(word) for word, weight in WEIGHTS.items())


def explained(text=TEXT, name="mine", **options):
    def positive(texts):
        return [1 / (1 + np.exp(-score(text))) for text in texts]

    model = FunctionClassifier(positive, ["negative", "positive"], name=name)
    return wordshap.explain(text, model, **{"method": "occlusion", **options})


def with_errors(e, size=0.02):
    sentence_errors = np.full(len(e.sentences), 0.01)
    return replace(e, errors=np.full(len(e.values), size), sentence_errors=sentence_errors)


@pytest.fixture(scope="module")
def marked():
    rationale = tuple(word == "wonderful" for word in Example(TEXT, id="").words)
    e = with_errors(explained(Example(TEXT, id="r1", label="negative", rationale=rationale)))
    kept = tuple(word == "thin" for word in e.words)
    return replace(e, kept=kept, kept_words=kept, notes=("It never saw “cast”.",))


@pytest.fixture(scope="module")
def survey():
    texts = [TEXT, "so thin", "thin soup", "wonderful", "No view"]
    examples = [Example(text, id=text, label="positive") for text in texts]
    model = FunctionClassifier(
        lambda texts: [[-score(text), score(text)] for text in texts],
        ["negative", "positive"],
        scores=True,
    )
    return wordshap.Survey(examples, model, method="occlusion").run()


def labels(result, **design):
    """Each piece of text in the SVG, with where it stands."""
    root = ElementTree.fromstring(render(result, "svg", Design(**design)))
    return list(root.iter(f"{SVG}text"))


def says(result, **design):
    return " ".join(node.text for node in labels(result, **design))


def assert_legible(result, **choices):
    """Measured by Matplotlib's own renderer, apart from the layout's measurements."""
    design = Design(**choices)
    figure = drawn(sheet_of(checked(result), design), design, "png").figure()
    figure.set_dpi(300)
    with rc_context({"text.hinting": "none"}):
        renderer = FigureCanvasAgg(figure).get_renderer()
        texts = figure.axes[0].texts
        boxes = [text.get_window_extent(renderer).padded(-1) for text in texts]
    assert {text.get_fontsize() for text in texts} == {design.font_points}
    for text, box in zip(texts, boxes, strict=True):
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
    for (one, box), (other, next_box) in combinations(zip(texts, boxes, strict=True), 2):
        assert not box.overlaps(next_box), (one, other)


@pytest.mark.parametrize("view", VIEWS)
def test_a_figure_names_its_model_class_and_scale_and_keeps_its_caveats(marked, view):
    latex = render(marked, "tex", Design(view=view)).decode().replace(r"\kern0pt{}", "")
    for words in (says(marked, view=view), latex):
        for fact in ("mine", "values for positive", "probability scale", "r1, labelled negative"):
            assert fact in words
        for fact in ("against positive", "wonderful", "It never saw", "off after", "deleted"):
            assert fact in words
        if view not in ("ranked", "force"):
            assert "human rationale" in words and "kept by the generator" in words
    assert view == "text" or "95% interval" in says(marked, view=view)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("width", "font_size"), [("column", 8), (2.5, 12), ("page", 9)])
def test_no_label_is_overprinted_or_cut_off(view, width, font_size):
    one = with_errors(explained(f"{TEXT} {AWKWARD}", name="an-organisation/" + "long" * 9))
    other = replace(one, model="other", values=one.values[::-1].copy())
    assert_legible([one, other], view=view, width=width, font_size=font_size)


@settings(max_examples=12)
@given(
    st.lists(st.text("aWil.,", min_size=1, max_size=25), min_size=1, max_size=14),
    st.sampled_from(VIEWS),
    st.floats(1.7, 7),
    st.sampled_from([0, 1e-7, 1, 1e6]),
)
def test_any_words_and_values_stay_legible(words, view, width, size):
    e = explained("a " + " ".join(words))
    values = size * np.random.default_rng(0).normal(size=len(e.values))
    assert_legible(replace(e, values=values), view=view, width=width)


@pytest.mark.parametrize("view", SURVEY_VIEWS)
def test_a_surveys_figures(survey, view):
    assert_legible(survey, view=view, width="column")
    assert "predicts no class for 1 of 5" in says(survey, view=view)
    assert "predicts no class for 1 of 5" in render(survey, "tex", Design(view=view)).decode()
    assert view != "reliance" or ("score scale" in says(survey) and "thin (2)" in says(survey))


def test_bars_have_the_values_heights_on_one_scale(marked):
    half = replace(marked, model="half", values=marked.values / 2)
    canvas = drawn(sheet_of((marked, half), Design()), Design(), "png")
    shapes = canvas.figure().axes[0].collections[0].get_paths()
    heights = np.array([path.vertices[0, 1] - path.vertices[2, 1] for path in shapes])
    values = np.concatenate([marked.values, half.values])
    heights = heights[: len(values)]
    np.testing.assert_allclose(heights / heights.max(), values / values.max(), atol=1e-9)


def test_tints_share_a_scale_and_marks_lie_on_their_words(marked):
    half = replace(marked, model="half", values=marked.values / 2, errors=None)
    first, second = sheet_of((replace(marked, errors=None), half), Design(view="text")).blocks
    at = marked.words.index("wonderful")
    assert sum(first.tokens[at].tint) < sum(second.tokens[at].tint)
    assert [token.text for token in first.tokens if token.marked] == ["wonderful"]
    assert [token.text for token in first.tokens if token.kept] == ["thin"]
    unsure = replace(marked, errors=np.where(np.array(marked.words) == "happy", 0.1, 0.0))
    (faded,) = sheet_of((unsure,), Design(view="text")).blocks
    at = marked.words.index("happy")
    assert sum(faded.tokens[at].tint) > sum(first.tokens[at].tint)


def test_the_size_is_the_one_asked_for(marked, tmp_path):
    wordshap.save(marked, tmp_path / "e.png", width="column")
    wordshap.save(marked, tmp_path / "e.pdf", width="127mm")
    pixels, pdf = imread(tmp_path / "e.png"), (tmp_path / "e.pdf").read_bytes()
    assert pixels.shape[1] == 900
    assert np.isclose(pixels[..., :3], np.array([0, 114, 178]) / 255, atol=0.01).all(-1).any()
    assert b"/MediaBox [ 0 0 360 " in pdf and b"/Type3" not in pdf


def test_a_plotted_figure_gives_its_view_title_width_and_font(marked, tmp_path):
    figure = marked.plot("ranked")
    wordshap.save(marked, tmp_path / "same.svg", figure)
    assert (tmp_path / "same.svg").read_bytes() == render(marked, "svg", Design(view="ranked"))
    font = {"size": 15, "family": "No Such Font, serif"}
    figure.update_layout(title="<b>Mine</b> &amp; $5", width=400, font=font)
    wordshap.save(marked, tmp_path / "changed.svg", figure)
    root = ElementTree.parse(tmp_path / "changed.svg").getroot()
    title = next(root.iter(f"{SVG}text"))
    assert (root.get("width"), title.text) == ("288pt", "Mine & $5")
    assert "10.8px" in title.get("style") and "DejaVu Serif" in title.get("style")
    figure.layout.title = None
    figure.layout.font.family = "No Such Font"
    with pytest.warns(UserWarning, match="not installed"):
        wordshap.save(marked, tmp_path / "untitled.png", figure)
    for foreign in (go.Figure(), explained("thin").plot(), "ranked"):
        with pytest.raises(WordshapError, match="this explanation's plot"):
            wordshap.save(marked, tmp_path / "e.svg", foreign)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"width": "wide"}, "Unknown width"),
        ({"width": 0}, "width must be from"),
        ({"width": 900}, "width must be from"),
        ({"font_size": "8"}, "font size"),
        ({"font": "No Such Font"}, "not installed"),
        ({"view": "confusion"}, "Unknown view"),
        ({"sentences": (0, 1)}, "counted from 1"),
        ({"sentences": (3, 4)}, "no sentence 3"),
    ],
)
def test_bad_choices_get_a_message_and_no_file(marked, tmp_path, choices, message):
    with pytest.raises(WordshapError, match=message):
        wordshap.save(marked, tmp_path / "e.svg", **choices)
    assert not (tmp_path / "e.svg").exists()


def test_a_long_text_shows_its_words_and_whiskers():
    e = with_errors(explained(" ".join(f"Part{n} is thin." for n in range(20))), 1e-12)
    assert all(f"Part{n} is thin" in says(e) for n in range(20)) and "Whiskers" in says(e)
    part = says(e, sentences=(3, 4))
    assert re.findall(r"Part\d+", part) == ["Part2", "Part3"] and "3 to 4 of 20" in part


def test_words_that_are_noise_give_way_to_sentences(marked):
    noisy = with_errors(marked, 1)
    assert "sentence values for" in says(noisy) and "so this shows sentences" in says(noisy)
    assert "human rationale" in says(noisy)
    assert "word values for" in says(noisy, rough=True)
    assert "These sentence values are about" in noisy.plot().layout.title.subtitle.text


def test_ties_scores_pairs_and_phrases():
    assert says(explained("No view")).startswith("No prediction: even odds")
    stars = FunctionClassifier(lambda texts: list(map(score, texts)), ["stars"], scores=True)
    regression = says(wordshap.explain("so wonderful", stars))
    assert all(part in regression for part in ("stars: 2", "raises stars", "score scale"))
    pair = ("Is it thin?", "It is wonderful.")
    assert "First text: Is it thin ? Second text: It is" in says(explained(pair), view="text")
    ranked = sheet_of((explained(pair, fixed=0),), Design(view="ranked"))
    assert ranked.blocks[0].tokens[0].text == "First text (held fixed):"
    assert {row[0].text for row in ranked.blocks[-1].rows} == {"It", "is", "wonderful", "."}
    phrases = [explained(name=name, unit="phrase", method="auto") for name in "ab"]
    assert "phrase values" in says(phrases) and "The plot is thin" in says(phrases)


def test_arabic_is_laid_out_from_the_right():
    nodes = labels(explained("فيلم جميل very nice جدا"), view="text")
    x = {node.text: float(node.get("x")) for node in nodes if node.get("x")}
    assert x["فيلم"] > x["جميل"] > x["nice"] > x["very"] > x["جدا"]


def test_a_character_without_a_font_is_named():
    e = explained("thin \U0010fffd")
    canvas = drawn(sheet_of((e,), Design()), Design(), "png")
    assert any("U+10FFFD" in text.get_text() for text in canvas.figure().axes[0].texts)
    assert "\U0010fffd" in says(e) and render(e, "pdf").startswith(b"%PDF")


@given(st.text())
def test_no_text_becomes_a_latex_command(text):
    own = r"\\wordshapChar\{[^\0-\x7f]\}\{[0-9A-F]+\}|\\text[a-z]+\{\}|\\ensuremath\{(-|\\pm)\}"
    rest = re.sub(
        own + r"|\\[#$%&_{}]|\{[\[\]*]\}|\\hspace\{0pt\}|\\kern0pt\{\}", "", escaped(text)
    )
    assert re.fullmatch(r"[-A-Za-z0-9 ,.:;!?()+=/@]*", rest)


@pytest.mark.parametrize("view", VIEWS)
def test_latex_escapes_texts_labels_and_names(view):
    nasty = r"\input{x}"
    example = Example(f"thin {nasty}", id=nasty, label=nasty)
    e = replace(explained(example, name=nasty), target=nasty, notes=(nasty,))
    source = render([e, replace(e, model="b")], "tex", Design(view=view, title=nasty)).decode()
    assert r"\input{" not in source and r"\textbackslash{}input\{x\}" in source


def test_the_command_takes_the_choices_and_checks_them_first(tmp_path, capsys):
    command = ["explain", "Fine.", "--out", str(tmp_path / "e.svg")]
    assert main([*command, "--model", "no/such-model", "--width", "wide"]) == 1
    assert "Unknown width" in capsys.readouterr().err
    flags = ["--view", "ranked", "--width", "200pt", "--font-size", "7", "--title", "Mine"]
    assert main([*command, "--model", "cnn-intrinsic", *flags]) == 0
    expected = Design("ranked", "200pt", 7, title="Mine")
    figure = render(wordshap.explain("Fine.", "cnn-intrinsic"), "svg", expected)
    assert (tmp_path / "e.svg").read_bytes() == figure
