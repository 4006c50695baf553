"""Runs whatever jobs a study still lacks."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from ...data import Example
from ...errors import WordshapError
from ...models import ARMS
from ...models.training.splits import digest
from ...progress import Progress, silent
from ...storage import replacing
from ..folder import GLOVE_FOLDER, Study, Trial
from ..protocol import Protocol
from ..selection import leaders
from . import jobs
from .corpus import Corpus, TestReview, prepare
from .glove import centred, downloaded_glove, glove_vectors
from .network import Design, design
from .search import informants, propose
from .workers import Workers, dask_workers, local_workers

_TRIALS_A_PAIR = 8  # a guess at a pair's time, until one has finished


def run_study(
    protocol: Protocol,
    examples: Sequence[Example],
    folder: Path,
    glove: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Study:
    """Run the jobs of ``protocol`` on ``examples`` that ``folder`` does not hold yet.

    ``glove`` is GloVe's archive or folder; it is downloaded if it is needed and not given. The jobs
    run on ``workers`` local processes (one per core by default), or on a Dask ``scheduler``.
    """
    if workers is not None and workers < 1:
        raise WordshapError("There must be at least one worker.")
    corpus, reviews = prepare(examples, protocol)
    studies = [Study(folder)]
    data = digest(examples)
    studies[0].begin(protocol, data)
    if protocol.glove_searches:
        studies.append(Study(folder / GLOVE_FOLDER))
        studies[1].begin(protocol.glove_arm(), data)
    searches = [*protocol.searches.values(), *protocol.glove_searches.values()]
    vectors = {}
    for size in {size for search in searches for size in search.glove}:
        table = glove_vectors(glove or downloaded_glove(progress), size, corpus.words)
        vectors[size] = centred(table, corpus.train.ids)
    try:
        with (
            FileLock(folder / ".lock", blocking=False),
            dask_workers(scheduler) if scheduler else local_workers(workers) as pool,
        ):
            parts = [
                _Part(study, body, corpus, reviews, vectors)
                for study in studies
                for body in study.protocol.searches
            ]
            _work(parts, pool, progress)
    except Timeout as error:
        raise WordshapError(f"The study in {folder} is already running.") from error
    return studies[0]


@dataclass(frozen=True)
class _Job:
    name: str
    make: Callable[[], Callable[[], Any]]
    """Gathers the arguments, which is left until a worker is free."""
    keep: Callable[[Any], None]


class _Part:
    """One architecture's jobs: which are ready, and where their results go."""

    def __init__(
        self,
        study: Study,
        body: str,
        corpus: Corpus,
        reviews: list[TestReview],
        glove: dict[int, np.ndarray],
    ) -> None:
        self.study, self.body, self.search = study, body, study.protocol.searches[body]
        self.corpus, self.reviews, self.glove = corpus, reviews, glove
        if not study.protocol.sample:  # the GloVe arm has the main study's reviews, but no sample
            self.reviews = [review._replace(sampled=False) for review in reviews]
        self.name = body if self.search.trainable else f"{body} (GloVe)"
        self.trials = {trial.number: trial for trial in study.trials(body)}
        self.pair_seconds = {
            number: float(study.pair(body, number)["seconds"].iloc[0])
            for number in study.pair_numbers(body)
        }

    def ready(self) -> Iterator[_Job]:
        missing = [number for number in range(self.search.trials) if number not in self.trials]
        for number in missing:
            if informants(number, self.search) <= missing[0]:
                name = f"{self.name} trial {number + 1} of {self.search.trials}"
                yield _Job(name, partial(self._trial, number), self._keep_trial)
        if missing:
            return
        chosen = leaders(self.trials.values(), self.search.pairs)
        for place, trial in enumerate(chosen, start=1):
            if trial.number not in self.pair_seconds:
                name = f"{self.name} pair {place} of {len(chosen)}"
                yield _Job(name, partial(self._pair, trial), partial(self._keep_pair, trial.number))
        if 0 < len(chosen) == len(self.pair_seconds) and self.study.taus(self.body) is None:
            yield _Job(f"{self.name} rankings", self._taus, partial(self.study.add_taus, self.body))

    def _seed(self, number: int) -> int:
        return self.study.protocol.seed * self.search.trials + number

    def _design(self, number: int, parameters: dict[str, Any]) -> Design:
        return design(self.body, self.search, parameters, self._seed(number), self.glove)

    def _trial(self, number: int) -> Callable[[], Any]:
        history = [self.trials[earlier] for earlier in range(informants(number, self.search))]
        parameters = propose(self.search, history, self._seed(number))
        model, hopeless = self._design(number, parameters), self.study.protocol.hopeless
        return partial(jobs.run_trial, number, parameters, model, self.corpus, hopeless)

    def _keep_trial(self, result: tuple[Trial, bytes]) -> None:
        trial, weights = result
        self.trials[trial.number] = trial
        leading = {each.number for each in leaders(self.trials.values(), self.search.pairs)}
        if trial.number in leading:
            with replacing(self.study.weights(self.body, trial.number)) as draft:
                draft.write_bytes(weights)
        self.study.add_trial(trial)
        for number in self.trials.keys() - leading:
            self.study.weights(self.body, number).unlink(missing_ok=True)

    def _pair(self, trial: Trial) -> Callable[[], Any]:
        weights = None
        with suppress(FileNotFoundError):
            weights = self.study.weights(self.body, trial.number).read_bytes()
        model = self._design(trial.number, trial.parameters)
        second_seed = self.study.protocol.second_seed
        return partial(jobs.run_pair, trial, model, weights, self.corpus, self.reviews, second_seed)

    def _keep_pair(self, number: int, scores: Any) -> None:
        self.study.add_pair(self.body, number, scores)
        self.pair_seconds[number] = float(scores["seconds"].iloc[0])
        self.study.weights(self.body, number).unlink(missing_ok=True)

    def _taus(self) -> Callable[[], Any]:
        pairs = [self.study.pair(self.body, number) for number in sorted(self.pair_seconds)]
        values = [p.loc[p["arm"] == arm, "values"].dropna().tolist() for p in pairs for arm in ARMS]
        return partial(jobs.run_taus, values)

    def seconds(self, guess: float) -> tuple[float, float]:
        """Of one worker: spent on finished jobs, and likely still needed."""
        trials, pairs = [t.seconds for t in self.trials.values()], list(self.pair_seconds.values())
        each = mean(trials or [guess])
        left = (self.search.trials - len(trials)) * each
        left += (self.search.pairs - len(pairs)) * mean(pairs or [_TRIALS_A_PAIR * each])
        return sum(trials) + sum(pairs), left


def _work(parts: Sequence[_Part], pool: Workers, progress: Progress) -> None:
    running: dict[Future[Any], _Job] = {}
    finished = time.monotonic()
    while True:
        slots = pool.slots()
        for job in (job for part in parts for job in part.ready()):
            if len(running) < max(slots, 1) and all(
                job.name != other.name for other in running.values()
            ):
                running[pool.executor.submit(job.make())] = job
        if not running:
            return
        guess = max((trial.seconds for part in parts for trial in part.trials.values()), default=0)
        spent, left = np.sum([part.seconds(guess) for part in parts], axis=0)
        doing = next(iter(running.values())).name
        if not slots:
            doing = "Waiting for a worker"
        elif spent:
            waiting = max(left / slots - (time.monotonic() - finished), 0)
            doing += f", about {timedelta(seconds=round(waiting))} left"
        progress(spent / max(spent + left, 1), doing)
        done = wait(running, timeout=5, return_when=FIRST_COMPLETED).done
        for future in sorted(done, key=lambda each: each.cancelled() or bool(each.exception())):
            job = running.pop(future)
            try:
                result = future.result()
            except Exception as error:  # after those that succeeded were kept
                raise WordshapError(
                    f"{job.name} failed ({error!r}). If memory ran out, use fewer --workers. The"
                    " same command goes on from here."
                ) from error
            job.keep(result)
            finished = time.monotonic()
