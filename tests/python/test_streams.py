"""What a logger needs of a collector: runs, windows, integers, names, attachments and merging."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from samples import blobs

import evenly

STREAM, CLASSES = blobs(4000, seed=2)
COUNTS = np.round(STREAM * 100).astype(np.int16)
LOG = pd.DataFrame(STREAM, columns=list("xyz")).assign(
    at=pd.date_range("2024-01-01", periods=4000, freq="s"),
    mode=np.where(CLASSES, "boost", "idle"),
    x=lambda frame: frame.x.mask(frame.index % 50 == 7),
)


def cover(columns=3, **options):
    return evenly.Collector(columns=columns, method="cover", **options)


def devices(count=3, **options):
    made = [cover(keep=40, device=number, **options) for number in range(count)]
    for collector in made:
        collector.collect(STREAM)
    return made


@pytest.mark.parametrize("options", [{}, {"before": 5, "after": 2}, {"window": 8, "before": 8}])
def test_small_batches_and_their_lookback_give_the_rows_of_one_batch(options):
    whole = cover(rate=0.1, **options).collect(STREAM)
    collector, recent, stored, chances = cover(rate=0.1, **options), STREAM[:0], [], []
    for batch in np.array_split(STREAM, 571):
        recent = np.concatenate([recent, batch])[-len(batch) - collector.info.lookback :]
        kept = collector.collect(batch)
        stored.extend(recent[kept.from_end])
        chances.extend(kept.probability)
    assert 0 < len(whole) == len(set(whole.row)) == collector.info.kept
    assert_array_equal(stored, STREAM[whole.row])
    assert_array_equal(chances, whole.probability)


def test_an_event_keeps_the_rows_around_it_and_no_gap_is_too_long():
    kept = cover(rate=0.1, before=3, after=2, max_gap=60).collect(STREAM)
    decisions = kept.decisions
    events = np.flatnonzero(decisions.keep & ~decisions.forced)
    around = {row for event in events for row in range(event - 3, event + 3)}
    assert len(events) > 0
    assert around & set(range(4000)) <= set(kept.row)
    assert np.diff(kept.row).max() <= 60
    assert decisions.keep.dtype == bool
    assert decisions.keep.sum() + decisions.earlier.sum() == len(kept)


def test_rows_of_an_earlier_batch_cannot_be_taken_from_this_one_by_mistake():
    collector = cover(rate=1, window=4)
    assert (len(collector.collect(STREAM[:3])), collector.info.waiting) == (0, 3)
    with pytest.raises(IndexError):
        STREAM[3:4][collector.collect(STREAM[3:4]).from_end]
    with pytest.warns(evenly.DataWarning, match="collect"):
        decision = collector.offer(STREAM[4:8])[3]
    assert (decision.keep, decision.earlier) == (True, 3)


def test_a_reservoir_of_windows_gives_each_row_its_slot():
    collector, slots = cover(keep=40, window=4), np.full(40, -1)
    for batch in np.array_split(STREAM, 99):
        kept = collector.collect(batch)
        for slot, row in zip(kept.slot, kept.row, strict=True):
            slots[slot] = row
        assert_array_equal(kept.decisions.slot[kept.decisions.keep], kept.slot[3::4])
    assert_array_equal(collector.read()[0], slots)


@pytest.mark.parametrize("dtype", ["i2", "i4", ">i2"])
def test_integers_are_decided_as_their_values(dtype):
    expected = cover(rate=0.1).offer(COUNTS.astype(float)).probability
    strided = np.asfortranarray(COUNTS.astype(dtype))
    assert_array_equal(cover(rate=0.1).offer(strided).probability, expected)


def test_an_integer_that_marks_a_drop_out_is_a_gap():
    dropped = np.arange(COUNTS.size).reshape(COUNTS.shape) % 41 == 0
    marked = cover(rate=0.1, missing_values=-32768).offer(np.where(dropped, -32768, COUNTS))
    gaps = cover(rate=0.1, missing_values=np.nan).offer(np.where(dropped, np.nan, COUNTS))
    assert_array_equal(marked.probability, gaps.probability)


def test_a_time_is_no_feature_and_a_category_is_one():
    def chances(*columns):
        return cover(LOG[list(columns)][:20], rate=0.1).offer(LOG).probability

    assert_array_equal(chances("x", "at", "mode"), chances("x", "mode"))
    assert not np.array_equal(chances("x", "at", "mode"), chances("x", "at"))


@pytest.mark.parametrize("columns", [["y", "z"], LOG[["x", "y", "at"]][:20]])
def test_a_loaded_collector_matches_columns_and_classes_by_name(columns, tmp_path):
    collector = cover(columns, classes=["idle", "boost"], rate=0.1)
    collector.offer(LOG[:1000], "mode")
    collector.save(tmp_path / "state")
    twin = evenly.Collector.load(tmp_path / "state")
    assert (twin.column_names, twin.class_names) == (tuple(columns), ("idle", "boost"))
    later = pl.from_pandas(LOG[1000:].iloc[:, ::-1])
    expected = collector.offer(LOG[1000:], "mode").probability
    assert_array_equal(twin.offer(later, "mode").probability, expected)
    with pytest.raises(evenly.DataError, match="'y'"):
        twin.offer(LOG.drop(columns="y"), "mode")
    with pytest.raises(ValueError, match="the state's classes are"):
        evenly.Collector.load(tmp_path / "state", classes=["boost", "idle"])


def test_names_that_a_state_lacks_may_be_given_and_are_pickled():
    named = evenly.Collector.from_bytes(cover(2, rate=0.1).to_bytes(), columns=["z", "y"])
    expected = cover(2, rate=0.1).offer(STREAM[:, [2, 1]]).probability
    assert_array_equal(pickle.loads(pickle.dumps(named)).offer(LOG).probability, expected)


def test_an_attachment_comes_back_and_shares_the_checksum(model, tmp_path):
    evenly.Collector(model, keep=7).save(tmp_path / "state", attachment=b"kept\0rows")
    assert evenly.describe_state(tmp_path / "state") == evenly.StateInfo(True, 7, b"kept\0rows")
    assert evenly.describe_state(cover(rate=0.1).to_bytes()) == evenly.StateInfo(False, 0, b"")
    with pytest.raises(evenly.FileError):
        evenly.describe_state((tmp_path / "state").read_bytes().replace(b"kept", b"lost"))


def test_a_merge_names_rows_that_the_reservoirs_hold(tmp_path):
    made = devices()
    made[2].save(tmp_path / "state")
    merged = evenly.merge([made[0], made[1].to_bytes(), tmp_path / "state"], 50)
    rows, chances = np.array([collector.read() for collector in made]).transpose(1, 0, 2)
    assert len(merged) == 50
    assert_array_equal(merged.row, rows[merged.state, merged.slot])
    assert (merged.probability <= chances[merged.state, merged.slot]).all()
    assert not np.array_equal(evenly.merge(made, 50, seed=1).row, merged.row)
    everything = evenly.merge(iter(made), 2**30)
    assert len(everything) == 120
    assert_array_equal(everything.probability, chances[everything.state, everything.slot])


@pytest.mark.parametrize(
    ("second", "error", "words"),
    [
        (lambda first: first, evenly.DataError, "state 1: .*same"),
        (lambda _: cover(rate=0.1), evenly.DataError, "state 1: .*rate"),
        (lambda _: cover(2, keep=5), evenly.DataError, "state 1: .*columns"),
        (lambda _: b"junk", evenly.FileError, "state 1: "),
        (lambda _: 3, TypeError, "not int"),
    ],
)
def test_a_state_that_cannot_be_merged_is_named(second, error, words):
    (first,) = devices(1)
    with pytest.raises(error, match=words):
        evenly.merge([first, second(first)], 10)


def test_a_merge_needs_a_list_of_states_and_a_budget():
    with pytest.raises(TypeError, match="single"):
        evenly.merge("device.state", 10)
    with pytest.raises(evenly.ArgumentError, match="states"):
        evenly.merge([], 10)
    with pytest.raises(evenly.ArgumentError, match="keep"):
        evenly.merge(devices(1), -1)
