"""What is taken from Arrow is kept while it is in use, and released once."""

import ctypes
import gc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import evenly
from evenly import _arrow


def batch(values=(0.5, 1.5, 4.0)):
    return pa.record_batch({"x": pa.array(list(values), pa.float64())})


def stream(*items):
    def batches():
        for item in items:
            if isinstance(item, Exception):
                raise item
            yield batch(item)

    return pa.RecordBatchReader.from_batches(batch().schema, batches())


def exporter(method, export):
    return type("Exporter", (), {method: lambda _: export()})()


@pytest.fixture
def held():
    """The bytes that pyarrow holds beyond those it held before the test."""
    gc.collect()
    before = pa.total_allocated_bytes()
    return lambda: pa.total_allocated_bytes() - before


@pytest.mark.parametrize("make", [lambda: stream([0.5], [], [1.5, 4.0]), lambda: batch()["x"]])
def test_arrays_live_as_long_as_their_table(held, make):
    table = evenly.Table(make())
    assert held() > 0
    assert_array_equal(table.values()[:, 0], [0.5, 1.5, 4])
    del table
    assert held() == 0


def test_an_unfinished_fit_holds_its_rows(held):
    values = np.random.default_rng(0).normal(size=300)
    fit = evenly.Fit(stream(values[:100], values[100:]), max_epochs=1)
    assert held() > 0
    assert_array_equal(fit.run().weights(), evenly.weigh(values[:, None], max_epochs=1))
    del fit
    assert held() == 0


def test_each_struct_is_released_once():
    capsules, released = batch()["x"].__arrow_c_array__(), []

    def counting(capsule, kind, name):
        struct = kind.from_address(_arrow._capsule_pointer(capsule, name))
        theirs = _arrow.Release(ctypes.cast(struct.release, ctypes.c_void_p).value)
        struct.release = ours = _arrow.Release(lambda at: released.append(name) or theirs(at))
        return ours

    callbacks = [
        counting(capsules[0], _arrow.Schema, b"arrow_schema"),
        counting(capsules[1], _arrow.Array, b"arrow_array"),
    ]
    table = evenly.Table(exporter("__arrow_c_array__", [capsules].pop))
    del capsules
    gc.collect()
    assert released == []
    del table
    assert sorted(released) == [b"arrow_array", b"arrow_schema"]
    del callbacks


@pytest.mark.parametrize(
    ("last", "words"),
    [(OSError("the disk is gone"), "stream of X failed: .*the disk is gone"), ([np.inf], "row 2")],
)
def test_an_error_names_its_cause_and_leaves_nothing_held(held, last, words):
    with pytest.raises(evenly.DataError, match=words):
        evenly.select(stream([0.5, 1.5], last), 1)
    gc.collect()
    assert held() == 0


def test_a_stream_gives_its_labels_and_its_rows_in_one_reading(rows, labels):
    table = pa.table({"x": rows[:, 0], "kind": labels})
    kept = evenly.select(table.to_reader(300), 10, "kind")
    assert_array_equal(kept, evenly.select(rows[:, :1], 10, labels))


def test_a_stream_without_batches_has_no_rows():
    assert len(evenly.Table(stream())) == 0


def test_a_malformed_export_is_refused():
    used = batch().__arrow_c_stream__()
    evenly.Table(exporter("__arrow_c_stream__", lambda: used))
    schema, short = batch().schema.__arrow_c_schema__(), pa.array([1.5]).__arrow_c_array__()[1]
    for method, given, words in [
        ("__arrow_c_stream__", used, "already released"),
        ("__arrow_c_stream__", None, "NoneType, not an arrow_array_stream"),
        ("__arrow_c_stream__", batch().schema.__arrow_c_schema__(), "not an arrow_array_stream"),
        ("__arrow_c_array__", None, "no pair"),
        ("__arrow_c_array__", (schema, short), "lacks the buffers"),
    ]:
        with pytest.raises(evenly.DataError, match=f"malformed: .*{words}"):
            evenly.Table(exporter(method, [given].pop))


def test_a_code_outside_its_dictionary_is_refused():
    column = pa.DictionaryArray.from_arrays([0, 9], ["a"], safe=False)
    for use in (lambda: evenly.Table({"x": column}), lambda: evenly.select([[0], [1]], 1, column)):
        with pytest.raises(evenly.DataError, match=r"row 1, column '\w+' is malformed"):
            use()


@pytest.mark.parametrize(
    "column",
    [
        pa.chunked_array([pa.array(["a", "b", None]).dictionary_encode()]),
        pa.array([1, 2, None]).dictionary_encode(),
        pa.array([True, False, None]),
        pl.Series(["a", "b", None], dtype=pl.Categorical),
        pd.Series([True, False, None], dtype="boolean"),
    ],
)
def test_a_null_label_is_refused_by_its_row(column):
    table = pa.table({"x": [0.5, 1.5, 4.0], "y": column})
    for data, labels in ((table, "y"), (table.select(["x"]), column)):
        with pytest.raises(evenly.DataError, match="row 2 of labels: the label is missing"):
            evenly.select(data, 2, labels)


@pytest.mark.parametrize("holder", [pa.array, pl.Series, lambda v: pd.Series(v, dtype="boolean")])
def test_a_null_among_values_is_refused_by_its_row(holder):
    with pytest.raises(evenly.DataError, match="row 2"):
        evenly.select([[0], [1], [2]], 1, priority=holder([True, False, None]))


@pytest.mark.parametrize(
    ("column", "names"),
    [
        (pa.array([" a", "a", "NA", "z" * 999]), [" a", "NA", "a", "z" * 999]),
        (pa.array([2**53 + 1, 2**53]), ["9007199254740992", "9007199254740993"]),
        (pa.array([0.1, 10], pa.float32()), ["0.1", "10"]),
    ],
)
def test_arrow_labels_keep_their_exact_names(column, names):
    labels = pa.chunked_array([column] * 30)
    _, summary = evenly.weigh_log_density(np.zeros(len(labels)), labels, return_summary=True)
    assert list(summary.class_shares) == names
