"""One's own kinds of models in Chromium: pairs, zero-shot labels and regressions."""

import json
import shutil

import transformers
from playwright.sync_api import expect
from test_pages import assert_shows
from tiny_models import build

import wordshap
from wordshap.benchmarks.browser import (
    APP,
    bars,
    choose,
    labels,
    press,
    serving,
    settle,
    switch,
    type_text,
    values,
    visit,
)
from wordshap.data import add_dataset
from wordshap.evaluation.scoring import rationale_scores, scored_explanation
from wordshap.models import linked_models

NLI = dict(enumerate(("contradiction", "entailment", "neutral")))


def add_model(page, source, own_labels="", template=""):
    press(page, "Advanced")
    page.get_by_role("textbox", name="Add a model").fill(str(source))
    page.get_by_role("textbox", name="Labels").fill(own_labels)
    page.get_by_role("textbox", name="Template or prompt").fill(template)
    page.get_by_role("button", name="Add", exact=True).click()
    settle(page)
    page.keyboard.press("Escape")


def questions(folder):
    """A dataset in ERASER's layout, with a query."""
    (folder / "docs").mkdir(parents=True)
    (folder / "docs" / "story").write_text("the film was long .\nthe cast was fine .")
    record = {
        "annotation_id": "q1",
        "classification": "entailment",
        "query": "how was the cast ? || fine",
        "evidences": [[{"docid": "story", "start_token": 5, "end_token": 10}]],
    }
    other = record | {"annotation_id": "q2", "query": "was it long ? || yes"}
    (folder / "val.jsonl").write_text(f"{json.dumps(record)}\n{json.dumps(other)}")
    return add_dataset(folder)[0]


def test_adding_using_and_unlisting_models_of_every_kind(page, tmp_path):
    build(nli := tmp_path / "nli", "bert", id2label=NLI)
    build(stars := tmp_path / "stars", "bert", 1, id2label={0: "stars"}, problem_type="regression")
    dataset, text = questions(tmp_path / "questions"), "a fine film"
    with serving(APP, tmp_path) as (url, _):
        visit(page, f"{url}?text={text}")
        add_model(page, stars)
        expect(page.get_by_text("raises stars", exact=True)).to_be_visible()
        assert_shows(page, wordshap.explain(text))  # the model that was chosen stays
        assert_shows(page, wordshap.explain(text, "stars"), chart=1)
        bars(page).nth(1).click()
        without = wordshap.load_model("stars").predict("a film")[0, 0]
        expect(page.locator(".wordshap-changes")).to_contain_text(f"→ {without:.4g}")

        page.goto(f"{url}/dataset?dataset=sample&model=stars&method=occlusion")
        page.get_by_role("button", name="Explain all").click()
        expect(page.get_by_text("Raising and lowering stars")).to_be_visible()

        visit(page, f"{url}?text={text}&models=stars")
        shutil.rmtree(stars)
        add_model(page, nli, "food, sport", "It is about {}.")
        expect(page.get_by_text("The folder of the model stars has moved")).to_be_visible()
        zero_shot = wordshap.load_model(nli, labels=["food", "sport"], template="It is about {}.")
        assert_shows(page, wordshap.explain(text, zero_shot))
        press(page, "Advanced")
        press(page, "Unlist")
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
        assert list(linked_models()) == ["nli (food, sport)"]

        page.goto(f"{url}?models=")
        add_model(page, nli)
        type_text(page, text)
        page.get_by_role("textbox", name="Second text").fill("it was good")
        page.keyboard.press("Control+Enter")
        expect(bars(page)).to_have_count(6)
        settle(page)
        assert_shows(page, wordshap.explain((text, "it was good"), "nli"))
        page.get_by_role("radio", name="the first text").click()
        expect(bars(page)).to_have_count(3)
        held = wordshap.explain((text, "it was good"), "nli", fixed=0)
        assert abs(values(page) - held.values[3:]).max() < 1e-4

        switch(page, "Reviews")
        choose(page, "Dataset", dataset)
        expect(page.get_by_text("movies-bert reads one text, not a pair")).to_be_visible()
        choose(page, "Model", "nli")
        expect(page.locator(".wordshap-fixed")).to_contain_text("how was the cast ?")
        example = wordshap.load_dataset(dataset)[0]
        scores = rationale_scores(scored_explanation(example, wordshap.load_model("nli")), example)
        expect(page.locator(".wordshap-scores")).to_contain_text(
            f"Average precision {scores['average_precision']:.2f}"
        )
        assert labels(page) == list(example.part_documents[1].words)


def test_a_language_model_is_added_with_labels_and_a_prompt(page, tmp_path):
    build(folder := tmp_path / "writer", "gpt2", auto=transformers.AutoModelForCausalLM)
    prompt, text = "Review: {text}\nIt was", "a fine film"
    with serving(APP, tmp_path) as (url, _):
        page.goto(f"{url}?text={text}&scale=log-odds&models=")
        add_model(page, folder, "good, bad", prompt)
        expect(bars(page)).to_have_count(3)
        settle(page)
        prompted = wordshap.load_model(folder, labels=["good", "bad"], prompt=prompt)
        assert_shows(page, wordshap.explain(text, prompted, scale="log-odds"))
