"""A survey's top words with the method quick, against explaining each text at default settings."""

import argparse
import time
import warnings
from typing import Any

import numpy as np
import torch

from ..data import load_dataset
from ..evaluation import Survey, survey
from ..models import DEFAULT_MODEL, load_model
from ..options import Options

_TOP = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", help="a dataset without rationales, such as SST-2's development set"
    )
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--texts", type=int, default=500)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    examples, model = load_dataset(arguments.data)[: arguments.texts], load_model(arguments.model)

    def timed(**options: Any) -> tuple[Survey, float]:
        started = time.process_time()
        return survey(examples, model, cache=False, **options), time.process_time() - started

    quick, quick_seconds = timed()
    # Any other tolerance than the default one keeps the method auto.
    full, full_seconds = timed(tolerance=float(np.nextafter(Options.tolerance, 0)))
    ours, theirs = (each.words().set_index(["class", "word"]) for each in (quick, full))
    top, quick_top = (each.groupby("class").head(_TOP).index for each in (theirs, ours))
    shift = np.linalg.norm(ours["reliance"][top] - theirs["reliance"][top])
    margins = [np.linalg.norm(each["reliance_margin"][top]) for each in (ours, theirs)]
    print(
        f"{quick_seconds:.1f} s against {full_seconds:.1f} s: {full_seconds / quick_seconds:.1f}x"
    )
    print(f"Top words in common: {len(top.intersection(quick_top))} of {len(top)}")
    print(f"Their figures move by {shift / np.linalg.norm(theirs['reliance'][top]):.1%}")
    print(f"That is {shift / margins[1]:.0%} of their margins")
    print(f"The margins change by {margins[0] / margins[1] - 1:+.1%}")


if __name__ == "__main__":
    main()
