"""Progress, Ctrl-C, the GIL, threads and forks."""

import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import QUICK

import evenly


@pytest.fixture
def ctrl_c_soon():
    """Does what Ctrl-C does, once the process has computed for 50 ms."""
    earlier = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    yield lambda: signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, earlier)


def test_progress_rises_to_done(rows):
    seen = []
    evenly.fit(rows, progress=seen.append, **QUICK)
    fractions = [state.fraction for state in seen]
    assert fractions == sorted(fractions)
    assert [state.done for state in seen] == [False] * (len(seen) - 1) + [True]
    assert "train" in {state.stage for state in seen}


def test_the_bar_is_drawn_only_when_asked_for(rows, capsys):
    evenly.fit(rows, **QUICK)
    assert capsys.readouterr() == ("", "")
    evenly.fit(rows, progress=True, **QUICK)
    assert "100%" in capsys.readouterr().err


def test_ctrl_c_stops_a_fit_that_would_run_for_hours(rows, ctrl_c_soon):
    endless = evenly.Fit(rows, max_epochs=10**6, held_out_fraction=0, threads=2)
    ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        endless.run()
    assert not endless.step().done


def test_ctrl_c_stops_scoring_before_the_last_block(model, ctrl_c_soon, monkeypatch):
    calls = []
    monkeypatch.setattr(evenly._model, "call", lambda *a: calls.append(evenly._library.call(*a)))
    ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        model.log_density(np.broadcast_to(np.zeros(3), (1000 * 2**17, 3)), threads=1)
    assert len(calls) < 500


def test_an_interrupted_fit_resumes_to_the_same_model(rows, model):
    def interrupt(state):
        if state.epoch == 1:
            raise KeyboardInterrupt

    fit = evenly.Fit(rows, **QUICK)
    with pytest.raises(KeyboardInterrupt):
        fit.run(interrupt)
    assert fit.run().model.to_bytes() == model.to_bytes()


@pytest.mark.filterwarnings("ignore::evenly.DataWarning")
@pytest.mark.parametrize("reduce", ["none", "pca:2"])
def test_rows_spoiled_between_steps_end_the_fit_with_an_error(rows, reduce):
    for steps in range(1, 14):
        borrowed = rows[:600].copy()
        fit = evenly.Fit(borrowed, reduce=reduce, step_rows=256, **QUICK)
        for _ in range(steps):
            fit.step()
        borrowed[::2] = np.nan
        with pytest.raises(evenly.Error):
            fit.run()


def test_other_threads_run_during_a_call(model):
    # With this interval a thread that waits for the GIL gets it only if the holder lets go.
    many = evenly._arrays.matrix_of(np.broadcast_to(np.zeros(3), (2_000_000, 3)))
    arguments = model._handle, many, None, None, *model._scratch(1), np.empty(many.rows)
    go, events = threading.Event(), []
    bystander = threading.Thread(target=lambda: (go.wait(), events.append("bystander")))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        bystander.start()
        go.set()
        evenly._library.call("model_score", *arguments)
        events.append("scored")
    finally:
        sys.setswitchinterval(interval)
        bystander.join()
    assert events == ["bystander", "scored"]


def test_the_thread_count_changes_no_bit(rows, model):
    assert evenly.fit(rows, threads=3, **QUICK).to_bytes() == model.to_bytes()
    many = np.tile(rows, (50, 1))
    assert_array_equal(model.weigh(many, threads=3), model.weigh(many, threads=1))


def test_threads_share_a_model(model, rows):
    with ThreadPoolExecutor(4) as threads:
        for weights in threads.map(model.weigh, [rows] * 16):
            assert_array_equal(weights, model.weigh(rows))


def test_threads_that_step_one_fit_take_turns(rows, model):
    fit = evenly.Fit(rows, step_rows=256, threads=1, **QUICK)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: fit.run(), range(4)))
    assert fit.model.to_bytes() == model.to_bytes()


def test_threads_that_offer_to_one_collector_lose_no_row(model, rows):
    collector = evenly.Collector(model, keep=50)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(collector.offer, np.split(rows, 40)))
    assert (collector.info.rows, len(set(collector.read()[0]))) == (len(rows), 50)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_fits_with_threads(rows, model):
    with multiprocessing.get_context("fork").Pool(1) as child:
        forked = child.apply_async(evenly.fit, (rows,), {"threads": 2, **QUICK}).get(60)
    assert forked.to_bytes() == model.to_bytes()
