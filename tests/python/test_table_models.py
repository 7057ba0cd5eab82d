"""Fitting, scoring, tuning and collecting on tables."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import patients, visits
from sklearn.base import clone

import evenly

SMALL = {"layers": 1, "hidden": 8, "max_epochs": 2}
COLUMNS = visits(800)
FRAME = pd.DataFrame(COLUMNS)
MARKED = FRAME[["dose", "age"]].fillna(-9999).to_numpy()

pytestmark = pytest.mark.filterwarnings("ignore:.*allow more epochs:evenly.DataWarning")


@pytest.fixture(scope="module")
def fitted():
    return evenly.fit(FRAME, categories=["ward"], **SMALL)


def test_a_model_keeps_its_kinds_and_reads_any_holder_by_them(fitted):
    model = pickle.loads(pickle.dumps(fitted))
    assert model.kinds == evenly.Table(FRAME, categories=["ward"]).kinds
    assert [column.name for column in model.columns if column.has_gaps] == ["age"]
    expected = fitted.weigh(FRAME)
    for data in (
        pl.DataFrame(COLUMNS)[:, ::-1].with_columns(id=pl.int_range(800)),
        pa.table(COLUMNS).to_reader(99),
        FRAME.astype({"ward": str, "seen": str}),
        FRAME.to_numpy(),
        evenly.Table(FRAME),
        evenly.Table(FRAME).values(),
    ):
        assert_array_equal(model.weigh(data), expected)
    assert_allclose(evenly.weigh(COLUMNS, categories=["ward"], **SMALL), expected, rtol=1e-4)
    assert_allclose(model.calibrate(COLUMNS).weigh(FRAME), expected, rtol=1e-4)


def test_a_new_level_is_rare(fitted):
    assert (fitted.log_density(FRAME[:4].assign(site="new")) < fitted.log_density(FRAME[:4])).all()


@pytest.mark.parametrize("columns", [list(FRAME), ["dose"]])
def test_blocks_of_a_long_table_give_the_results_of_the_whole(monkeypatch, columns):
    model = evenly.fit(FRAME[columns], **SMALL)
    expected = model.log_density(FRAME)
    monkeypatch.setattr(evenly._model, "_MULTIPLICATIONS_A_BLOCK", 1)
    assert_allclose(model.log_density(FRAME, threads=1), expected, rtol=1e-5)


def test_a_model_without_gaps_names_the_row_of_a_null_boolean():
    frame = FRAME[["dose"]].assign(flag=FRAME.ward > 2).astype({"flag": "boolean"})
    model = evenly.fit(frame, **SMALL)
    frame.loc[7, "flag"] = pd.NA
    with pytest.raises(evenly.DataError, match="row 7, column 'flag' is missing"):
        model.weigh(frame)


def test_a_models_markers_hold_for_later_arrays():
    model = evenly.fit(MARKED, missing_values=[-9999], **SMALL)
    assert_array_equal(model.log_density(MARKED), model.log_density(FRAME[["dose", "age"]]))
    whole = evenly.fit(MARKED[MARKED[:, 1] > 0], missing_values=[-9999], **SMALL)
    with pytest.raises(evenly.DataError, match=r"row 3, column .?1.? is missing"):
        whole.log_density(MARKED)


def test_an_explanation_has_the_kinds_and_counts_groups_and_levels():
    frame = FRAME.assign(patient=patients(800))
    kept, why = evenly.select(frame, 30, group_column="patient", explain=True, **SMALL)
    assert why.kinds == evenly.Table(FRAME).kinds | {"patient": "unused"}
    assert (why.summary.kept, why.summary.groups, why.summary.missed_levels) == (28, 7, 0)
    assert why.columns[kept == 5, 0] == "site" or why.columns[kept == 400, 0] == "site"
    _, why = evenly.select(FRAME, 2, method="cover", explain=True, **SMALL)
    assert why.summary.missed_levels >= 2


def test_rare_finds_a_rare_level(fitted):
    assert "remote" in set(FRAME.site[evenly.select(COLUMNS, 40, model=fitted)])


@pytest.mark.filterwarnings("ignore::evenly.DataWarning")
def test_tuning_reads_validation_rows_as_the_training_rows():
    frame = FRAME.assign(high=FRAME.dose > 1, group=FRAME.ward % 2)
    options = {"groups": "group", "categories": ["ward"], **SMALL}
    expected = evenly.tune(frame[:500], "high", frame[500:], "high", **options)
    streams = [pa.table(part).to_reader(64) for part in (frame[:500], frame.iloc[500:, ::-1])]
    tuning = evenly.tune(streams[0], "high", streams[1], "high", **options)
    assert tuning.candidates == expected.candidates


def test_the_estimator_takes_tables_and_their_keywords(fitted):
    estimator = clone(evenly.Rebalancer(categories=["ward"], **SMALL))
    coordinates = estimator.fit_transform(pa.table(COLUMNS).to_reader(99))
    assert_array_equal(coordinates, fitted.transform(FRAME))
    assert_array_equal(estimator.weigh(COLUMNS), fitted.weigh(FRAME))
    narrow = evenly.Rebalancer(ignore_columns=[1], **SMALL).fit(MARKED)
    assert_array_equal(narrow.score_samples(MARKED), narrow.model_.log_density(MARKED[:, :1]))


def test_a_collector_reads_rows_as_its_model_does(fitted):
    collector = evenly.Collector(fitted, rate=0.1)
    expected = fitted.log_density(FRAME)
    assert_allclose(collector.offer(pl.DataFrame(COLUMNS)).log_density, expected, atol=1e-3)
    row = [None, FRAME.dose[3], FRAME.site[3], str(FRAME.seen[3]), FRAME.ward[3]]
    assert collector.offer_one(row).log_density == pytest.approx(expected[3], abs=1e-3)


@pytest.mark.parametrize(
    "start",
    [{"columns": FRAME[:3]}, {"columns": list(FRAME), "categories": "site", "times": "seen"}],
)
def test_a_cold_start_keeps_its_kinds_and_takes_gaps(start):
    whole, pieces = (evenly.Collector(**start, keep=30, **SMALL) for _ in range(2))
    expected = whole.offer(FRAME).slot
    first = pieces.offer(pa.table(COLUMNS)[:300]).slot
    pieces = evenly.Collector.from_bytes(pieces.to_bytes())
    assert_array_equal([*first, *pieces.offer(FRAME.iloc[300:, ::-1]).slot], expected)
    assert list(whole.model.kinds.values()) == list(evenly.Table(FRAME).kinds.values())


def test_a_cold_starts_markers_hold_for_arrays_also_once_it_is_loaded():
    marked, plain = (
        evenly.Collector(columns=2, missing_values=-9999, keep=30, **SMALL) for _ in "ab"
    )
    marked = pickle.loads(pickle.dumps(marked))
    assert_array_equal(marked.offer(MARKED).slot, plain.offer(FRAME[["dose", "age"]]).slot)


def test_a_plain_cold_start_refuses_a_frame_with_a_gap_as_a_whole():
    collector = evenly.Collector(columns=["age", "dose"], keep=30, **SMALL)
    frame = FRAME.fillna(50)
    frame.loc[700, "dose"] = np.nan
    with pytest.raises(evenly.DataError, match="row 700, column 'dose'"):
        collector.offer(frame)
    assert collector.info.rows == 0
