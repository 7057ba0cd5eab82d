import os

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose
from samples import QUICK, blobs, visits

import evenly

ROWS, CLASSES = blobs(20_000, seed=3)
TOLERANCE = 1e-4


@pytest.fixture(scope="module", autouse=True)
def workers():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        assert len({os.getpid(), *client.run(os.getpid).values()}) == 3
        yield


def test_an_arrays_weights_equal_those_of_one_process():
    X, y = da.from_array(ROWS, chunks=(3001, 2)), da.from_array(CLASSES, chunks=777)

    model = evenly.fit(X[::7].compute(), y[::7].compute())
    weights = evenly.dask.weigh(model, X, y).compute()

    assert_allclose(weights, model.weigh(ROWS, CLASSES), rtol=TOLERANCE)
    scores = evenly.dask.log_density(model, X).compute()
    assert_allclose(scores, model.log_density(ROWS), atol=TOLERANCE)


def test_a_frames_weights_equal_those_of_one_process():
    whole = pd.DataFrame(ROWS, columns=list("xyz")).assign(kind=np.where(CLASSES, "b", "a"))
    whole = whole.sort_values("kind", ignore_index=True)  # so that partitions lack a class
    frame = dd.from_pandas(whole, npartitions=7)
    model = evenly.fit(frame.sample(frac=0.1, random_state=0).compute(), "kind", **QUICK)
    expected = model.weigh(whole, "kind")
    for labels in ("kind", frame.kind):
        weighed = frame.assign(weight=evenly.dask.weigh(model, frame, labels)).compute()
        assert_allclose(weighed.weight, expected, rtol=TOLERANCE)
    with_empty_partitions = evenly.dask.weigh(model, frame[frame.kind == "b"], "kind").compute()
    assert_allclose(with_empty_partitions, expected[whole.kind == "b"], rtol=TOLERANCE)


def far_gap(kept):
    gaps = np.linalg.norm(ROWS[:, None] - ROWS[kept], axis=2).min(axis=1)
    return np.quantile(gaps, 0.99)


def test_partitions_are_covered_about_as_well_as_the_whole():
    X = da.from_array(ROWS, chunks=(4999, 2))  # the last partition has four rows
    kept = evenly.dask.select(X, 60, distance="euclidean").compute()
    assert (np.diff(kept) > 0).all()
    assert len(kept) == 60
    assert far_gap(kept) < 1.1 * far_gap(evenly.select(ROWS, 60, distance="euclidean"))


def test_a_frame_is_covered_class_by_class_and_numbered_by_position():
    whole = pd.DataFrame(ROWS, columns=list("xyz")).assign(kind=np.where(CLASSES, "b", "a"))
    whole = whole.sort_values("kind", ignore_index=True)
    frame = dd.from_pandas(whole.assign(late=whole.index >= 5000), npartitions=7)
    frame = frame[frame.late].drop(columns="late")  # so that the first partition is empty
    whole = whole[5000:]
    kept = evenly.dask.select(frame, 30, "kind", have=whole[-10:], priority=frame.x > 0).compute()
    assert whole.kind.iloc[kept].value_counts().to_dict() == {"a": 20, "b": 10}
    assert (whole.x.iloc[kept] > 0).all()


def test_every_partition_is_read_with_the_kinds_of_the_first():
    whole = pd.DataFrame(visits(1204)).assign(id=range(1204))
    whole.loc[600:899, "age"] = np.nan  # by itself, this partition would have no such column
    whole.loc[1203, "site"] = "last"
    frame = dd.from_pandas(whole, chunksize=300)
    with pytest.warns(evenly.DataWarning, match="'id' looks like an id"):
        lazy = evenly.dask.select(frame, 20, have=whole[5:6], categories=["ward"])
    kept = whole.iloc[lazy.compute()]
    assert set(kept.site) == {"north", "south", "east", "last"}
    assert set(kept.ward) == {1, 2, 3, 4, 5}
    model = evenly.fit(whole[::2], ignore_columns="id", **QUICK)
    assert_allclose(evenly.dask.weigh(model, frame).compute(), model.weigh(whole), rtol=TOLERANCE)


def test_an_arrays_gaps_need_only_be_in_one_partition():
    values = ROWS[:900].copy()
    values[700, 1] = np.nan
    X = da.from_array(values, chunks=300)
    assert 700 in evenly.dask.select(X, 10, missing_values=np.nan, ignore_columns=0).compute()
    with pytest.raises(evenly.DataError, match="partition 2, row 100, column 1 is NaN"):
        evenly.dask.select(X, 10, ignore_columns=0).compute()


@pytest.mark.parametrize("name", ["min_per", "max_per", "group_column"])
def test_quotas_and_groups_are_refused(name):
    with pytest.raises(evenly.UnsupportedError, match=f"{name} cannot be held across partitions"):
        evenly.dask.select(da.from_array(ROWS), 10, **{name: {0: 1}})


def test_selection_names_what_is_wrong():
    X = da.from_array(ROWS[:20], chunks=10)
    with pytest.raises(ValueError, match="there are 20 rows"):
        evenly.dask.select(X, 21).compute()
    with pytest.raises(evenly.DataError, match="partition 1, the priority of row 2 is negative"):
        evenly.dask.select(X, 3, priority=11.0 - np.arange(20)).compute()
    with pytest.raises(ValueError, match="labels"):
        evenly.dask.select(X, 3, np.zeros(9))


def test_a_workers_error_comes_back_as_itself(model):
    with pytest.raises(evenly.DataError, match="NaN"):
        evenly.dask.weigh(model, da.full((10, 3), np.nan)).compute()


def test_wrong_shapes_are_refused_before_any_work(model):
    with pytest.raises(ValueError, match="labels"):
        evenly.dask.weigh(model, da.zeros((10, 3)), np.zeros(9))
    with pytest.raises(TypeError, match="Dask"):
        evenly.dask.weigh(model, ROWS)
