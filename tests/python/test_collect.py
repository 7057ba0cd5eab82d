import gc
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import QUICK, blobs

import evenly

STREAM, CLASSES = blobs(6000, seed=2)


def test_a_rate_is_held_and_spent_on_the_rare_rows(model):
    decisions = evenly.Collector(model, rate=0.1).offer(STREAM)
    assert decisions.keep.mean() == pytest.approx(0.1, rel=0.15)
    assert CLASSES[decisions.keep].mean() > 0.2
    assert_allclose(decisions.log_density, model.log_density(STREAM), atol=1e-3)


def test_a_reservoirs_slots_hold_the_rows_that_it_reads_out(model):
    collector = evenly.Collector(model, keep=20)
    slots = np.full(20, -1)
    for number, row in enumerate(STREAM[:500]):
        if decision := collector.offer_one(row):
            slots[decision.slot] = number
    assert_array_equal(collector.read()[0], slots)


def test_a_far_row_is_novel_and_a_shift_raises_an_alarm(model):
    collector = evenly.Collector(model, rate=0.1)
    assert not collector.offer(STREAM[:1000]).drift.any()
    assert collector.offer_one([50, -50, 50]).novel
    assert collector.offer(STREAM[1000:2000] - 3).drift.any()


@pytest.mark.parametrize(
    ("options", "method"),
    [({}, "cover"), ({"before": 2}, "cover"), ({"tau": 0.5}, "rare"), (QUICK, "rare")],
)
def test_the_method_is_cover_unless_an_option_needs_rare(options, method):
    assert evenly.Collector(columns=3, rate=0.1, **options).info.method == method


def test_with_a_model_the_method_is_rare_unless_it_is_named(model):
    assert evenly.Collector(model, rate=0.1).info.method == "rare"
    assert evenly.Collector(model, rate=0.1, method="cover").info.method == "cover"


def test_the_default_keeps_covers_rows_and_still_gives_densities():
    default = evenly.Collector(columns=3, rate=0.1)
    bare = evenly.Collector(columns=3, rate=0.1, method="cover")
    decisions, without = default.offer(STREAM[:400]), bare.offer(STREAM[:400])
    assert_array_equal(decisions.keep, without.keep)
    expected = default.model.log_density(STREAM[300:400])
    assert_allclose(decisions.log_density[300:], expected, atol=1e-3)
    assert np.isnan(without.log_density).all()
    with pytest.raises(evenly.UnsupportedError, match="densities"):
        _ = bare.model


def test_a_cold_start_decides_alike_however_the_rows_are_batched():
    whole, pieces = (evenly.Collector(columns=3, rate=0.1, **QUICK) for _ in range(2))
    expected = whole.offer(STREAM).keep
    kept = [pieces.offer(batch).keep for batch in np.array_split(STREAM, 17)]
    assert_array_equal(np.concatenate(kept), expected)
    assert CLASSES[expected].mean() > 0.15
    assert whole.model.info.columns == 3


def test_without_auto_refit_only_steps_fit():
    collector = evenly.Collector(columns=3, rate=0.1, auto_refit=False, **QUICK)
    collector.offer(STREAM[:1000])
    assert (collector.info.fits, collector.info.fit_pending) == (0, True)
    assert not collector.step().done
    collector.refit()
    assert collector.info.fits == 1


def test_a_refused_batch_leaves_the_collector_as_it_was():
    collector = evenly.Collector(columns=3, keep=10, **QUICK)
    batch = STREAM[:1000].copy()
    batch[900, 2] = np.nan
    with pytest.raises(evenly.DataError, match="row 900"):
        collector.offer(batch)
    assert collector.info.rows == 0


def test_a_pickled_cold_start_keeps_its_names_and_its_decisions():
    frame = pd.DataFrame(STREAM, columns=list("xyz")).assign(kind=np.where(CLASSES, "b", "a"))
    collector = evenly.Collector(columns=list("xyz"), classes=["a", "b"], keep=50, **QUICK)
    collector.offer(frame[:700], "kind")
    twin = pickle.loads(pickle.dumps(collector))
    expected = collector.offer(frame[700:1500], "kind").slot
    assert_array_equal(twin.offer(frame[700:1500].iloc[:, ::-1], "kind").slot, expected)


def test_a_saved_collector_goes_on_and_keeps_its_model_alive(model, tmp_path):
    collector = evenly.Collector(model, rate=0.1, seed=3)
    collector.offer(STREAM[:1000])
    collector.save(tmp_path / "state")
    twin = evenly.Collector.load(tmp_path / "state", evenly.Model(model.to_bytes()))
    gc.collect()
    assert_array_equal(twin.offer(STREAM[1000:]).keep, collector.offer(STREAM[1000:]).keep)
    with pytest.raises(ValueError, match="model"):
        evenly.Collector.load(tmp_path / "state")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"columns": 3}, "budget"),
        ({"columns": 3, "keep": 5, "rate": 0.1}, "budget"),
        ({"columns": 3, "keep": 0}, "budget"),
        ({"columns": 3, "rate": 2}, "rate"),
        ({"rate": 0.1}, "columns"),
        ({"columns": 3, "rate": 0.1, "classes": ["a", "a"]}, "distinct"),
        ({"columns": 3, "keep": 5, "before": 2}, "need a rate"),
        ({"columns": 3, "keep": 5, "window": 2}, "multiple of window"),
        ({"columns": 3, "rate": 0.1, "method": "cover", "tau": 1}, "tau has no use"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        evenly.Collector(**arguments)
