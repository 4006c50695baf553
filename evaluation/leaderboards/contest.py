"""Runs a leaderboard text by text, so that it can be stopped and resumed."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from ...data import as_examples
from ...errors import WordshapError
from ...explainers import cache as store
from ...models import DEFAULT_MODEL, Model, load_model
from ...options import DEFAULT_CHECKS, Options
from ...progress import Progress, silent
from ..scoring import caveats
from .attributions import Attributions
from .checkpoint import Checkpoint
from .entrants import BASELINES, Entrant, default_methods, digest, entrants
from .results import Entry, Leaderboard
from .trials import Figures, Task, Trial

_SHARED_OPTIONS = ("removal", "scale", "unit", "seed", "tolerance", "background", "fixed")
_DIGITS = 6


class Contest:
    """A leaderboard in the making. ``run`` goes on from where it was stopped."""

    def __init__(
        self,
        examples: Any,
        model: Any,
        methods: Any = None,
        *,
        attributions: Mapping[str, Any] | None = None,
        limit: int | None = None,
        equal_budget: int | bool = True,
        checks: int = DEFAULT_CHECKS,
        checkpoint: str | Path | None = None,
        cache: bool = True,
        **options: Any,
    ) -> None:
        """``leaderboard`` describes the parameters. Nothing is measured until ``run`` is called."""
        _check(options, limit, equal_budget, checks)
        if attributions is not None and not isinstance(attributions, Mapping):
            raise WordshapError('Give attributions a name, as in attributions={"mine": values}.')
        self.model = load_model(model)
        # Attributions that come as a list are matched by position, so no text may be skipped.
        self.examples = as_examples(examples, skip_empty=not attributions)
        options["scale"] = options.get("scale") or self.model.scales[0]
        checked = Options(**options)
        self._options = {name: vars(checked)[name] for name in _SHARED_OPTIONS}
        self._equal_budget, self._checks = equal_budget, checks
        if methods is None:
            methods = default_methods(self.model, checked.removal)
        self._entrants = entrants(methods)
        self._attributions = [
            Attributions(str(name), source, self.examples)
            for name, source in (attributions or {}).items()
        ]
        names = [each.name for each in self._entrants] + [each.name for each in self._attributions]
        if not names or len({*names, *BASELINES}) < len(names) + len(BASELINES):
            raise WordshapError(
                "A leaderboard needs a method, and each needs a name of its own that is none of"
                f" {', '.join(BASELINES)}."
            )
        # In random order, so that a run which was stopped is a fair sample.
        self._order = np.random.default_rng(0).permutation(len(self.examples))[:limit].tolist()
        for attribution in self._attributions:  # a mistake in them should show at once
            for index in self._order:
                attribution.of(index, self.examples[index])

        settings = {name: checked.keywords()[name] for name in _SHARED_OPTIONS}
        settings["background"] = checked.background and digest(checked.background)
        settings["equal_budget"] = np.array(equal_budget).item()
        self.leaderboard = Leaderboard(
            self.model.name, self.model.head.has_probabilities, names, settings, self._caveats()
        )
        """The results of the texts that are done."""
        self._revision = self.model.revision if cache else None
        self._checkpoint = Checkpoint(checkpoint, self.leaderboard)

    @property
    def total(self) -> int:
        return len(self._order)

    @property
    def done(self) -> int:
        return len(self.leaderboard.texts)

    def run(self, progress: Progress = silent, until: int | None = None) -> Leaderboard:
        """Measure the texts that are left, or as many as bring ``done`` to ``until``."""
        try:
            for index in self._order[self.done : until]:
                self.leaderboard.texts.append(self._measure(index, progress))
        finally:
            self._checkpoint.save()
        if self.done == self.total:
            self._refuse_if_nothing_ran()
        return self.leaderboard

    def _refuse_if_nothing_ran(self) -> None:
        board = self.leaderboard
        ran = board.entries()["method"].isin(board.methods)
        if not ran.any():
            raise WordshapError(" ".join(board.failures()) or "There are no texts to score.")

    def _caveats(self) -> list[str]:
        marked = next((each for each in self.examples if each.has_rationale), None)
        notes = caveats(self.model, marked) if marked else []
        if self._checks and not self._has_weights:
            notes.append("A function's weights cannot be randomised, so that check is left out.")
        return notes

    @property
    def _has_weights(self) -> bool:
        return hasattr(self.model.backend, "network")

    @cached_property
    def _randomized(self) -> Model | None:
        if not self._has_weights:
            return None
        from .randomizing import randomized  # PyTorch is slow to import

        return randomized(self.model, self._options["seed"])

    def _measure(self, index: int, progress: Progress) -> dict[str, Any]:
        """One text's record, as ``Leaderboard.texts`` holds it."""
        example, doing = self.examples[index], f"Text {self.done + 1:,} of {self.total:,}"
        progress(self.done / self.total, doing)
        try:
            trial = Trial(example, self.model, self._options)
        except WordshapError as error:
            return {"id": example.id, "failure": str(error), "notes": [], "entries": []}
        record = {
            "id": example.id,
            "fingerprint": trial.fingerprint,
            "model_answers": trial.model_answers,
            "notes": trial.notes,
        }
        tasks, entries = self._tasks(index, trial), []
        for number, task in enumerate(tasks):
            share = (self.done + number / len(tasks)) / self.total
            report = partial(_report, progress, share, f"{doing}: {task.method}")
            entry = self._checkpoint.find(record, task) or self._entry(trial, task, report)
            self._checkpoint.add(record, entry)
            entries.append(entry)
        return record | {"entries": entries}

    def _tasks(self, index: int, trial: Trial) -> list[Task]:
        tasks = []
        for entrant in self._entrants:
            task = partial(Task, entrant.name, entrant.identity, isinstance(entrant.method, str))
            tasks.append(task("default", partial(trial.at_default_cost, entrant)))
            if self._equal_budget:
                is_chosen = self._equal_budget is not True
                budget = self._equal_budget if is_chosen else trial.least_common_budget
                tasks.append(task("equal", partial(trial.at_equal_cost, entrant, budget)))
            if self.done < self._checks:
                tasks.append(task("checks", partial(self._run_checks, trial, entrant)))
        for attribution in self._attributions:
            values = attribution.of(index, trial.example)
            measure = _instant(partial(trial.of_values, values))
            tasks.append(Task(attribution.name, digest(values.tolist()), True, "default", measure))
        for name in BASELINES:
            if name != "human" or trial.has_rationale:
                tasks.append(
                    Task(name, name, True, "default", _instant(partial(trial.of_baseline, name)))
                )
        return tasks

    def _run_checks(self, trial: Trial, entrant: Entrant, progress: Progress) -> Figures:
        return trial.checks(entrant, self._randomized, progress)

    def _entry(self, trial: Trial, task: Task, progress: Progress) -> Entry:
        """The task's figures from the cache, or measured now."""
        names = {"method": task.method, "identity": task.identity, "run": task.run}
        is_cached = self._revision is not None and task.can_be_cached
        settings = self.leaderboard.settings
        key = store.key(self._revision, settings, trial.fingerprint, task.identity, task.run)
        if is_cached and (stored := store.read([key])):
            return names | json.loads(stored[key])
        progress(0, "")
        try:
            figures = task.measure(progress)
        except WordshapError as error:
            return names | {"failure": str(error)}
        figures = {name: _rounded(figure) for name, figure in figures.items()}
        if is_cached:
            store.write({key: json.dumps(figures).encode()})
        return names | figures


def _report(progress: Progress, share: float, doing: str, *_: object) -> None:
    progress(share, doing)


def _instant(measure: Callable[[], Figures]) -> Callable[[Progress], Figures]:
    return lambda progress: measure()


def _rounded(figure: Any) -> Any:
    if isinstance(figure, list):
        return [_rounded(item) for item in figure]
    return float(f"{figure:.{_DIGITS}g}")


def _check(options: Mapping[str, Any], limit: Any, equal_budget: Any, checks: Any) -> None:
    if unknown := sorted(options.keys() - set(_SHARED_OPTIONS)):
        raise WordshapError(
            f"A leaderboard takes no {unknown[0]}. Its methods share {', '.join(_SHARED_OPTIONS)},"
            " and equal_budget gives them one budget."
        )
    if limit is not None and not (isinstance(limit, Integral) and int(limit) > 0):
        raise WordshapError("The limit must be a whole number of texts, 1 or more.")
    if not (isinstance(checks, Integral) and int(checks) >= 0):
        raise WordshapError("The checks must be a whole number of texts, 0 or more.")
    if equal_budget and equal_budget is not True:
        Options(budget=equal_budget)  # it checks the budget


def leaderboard(
    examples: Any,
    model: Any = DEFAULT_MODEL,
    methods: Any = None,
    *,
    attributions: Mapping[str, Any] | None = None,
    limit: int | None = None,
    equal_budget: int | bool = True,
    checks: int = DEFAULT_CHECKS,
    checkpoint: str | Path | None = None,
    cache: bool = True,
    progress: Progress = silent,
    **options: Any,
) -> Leaderboard:
    """Find out which attribution method to trust on a model and a dataset.

    Each method is scored on faithfulness and plausibility (DeYoung et al. 2020), on stability, on
    whether it notices random weights (Adebayo et al. 2018), and on cost, beside three baselines.

    Args:
        examples: A dataset's Examples, or anything that ``load_dataset`` takes.
        model: A loaded model, or anything that ``load_model`` takes. It is not changed.
        methods: A list of our methods' names and of your own functions from a ``Game`` to one value
            per player, or a mapping from names to either. "auto-by-phrase" is "auto" with that
            unit. By default they are one method of each family that suits the model.
        attributions: By name, values that were computed elsewhere, toward the predicted class. Each
            is a list with one array per example, a mapping from ids, or a JSON Lines file.
        limit: Score only this many texts, drawn at random. A larger sample holds every smaller one.
        equal_budget: The evaluations that every method gets in the comparison at equal cost. True
            is the fewest that all can run on, and False leaves that comparison out.
        checks: On how many texts to test stability and random weights.
        checkpoint: A JSON file that the results are written to as they come, and resumed from.
        cache: Whether the disk cache keeps the results, so that the same call goes on after a stop.
            It keeps nothing of a function, be that the model or a method.
        progress: Called with the share done and a description, as the work goes on.
        **options: ``explain``'s removal, scale, unit, seed, tolerance, background and fixed.
    """
    contest = Contest(
        examples,
        load_model(model, progress),
        methods,
        attributions=attributions,
        limit=limit,
        equal_budget=equal_budget,
        checks=checks,
        checkpoint=checkpoint,
        cache=cache,
        **options,
    )
    return contest.run(progress)
