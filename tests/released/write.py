"""Wrote this folder, when run from it with release 0.2.0 (commit 6ac063f) as ``wordshap``.

It stores datasets, trains tiny models and records what that release made of them.
"""

import json
import os
import random
import shutil
import tempfile
from pathlib import Path

import openpyxl
import transformers

import wordshap
from wordshap.data import Choices, add_dataset, read_dataset
from wordshap.models.registry import link_model
from wordshap.models.settings import BertSettings, RationaleSettings
from wordshap.models.training.plans import _card
from wordshap.models.training.recipes import Recipe, pair
from wordshap.models.training.run import train_model
from wordshap.models.training.splits import split_examples

HERE = Path.cwd()
FILES = {
    "tickets.csv": (
        "Tickets, May\n\nAsk;Mood;Why\nWell, it is slow;0;slow\nGood café;1;0-4\n",
        Choices("ask", "mood", "why", {"0": "negative"}),
    ),
    "spaced.csv": ('id,text,label,spans\n7,  so bad,Neg,5-8\n7,"a\nb",neg,\n', None),
    "headless.txt": ("fine\t1\ndull\t0\n", Choices("column 1", "column 2")),
    "lines.txt": ("Hello\nThanks, message, received\nFine\n", None),
    "late_header.csv": ("channel,said\nemail,Hello\ntext,Thanks\nphone,Slow\n", None),
    "pairs.csv": ("text_a,text_b,label,rationale\nA dog runs.,It moves.,yes,runs\nHi,,no,\n", None),
    "listed.jsonl": (
        '{"text": ["so", "dull"], "label": ["0"], "rationale": [0, 1]}\n',
        Choices(labels={"['0']": "negative"}),
    ),
    "thai.csv": ('text,rationale\n"อาหารอร่อย, แพง",1 0 0\n', None),
}
GOOD, BAD = ["good", "great", "fine"], ["bad", "dull", "awful"]
PLAIN = ["the", "soup", "film", "was", "a", "very", "and", "it", "so"]
TEXTS = ["The soup was good.", "It was dull. A very bad film, and so long!", "great"]


def store_datasets():
    for name, (content, _) in FILES.items():
        Path(name).write_bytes(content.encode())
    book = openpyxl.Workbook()
    for row in (["Title"], [], ["Review", "Class"], ["Fine", 1.0], [12, 0]):
        book.active.append(row)
    book.save("book.xlsx")
    Path("splits").mkdir()
    for split in ("train", "dev"):
        Path("splits", f"{split}.tsv").write_bytes(
            f"sentence\tlabel\nné {split}\t1\n".encode("cp1252")
        )
    Path("eraser/docs").mkdir(parents=True)
    Path("eraser/docs/a.txt").write_text("it does n't work .\nwhat\ta\tdull mess .\n")
    evidence = {"docid": "a.txt", "start_token": 7, "end_token": 9}
    record = {"annotation_id": "a.txt", "classification": "NEG", "evidences": [[evidence]]}
    Path("eraser/test.jsonl").write_text(json.dumps(record))
    sources = {name: choices for name, (_, choices) in FILES.items()}
    sources |= dict.fromkeys(["book.xlsx", "splits", "eraser"])
    names = [add_dataset(source, choices=choices)[0] for source, choices in sources.items()]
    return {name: list(map(described, read_dataset(name).examples)) for name in names}


def described(example):
    flagged = zip(example.words, example.rationale or (), strict=False)
    marked = "".join(word for word, flag in flagged if flag)
    return [example.id, example.text, example.label, example.split, marked]


def train_models():
    draw = random.Random(0)
    with Path("soups.csv").open("w") as file:
        file.write("text,label\n")
        for label, telling in [("negative", BAD), ("positive", GOOD)] * 100:
            words = draw.sample([*draw.choices(PLAIN, k=5), draw.choice(telling)], 6)
            file.write(f"{' '.join(words)} .,{label}\n")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *GOOD, *BAD, *PLAIN]
    numbers = {word: number for number, word in enumerate(vocabulary)}
    transformers.BertTokenizer(vocab=numbers).save_pretrained("base")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 64}
    config = transformers.BertConfig(
        vocab_size=len(vocabulary), num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    transformers.BertModel(config).save_pretrained("base")
    tuning = BertSettings(base="base", by_sentence=True, learning_rate=1e-2, batch_size=8)
    recipes = {"soup-bert": Recipe("A tiny BERT", tuning)}
    for body in ("cnn", "lstm", "transformer"):
        small = {"embedding_size": 8, "hidden_size": 8, "embeddings_from": None, "input_size": 64}
        settings = RationaleSettings(
            body=body, kept_target=0.4, dropout=0.0, batch_size=4, learning_rate=5e-3, **small
        )
        recipes |= pair((f"soup-{body}-intrinsic", f"soup-{body}-zero_intrinsic"), settings)
    splits = split_examples(wordshap.load_dataset("soups.csv"))
    for name, recipe in recipes.items():
        train_model(HERE / "home" / "models" / name, _card(recipe, "soups.csv", splits), splits)
    return {name: wordshap.load_model(name).predict(TEXTS).tolist() for name in recipes}


if __name__ == "__main__":
    shutil.rmtree(HERE / "home", ignore_errors=True)
    os.environ["WORDSHAP_HOME"] = str(HERE / "home")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        recorded = {"datasets": store_datasets(), "texts": TEXTS, "predictions": train_models()}
    os.chdir(HERE)
    link_model("distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    explanation = wordshap.explain(TEXTS[1], "soup-bert", interactions=True, cache=False)
    wordshap.save(explanation, HERE / "explanation.json")
    (HERE / "recorded.json").write_text(json.dumps(recorded, indent=1) + "\n")
    shutil.rmtree(HERE / "home" / "cache", ignore_errors=True)
