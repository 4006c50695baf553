"""Error against time, for wordshap and its peers: same model, same game, same run."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..data import MOVIES, as_document
from ..explainers import explain
from ..models import DEFAULT_MODEL, DISTILBERT_SST2, MOVIE_MODELS
from . import cases as texts
from .cases import Case
from .peers import LEADING, PEERS, Peer
from .race import Contender, fastest


class Suite(NamedTuple):
    name: str
    cases: list[Case]
    target: float
    seeds: int = 1


def suites(source: str, stock: bool) -> Iterator[Suite]:
    for model, name, count, seeds in (
        (DEFAULT_MODEL, DEFAULT_MODEL, 12, 3),
        (DISTILBERT_SST2, "DistilBERT", 4, 1),
    ):
        cases = [Case(model, text, "probability", stock) for text in texts.sentences(count)]
        yield Suite(f"sentences, {name}", cases, 0.10, seeds)
    for model in MOVIE_MODELS:
        cases = [Case(model, review, "log-odds", stock) for review in texts.reviews(source, 3)]
        yield Suite(f"reviews, {model}", cases, 0.15 if model == DEFAULT_MODEL else 0.20)


def _ours(case: Case, budget: int, seed: int) -> np.ndarray:
    options: dict[str, Any] = {"scale": case.scale, "budget": budget, "seed": seed}
    return explain(case.document, case.model, cache=False, **options).values


def _whole(peer: Peer, case: Case, budget: int, seed: int) -> np.ndarray:
    return peer(case.black_box, case.game.size, budget, seed)


def _split(peer: Peer, case: Case, budget: int, seed: int) -> np.ndarray:
    values = []
    for part in case.game.segments:
        box, share = case.segment_box(part), budget * part.size
        if part.size == 1:  # no peer takes a game of one player
            values.append(np.diff(box(np.array([[0], [1]]))))
        else:
            values.append(peer(box, part.size, min(share, 2**part.size), seed))
    return np.concatenate(values)


def _run(suite: Suite, only: str) -> dict[str, Any]:
    whole_text = len(suite.cases[0].game.segments) > 1
    slow = suite.cases[0].model_name == DISTILBERT_SST2
    first = 48 if whole_text else 256 if slow else 64
    groups = {"ours": [Contender("wordshap", _ours, lambda case: first)]}
    # On a review, less than this leaves a regression undetermined; a permutation needs half.
    walks = {name: 1 if "Permutation" in name else 2 for name in PEERS}
    groups["peer"] = [
        Contender(
            name,
            partial(_whole, PEERS[name]),
            partial(_first_budget, walks[name])
            if whole_text
            else lambda case: first * (4 if slow else 2),
        )
        for name in (LEADING if whole_text or slow else PEERS)
        if only in name
    ]
    if whole_text:
        groups["split"] = [
            Contender(f"{name}, split", partial(_split, PEERS[name]), lambda case: 5)
            for name in LEADING
            if only in name
        ]
    reference_error = np.mean([case.truth_error for case in suite.cases])
    warm_up = replace(suite.cases[0], document=as_document("A short text to load and compile on"))
    result: dict[str, Any] = {"target": suite.target, "reference_error": reference_error}
    for group, contenders in groups.items():
        for contender in contenders:
            contender.run(warm_up, 64, 0)
        best = fastest(contenders, suite.cases, suite.target, suite.seeds)
        result[group] = {"name": best.name, "seconds": best.seconds_to(suite.target)}
    result["curves"] = {each.name: each.curve for group in groups.values() for each in group}
    return result


def _first_budget(walks: int, case: Case) -> int:
    return walks * (2 * case.game.size + 1)


def _line(name: str, result: dict[str, Any]) -> str:
    ours = result["ours"]["seconds"]
    cells = [name, f"{result['target']:.2f}", f"{result['reference_error']:.3f}", f"{ours:.3g} s"]
    for group in ("peer", "split"):
        peer = result.get(group)
        cells += (
            [f"{peer['name']}, {peer['seconds']:.3g} s", f"{peer['seconds'] / ours:.1f}x"]
            if peer
            else ["", ""]
        )
    return f"| {' | '.join(cells)} |"


def _draw(results: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    figure = Figure(figsize=(12, 3.3 * -(-len(results) // 3)), layout="constrained")
    colours: dict[str, str] = {"wordshap": "black"} | {n: f"C{i}" for i, n in enumerate(PEERS)}
    lines = {}
    for index, (name, result) in enumerate(results.items(), start=1):
        axes = figure.add_subplot(-(-len(results) // 3), 3, index, title=name)
        axes.set(xlabel="seconds a text", ylabel="relative error")
        axes.axhline(result["target"], color="grey", linestyle=":")
        for contender, curve in result["curves"].items():
            library, _, split = contender.partition(", ")
            looks = "o--" if split else "o-"
            (lines[contender],) = axes.loglog(
                *zip(*curve, strict=True), looks, color=colours[library]
            )
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=5)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "only", nargs="?", default="", help="run the suites with this in their name"
    )
    parser.add_argument("--movies", default=MOVIES)
    parser.add_argument(
        "--out", type=Path, default=Path("speed"), help="stem of a .json and a .png"
    )
    parser.add_argument("--peer", default="", help="race only the peers with this in their name")
    parser.add_argument("--stock", action="store_true", help="peers get the stock forward pass")
    parser.add_argument("--references", action="store_true", help="only compute and keep those")
    arguments = parser.parse_args()
    print("| Work | Error | Reference | wordshap | Best peer | Ratio | Given our split | Ratio |")
    results = {}
    for suite in (
        each for each in suites(arguments.movies, arguments.stock) if arguments.only in each.name
    ):
        if arguments.references:
            print(suite.name, [round(case.truth_error, 3) for case in suite.cases], flush=True)
            continue
        results[suite.name] = _run(suite, arguments.peer)
        print(_line(suite.name, results[suite.name]), flush=True)
        arguments.out.with_suffix(".json").write_text(json.dumps(results), encoding="utf-8")
        _draw(results, arguments.out.with_suffix(".png"))


if __name__ == "__main__":
    main()
