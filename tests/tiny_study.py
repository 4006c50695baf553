"""A study that takes seconds, on made-up reviews. As a script, it runs it into a folder."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from wordshap.data import Example, as_document
from wordshap.study.pipeline.run import run_study
from wordshap.study.protocol import Protocol, Search

FILLER = [f"w{number}" for number in range(30)]
CUES = {"negative": ["bad", "dull", "poor"], "positive": ["good", "fine", "great"]}
_SEARCH = Search(
    trials=4,
    pairs=1,
    epochs=6,
    hidden_size=(8,),
    input_size=(40,),
    trainable=(8,),
    glove=(),
    batch_size=(8,),
    learning_rate=(0.01, 0.02),
    dropout=(0.1, 0.2),
    selection=(0.2, 0.5),
    continuity=(0.01, 0.02),
)
PROTOCOL = Protocol(
    "tiny",
    {
        "cnn": replace(_SEARCH, trials=12, pairs=3, glove=(6,)),
        "lstm": _SEARCH,
        "transformer": replace(_SEARCH, window=20),
    },
    reviews=8,
    sample=3,
    glove_searches={"cnn": replace(_SEARCH, pairs=2, trainable=(), glove=(6,))},
)


def reviews():
    rng, examples = np.random.default_rng(0), []
    for split, count in (("train", 120), ("val", 40), ("test", 10)):
        for number in range(count):
            label = sorted(CUES)[number % 2]
            words = rng.choice(FILLER, rng.integers(36, 48)).astype(object)
            start = rng.integers(0, 28)
            words[start : start + 8] = rng.choice(CUES[label], 8)
            text, marked = as_document(" ".join(words)), tuple(w in CUES[label] for w in words)
            facts = {"id": f"{split}{number}", "label": label, "rationale": marked, "split": split}
            examples.append(Example(text.text, text.spans, text.sentences, **facts))
    return examples


def run(folder, **how):
    glove, rng = folder.with_name(f"{folder.name}-glove"), np.random.default_rng(1)
    glove.mkdir(exist_ok=True)
    words = [*FILLER, *CUES["negative"], *CUES["positive"]]
    lines = [" ".join([word, *map(str, rng.normal(size=6))]) for word in words]
    (glove / "glove.6B.6d.txt").write_text("\n".join(lines))
    return run_study(PROTOCOL, reviews(), folder, glove, **how)


if __name__ == "__main__":
    run(Path(sys.argv[1]), workers=2)
