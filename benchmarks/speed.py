"""Error against time, for wordshap and its peers: same model, same game, same run.

All times are processor time on one thread. A peer's is its own time, plus its evaluations at the
speed of full batches. So stored evaluations can be used again without changing the race.
"""

import argparse
import json
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from ..data import MOVIES
from ..explainers import explain
from ..models import DEFAULT_MODEL, DISTILBERT_SST2
from . import samples
from .cases import Case
from .peers import PEERS, Peers
from .race import Attempt, Contender, fastest

OURS = "wordshap"
_SPLIT_PEERS = ("LeverageSHAP", "OddSHAP", "shap Kernel", "shap Permutation")
_MOST_SHAPLEIG_PLAYERS = 400  # with more, its first fit alone takes minutes and gigabytes
_LONG = 50  # players from which a peer's budget starts at a multiple of them


class Suite(NamedTuple):
    name: str
    cases: list[Case]
    targets: tuple[float, ...]
    first_budget: int
    patience: float
    """Seconds of its own time for one text, after which a peer is out of the race."""
    seeds: int = 1
    least_steps: int = 1
    """Budgets that every contender runs, however poor its outlook."""


def suites(source: str) -> Iterator[Suite]:
    large, small = DISTILBERT_SST2, DEFAULT_MODEL
    cases = [Case(large, text, 2_048) for text in samples.short_sentences()]
    yield Suite("DistilBERT, 13 words", cases, (0.10, 0.05), 96, 10, seeds=2, least_steps=4)
    cases = [Case(large, text, 8_192) for text in samples.long_sentences()]
    yield Suite("DistilBERT, 19 to 39 words", cases, (0.10, 0.05), 192, 20, least_steps=2)
    cases = [Case(large, text, 2_048) for text in samples.passages(source)[:3]]
    yield Suite("DistilBERT, 89 to 200 words", cases, (0.45,), 32, 30, least_steps=2)
    cases = [Case(small, text, 2_048) for text in samples.sentences(6)]
    yield Suite(f"{small}, sentences", cases, (0.10,), 64, 2, seeds=2, least_steps=2)
    cases = [Case(small, text, 1_024, "log-odds") for text in samples.reviews(source, 2)[:1]]
    yield Suite(f"{small}, a review", cases, (0.15,), 32, 20)


def _ours(case: Case, budget: int, seed: int) -> Attempt:
    started = time.process_time()
    e = explain(case.document, case.model, scale=case.scale, budget=budget, seed=seed, cache=False)
    return Attempt(e.values, time.process_time() - started, e.evaluations, e.errors)


def _whole(peers: Peers, name: str, patience: float, case: Case, budget: int, seed: int) -> Attempt:
    values, own, count = peers.run(name, case.black_box, case.game.size, budget, seed, patience)
    return Attempt(values, own + count * case.seconds_per_evaluation, count)


def _split(peers: Peers, name: str, patience: float, case: Case, budget: int, seed: int) -> Attempt:
    """The peer explains each sentence by itself, with ``budget`` evaluations for each word."""
    values, seconds, evaluations = [], 0.0, 0.0
    for index, segment in enumerate(case.game.segments):
        box, share = case.segment_box(index), min(budget * segment.size, 2**segment.size)
        if segment.size == 1:  # no peer takes a game of one player
            found, own, count = np.diff(box(np.array([[False], [True]]))), 0.0, 2
        else:
            found, own, count = peers.run(name, box, segment.size, share, seed, patience)
        values.append(found)
        seconds += own
        evaluations += count * segment.words / case.game.words_read
    seconds += evaluations * case.seconds_per_evaluation
    return Attempt(np.concatenate(values), seconds, evaluations)


def _contenders(suite: Suite, peers: Peers) -> dict[str, list[Contender]]:
    def first_budget(case: Case) -> int:
        """On a long text, less than this leaves a regression undetermined."""
        return 2 * (2 * case.game.size + 1) if case.game.size > _LONG else suite.first_budget

    groups = {
        "ours": [Contender(OURS, _ours, lambda case: suite.first_budget)],
        "peer": [
            Contender(name, partial(_whole, peers, name, suite.patience), first_budget)
            for name in PEERS
            if name != "ShaplEIG" or suite.cases[0].game.size <= _MOST_SHAPLEIG_PLAYERS
        ],
    }
    if len(suite.cases[0].game.segments) > 1:
        groups["split"] = [
            Contender(f"{name}, split", partial(_split, peers, name, suite.patience), lambda _: 4)
            for name in _SPLIT_PEERS
        ]
    return groups


def _race(suite: Suite, peers: Peers) -> dict[str, Any]:
    groups = _contenders(suite, peers)
    explain("Load the model, and warm it up.", suite.cases[0].model, budget=40, cache=False)
    for case in suite.cases:
        print(f"    {case.seconds_per_evaluation:.2g} s per evaluation", flush=True)
    for name in PEERS:
        peers.run(name, lambda present: present @ np.arange(5.0), 5, 12, 0, np.inf)
    everyone = [contender for group in groups.values() for contender in group]
    winners: dict[float, dict[str, tuple[str, float]]] = {target: {} for target in suite.targets}
    for group, contenders in groups.items():
        for contender in contenders:
            while len(contender.curve) < suite.least_steps and not contender.gave_up:
                contender.step(suite.cases, suite.seeds)
        for target in suite.targets:
            best = fastest(contenders, suite.cases, target, suite.seeds)
            winners[target][group] = best.name, best.seconds_to(target)
    return {
        "reference_error": np.mean([case.truth_error for case in suite.cases]),
        "winners": winners,
        "curves": {each.name: each.curve for each in everyone if each.curve},
        "too_slow": [each.name for each in everyone if each.gave_up],
    }


def _print(name: str, result: dict[str, Any]) -> None:
    for target, winners in result["winners"].items():
        ours = winners["ours"][1]
        cells = [name, f"{target:.2f}", f"{result['reference_error']:.3f}", f"{ours:.3g} s"]
        for group in ("peer", "split"):
            peer, seconds = winners.get(group, (None, 0))
            cells += [f"{peer}, {seconds:.3g} s", f"{seconds / ours:.1f}x"] if peer else ["", ""]
        print(f"| {' | '.join(cells)} |", flush=True)
    for contender, curve in result["curves"].items():
        steps = [
            f"{point.error:.3f} at {point.evaluations:,.0f}"
            + (f" ({point.coverage:.0%} covered)" if contender == OURS else "")
            for point in curve
        ]
        print(f"    {contender}: {', '.join(steps)}", flush=True)


def _draw(results: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    rows = -(-len(results) // 3)
    figure = Figure(figsize=(12, 3.3 * rows), layout="constrained")
    colours = {OURS: "black"} | {name: f"C{index}" for index, name in enumerate(PEERS)}
    lines = {}
    for index, (name, result) in enumerate(results.items(), start=1):
        axes = figure.add_subplot(rows, 3, index, title=name)
        axes.set(xlabel="seconds per text", ylabel="relative error")
        for target in result["winners"]:
            axes.axhline(float(target), color="grey", linestyle=":")
        for contender, curve in result["curves"].items():
            library, _, split = contender.partition(", ")
            seconds, errors, *_ = zip(*curve, strict=True)
            looks = "o--" if split else "o-"
            (lines[contender],) = axes.loglog(seconds, errors, looks, color=colours[library], ms=4)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 3)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=6)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter with peer_requirements.txt installed")
    parser.add_argument("--only", default="", help="run the suites with this in their name")
    parser.add_argument("--movies", default=MOVIES)
    parser.add_argument(
        "--out", type=Path, default=Path("speed"), help="stem of a .json and a .png, added to"
    )
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    stored = arguments.out.with_suffix(".json")
    results = json.loads(stored.read_text(encoding="utf-8")) if stored.exists() else {}
    print("| Work | Error | Reference | wordshap | Best peer | Ratio | Given our split | Ratio |")
    with closing(Peers(arguments.python)) as peers:
        for suite in (each for each in suites(arguments.movies) if arguments.only in each.name):
            results[suite.name] = _race(suite, peers)
            stored.write_text(json.dumps(results), encoding="utf-8")
            _print(suite.name, results[suite.name])
            _draw(results, arguments.out.with_suffix(".png"))


if __name__ == "__main__":
    main()
