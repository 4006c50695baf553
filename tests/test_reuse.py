"""Nothing is evaluated twice: within a run, across choices, edits and refinements, or restarts."""

import shutil
import stat
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from safetensors.torch import load_file, save_file

import wordshap
from wordshap import explain
from wordshap.explainers import cache
from wordshap.explainers.threads import turn
from wordshap.models import model_folders
from wordshap.options import refined

FIRST = "The first half of this long film drags so badly that I nearly left the hall."
SECOND = "Yet the ending, when it finally comes, is as lovely as anything made in this year."
TEXT = f"{FIRST} {SECOND}"


@pytest.mark.parametrize("method", ["auto", "permutation", "lime"])
def test_no_input_is_scored_twice(bert, model_inputs, method):
    explain(f"{TEXT} {FIRST}", bert, method=method, budget=300, cache=False)
    assert len(model_inputs) == len(set(model_inputs)) > 100


@pytest.mark.parametrize("text", [FIRST, TEXT])
def test_changing_target_or_scale_runs_no_model(bert, model_inputs, text):
    negative = explain(text, bert, target="negative")
    model_inputs.clear()
    positive = explain(text, bert, target="positive")
    explain(text, bert, scale="log-odds", interactions=True)
    assert model_inputs == []
    np.testing.assert_allclose(positive.values, -negative.values, atol=1e-9)


def test_editing_a_sentence_evaluates_only_that_sentence(bert, model_inputs):
    explain(f"{TEXT} {'It is fine. ' * 5}", bert)
    model_inputs.clear()
    explain(f"Oh no! {TEXT} {'It is fine. ' * 5}", bert)
    assert len(model_inputs) == 2**3


@pytest.mark.parametrize("options", [{}, {"budget": 100}])
def test_refining_goes_on_from_the_evaluations_made(bert, model_inputs, options):
    rough = explain(SECOND, bert, **options)
    sharp = explain(SECOND, bert, **refined(options, rough.relative_error, 18))
    assert sharp.relative_error < rough.relative_error / 1.2
    assert len(model_inputs) == sharp.evaluations > rough.evaluations


def test_the_cache_changes_no_result(bert):
    explain(TEXT, bert, budget=500)
    after_other_work, again, afresh = (
        explain(TEXT, bert),
        explain(TEXT, bert),
        explain(TEXT, bert, cache=False),
    )
    assert again.to_dict() == after_other_work.to_dict()
    np.testing.assert_allclose(again.values, afresh.values, atol=1e-5)


def test_an_interrupted_run_keeps_its_evaluations(bert, model_inputs):
    def stop(share, doing):
        if len(model_inputs) > 50:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        explain(FIRST, bert, budget=400, progress=stop)
    explain(FIRST, bert, budget=400)
    assert len(model_inputs) == 400


def test_estimates_come_first_and_sharpen(bert, monkeypatch):
    monkeypatch.setattr("wordshap.progress.Pace.is_due", lambda self: True)
    seen = []
    final = explain(TEXT, bert, budget=400, on_estimate=seen.append)
    assert seen[0].evaluations < 50 and seen[0].relative_error > 2 * final.relative_error
    assert all(e.base_value + e.values.sum() == pytest.approx(e.output) for e in seen)


def test_new_weights_in_the_same_folder_are_not_served_old_results(tmp_path):
    folder = shutil.copytree(model_folders()["cnn-zero_intrinsic"], tmp_path / "mine")
    before = explain(FIRST, folder, scale="log-odds", target="negative")
    weights = load_file(folder / "model.safetensors")
    weights |= {name: -weights[name] for name in ("head.weight", "head.bias")}
    save_file(weights, folder / "model.safetensors")
    after = explain(FIRST, folder, scale="log-odds", target="negative")
    assert after.revision != before.revision and after.output == pytest.approx(-before.output)


def test_the_cache_is_bounded_private_and_survives_damage(home, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 200_000)
    for index in range(40):
        cache.write({cache.key(index): bytes([index]) * 20_000})
    (file,) = (home / "cache").iterdir()
    assert file.stat().st_size < 250_000 and stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(cache.read([cache.key(0), cache.key(39)])) == [cache.key(39)]
    file.write_bytes(file.read_bytes().replace(bytes([39]) * 100, bytes(100), 1))
    assert cache.read([cache.key(39)]) == {}
    file.write_bytes(b"rubbish" * 1000)
    assert wordshap.explain("Fine.").words == ("Fine", ".")
    cache.write({b"key": b"value"})
    assert cache.read([b"key"]) == {b"key": b"value"}


@pytest.mark.parametrize("method", ["partition", "kernel", "permutation"])
def test_a_shap_run_held_up_by_its_model_blocks_no_other_and_changes_none(method):
    waiting, go_on = threading.Event(), threading.Event()

    def chances(texts):
        return [(zlib.crc32(text.encode()) % 98 + 1) / 100 for text in texts]

    def slow(texts):
        if len(texts) > 2:
            waiting.set()
            assert go_on.wait(60)
        return chances(texts)

    run = partial(wordshap.explain, "a b c d e f g h i j k l", method=method, budget=80)
    alone = run(chances).values
    with ThreadPoolExecutor() as pool:
        held = pool.submit(run, slow)
        assert waiting.wait(60)
        other = run(chances, seed=1)
        assert not held.done()
        go_on.set()
    np.testing.assert_array_equal(held.result().values, alone)
    np.testing.assert_array_equal(other.values, run(chances, seed=1).values)


def test_large_jobs_wait_their_turn_and_small_ones_do_not():
    def give_up(share, doing):
        raise TimeoutError(doing)

    with turn(30_000, None, give_up), turn(100, 100_000, give_up):
        with turn(2_000, None, give_up):
            pass
        with pytest.raises(TimeoutError, match="Waiting"), turn(30_000, None, give_up):
            pass
    with turn(30_000, None, give_up):
        pass
