"""The study's pipeline, whole: on local cores, killed and resumed, and on Dask."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import nullcontext
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
import tiny_study
from distributed import Client, LocalCluster
from filelock import FileLock

from wordshap import WordshapError
from wordshap.cli import main
from wordshap.study.folder import Study, Trial
from wordshap.study.pipeline.corpus import prepare
from wordshap.study.pipeline.glove import glove_vectors
from wordshap.study.pipeline.network import design, train
from wordshap.study.pipeline.run import run_study
from wordshap.study.pipeline.search import propose
from wordshap.study.protocol import PRESETS, Protocol
from wordshap.study.selection import leaders

BODIES = tuple(tiny_study.PROTOCOL.searches)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    reports = []
    folder = tmp_path_factory.mktemp("studies") / "unbroken"
    study = tiny_study.run(folder, workers=2, progress=lambda *report: reports.append(report))
    assert any("left" in doing for _, doing in reports) and reports[-1][0] > 0.5
    return study


def assert_same(first, second):
    for body in BODIES:
        timeless = [[replace(t, seconds=0) for t in each.trials(body)] for each in (first, second)]
        assert timeless[0] == timeless[1]
        assert first.pair_numbers(body) == second.pair_numbers(body)
        for number in first.pair_numbers(body):
            pairs = (each.pair(body, number).drop(columns="seconds") for each in (first, second))
            pd.testing.assert_frame_equal(*pairs)
        np.testing.assert_equal(first.taus(body), second.taus(body))


def test_the_pairs_are_the_most_accurate_selective_trials(unbroken):
    trials, chosen = unbroken.trials("cnn"), unbroken.pair_numbers("cnn")
    selective = [trial for trial in trials if trial.outcome == "eligible"]
    assert len(trials) == 12 and len(chosen) == 3
    assert all(0.05 <= trial.kept_share <= 0.6 for trial in selective)
    passed_over = [trial.accuracy for trial in selective if trial.number not in chosen]
    assert min(trials[number].accuracy for number in chosen) >= max(passed_over, default=0)
    assert {trial.parameters["embedding"] for trial in trials} == {"trainable-8", "glove-6"}
    assert not list(unbroken.folder.glob("weights/*"))

    scores = unbroken.pair("cnn", chosen[0])
    assert scores.groupby(["variant", "seed"]).size().to_dict() == {
        ("converged", 0): 6,
        ("frozen", 0): 6,
        ("partition", 0): 16,
        ("partition", 1): 16,
    }
    # The cues are the rationale, and all that there is to learn.
    assert scores["top_5"].mean() > scores["top_5_chance"].mean() + 0.3


def test_killed_twice_it_neither_loses_nor_repeats_a_job(unbroken, tmp_path):
    folder, finished = tmp_path / "killed", {}
    for awaited in ("trials/cnn-0004.json", "pairs/cnn-*.parquet"):
        process = subprocess.Popen([sys.executable, tiny_study.__file__, folder])
        while not any(folder.glob(awaited)):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
        process.wait()
        finished = {p: p.stat().st_mtime_ns for p in folder.glob("[tp]*s/[!.]*")} | finished
        for weights in folder.glob("weights/*.safetensors"):  # as on a fresh clone of the folder
            weights.unlink()
    assert not Study(folder).taus("transformer")
    assert_same(tiny_study.run(folder, workers=1), unbroken)
    assert {path: path.stat().st_mtime_ns for path in finished} == finished


def test_on_dask_with_a_worker_killed_mid_run(unbroken, tmp_path):
    where = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **where) as cluster,
        Client(cluster) as client,
    ):
        pids, killed = client.run(os.getpid), []

        def kill_a_busy_worker(share, doing):
            if "pair" in doing and not killed:
                for worker in [name for name, jobs in client.processing().items() if jobs][:1]:
                    os.kill(pids[worker], signal.SIGKILL)
                    killed.append(worker)

        address = cluster.scheduler_address
        study = tiny_study.run(tmp_path / "dask", scheduler=address, progress=kill_a_busy_worker)
    assert killed
    assert_same(study, unbroken)


def test_the_report_of_a_finished_and_an_unfinished_study(unbroken, tmp_path, capsys):
    assert main(["study", "report", str(unbroken.folder), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    pairs = pd.concat(unbroken.pair("cnn", number) for number in unbroken.pair_numbers("cnn"))
    first = pairs[(pairs["variant"] == "partition") & (pairs["seed"] == 0)]
    assert report["cnn"]["accuracy"] == pytest.approx(
        first.groupby("arm")["correct"].mean().to_dict()
    )
    assert (report["cnn"]["trials"], report["cnn"]["pairs"], report["lstm"]["trials"]) == (12, 3, 4)
    assert (report["cnn"]["glove_pairs"], report["lstm"]["glove_pairs"]) == (2, 0)
    arm = unbroken.glove_arm
    with_glove = pd.concat(arm.pair("cnn", number) for number in arm.pair_numbers("cnn"))
    assert set(with_glove["variant"]) == {"partition"}
    assert report["cnn"]["glove_effects"][0]["glove"] == pytest.approx(with_glove["correct"].mean())
    assert main(["study", "report", str(unbroken.folder)]) == 0
    assert report["answer"][0] in capsys.readouterr().out
    assert main(["study", "report", str(arm.folder)]) == 0  # as the preset glove ends
    assert "second seed" not in capsys.readouterr().out

    begun = Study(tmp_path / "begun")
    begun.begin(tiny_study.PROTOCOL, "")
    begun.add_trial(unbroken.trials("cnn")[0])
    assert main(["study", "report", str(begun.folder)]) == 0
    assert "unfinished: 1 of 20 trials" in capsys.readouterr().out
    (begun.folder / "trials" / "cnn-0001.json").write_text("{")
    assert main(["study", "report", str(begun.folder)]) == 1
    assert "cnn-0001.json is damaged" in capsys.readouterr().err


def test_a_folder_is_not_shared_with_another_study_or_run(unbroken):
    other = replace(tiny_study.PROTOCOL, searches={"lstm": tiny_study.PROTOCOL.searches["lstm"]})
    with pytest.raises(WordshapError, match="other settings"):
        run_study(other, tiny_study.reviews(), unbroken.folder)
    with FileLock(unbroken.folder / ".lock"), pytest.raises(WordshapError, match="already running"):
        tiny_study.run(unbroken.folder)


@pytest.mark.parametrize(
    ("glove", "centred", "resumes"), [((6,), False, False), ((6,), True, True), ((), False, True)]
)
def test_a_version_1_folder_opens_and_resumes_unless_its_glove_was_uncentred(
    tmp_path, glove, centred, resumes
):
    search = replace(tiny_study.PROTOCOL.searches["cnn"], glove=glove)
    stored = {"version": 1, "data": "d", "name": "old", "searches": {"cnn": asdict(search)}}
    (tmp_path / "study.json").write_text(json.dumps(stored | {"centre_glove": centred}))
    protocol = Protocol("old", {"cnn": search})
    assert Study(tmp_path).protocol == protocol
    with nullcontext() if resumes else pytest.raises(WordshapError, match="without centring"):
        Study(tmp_path).begin(protocol, "d")


def test_the_search_learns_to_keep_to_its_constraint():
    """Accuracy is highest where the generator keeps everything, and that must not attract it."""
    search, history = PRESETS["thesis"].searches["cnn"], []
    for number in range(40):
        chosen = propose(replace(search, trials=80), history, number)
        selects = chosen["selection"] > 0.3
        outcome = (0.7, 0.3, "eligible") if selects else (0.9, 1.0, "excluded")
        history.append(Trial("cnn", number, chosen, *outcome, 0))
    assert sum(trial.outcome == "eligible" for trial in history[20:]) > 12  # by chance, 5
    assert {trial.outcome for trial in leaders(history, 40)} == {"eligible"}


def test_glove_is_read_from_its_archive_and_stays_fixed(tmp_path):
    corpus, _ = prepare(tiny_study.reviews(), tiny_study.PROTOCOL)
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("glove.6B.2d.txt", 'good 1 2\n" 9 9\nbad -3 0\n')
    vectors = glove_vectors(tmp_path / "glove.zip", 2, corpus.words)
    assert [vectors[corpus.words.index(word)].tolist() for word in ("good", "w1")] == [
        [1, 2],
        [-1, 1],
    ]
    with pytest.raises(WordshapError, match=r"glove\.6B\.3d\.txt"):
        glove_vectors(tmp_path / "glove.zip", 3, corpus.words)

    search = replace(tiny_study.PROTOCOL.searches["cnn"], trainable=(), glove=(2,), epochs=2)
    model = train(design("cnn", search, propose(search, [], 0), 0, {2: vectors}), corpus)
    np.testing.assert_array_equal(model.network.embedding.weight[1:].cpu(), vectors[1:])


@pytest.mark.parametrize("body", BODIES)
def test_the_theses_larger_networks_train(body):
    search = replace(PRESETS["thesis"].searches[body], epochs=4, input_size=(40,), glove=())
    corpus, _ = prepare(tiny_study.reviews(), tiny_study.PROTOCOL)
    awkward = {"embedding": "trainable-50", "heads": search.heads[-1], "layers": search.layers[0]}
    parameters = propose(search, [], 0) | awkward | {"learning_rate": 1e-3, "batch_size": 4}
    parameters |= {"selection": 0.01, "continuity": 0.01}
    assert train(design(body, search, parameters, 0, {}), corpus).accuracy > 0.6
