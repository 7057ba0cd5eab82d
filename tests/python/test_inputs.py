"""Whatever holds the rows, the result is that of a plain array, or Python's usual error."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import torch
from numpy.testing import assert_allclose, assert_array_equal
from samples import QUICK

import evenly

NAMES = ["a", "b", "é"]


def unaligned(rows):
    packed = np.zeros(len(rows), [("pad", "u1"), ("values", "f8", 3)])
    packed["values"] = rows
    return packed["values"]


LAYOUTS = {
    "fortran": np.asfortranarray,
    "every other row": lambda rows: np.repeat(rows, 2, axis=0)[::2],
    "every other column": lambda rows: np.repeat(rows, 2, axis=1)[:, ::2],
    "negative strides": lambda rows: rows[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "big-endian": lambda rows: rows.astype(">f8"),
    "objects": lambda rows: rows.astype(object),
    "lists": lambda rows: rows.tolist(),
    "masked, with nothing masked": np.ma.array,
    "tensor with a gradient": lambda rows: torch.tensor(rows, requires_grad=True),
    "transposed tensor": lambda rows: torch.tensor(rows.T.copy()).T,
    "frame without names": pd.DataFrame,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_does_not_change_the_result(model, rows, layout):
    assert_array_equal(model.log_density(LAYOUTS[layout](rows)), model.log_density(rows))


@pytest.mark.parametrize("dtype", ["?", "u1", "i2", "i4", "i8", "f2", "f4", "g", torch.bfloat16])
def test_every_real_type_reads_as_its_value(model, dtype):
    values = np.array([[0.0, 1, 1], [1, 0, 1]])
    cast = values.astype(dtype) if isinstance(dtype, str) else torch.tensor(values, dtype=dtype)
    assert_array_equal(model.log_density(cast), model.log_density(values))


def test_a_broadcast_row_repeats_its_result(model, rows):
    assert_allclose(model.weigh(np.broadcast_to(rows[0], (5, 3))), model.weigh(rows)[0], rtol=1e-4)


@pytest.mark.parametrize("dtype", ["f4", "f8", "i2", "i4"])
def test_rows_of_the_librarys_types_are_not_copied(rows, dtype):
    rows = rows.astype(dtype)
    assert np.shares_memory(evenly._table.as_rows(rows[::2], "X").values, rows)


def test_no_rows_give_no_results(model):
    assert model.weigh(np.empty((0, 3))).shape == (0,)
    assert model.transform(np.empty((0, 3))).shape == (0, 3)


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        (np.zeros(3), ValueError, "shape"),
        (np.zeros((2, 3, 1)), ValueError, "shape"),
        (np.zeros((2, 4)), ValueError, "columns"),
        (np.zeros((2, 0)), ValueError, "column"),
        ([[1, 2, 3], [1]], ValueError, "shape"),
        (None, ValueError, "shape"),
        ("rows.csv", TypeError, "numbers"),
        ({"a": 1}, ValueError, "column .a. of X must have one dimension"),
        ([["1", "2", "3"]], TypeError, "numbers"),
        (np.array([[1, "2", 3]], object), TypeError, "text"),
        (np.zeros((2, 3), complex), TypeError, "complex"),
        (np.zeros((2, 3), "datetime64[s]"), TypeError, "datetime"),
        (scipy.sparse.eye(3), TypeError, "sparse"),
        (np.ma.array(np.zeros((1, 3)), mask=[[0, 1, 0]]), ValueError, "masked"),
        (torch.zeros(2, 3, device="meta"), TypeError, "cpu"),
        ([[0, 0, np.inf]], ValueError, "row 0, column 2"),
    ],
)
def test_bad_rows_raise_the_usual_error(model, value, error, words):
    with pytest.raises(error, match=words):
        model.log_density(value)


def test_an_error_counts_rows_from_the_start_of_a_long_input(model):
    values = np.zeros((300_000, 3), np.float32)
    values[299_990, 1] = np.nan
    with pytest.raises(evenly.DataError, match="row 299990, column 1") as caught:
        model.log_density(values, threads=1)
    assert (caught.value.row, caught.value.column) == (299_990, 1)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"layer": 2}, TypeError, "unknown option 'layer'"),
        ({"layers": 2.5}, TypeError, "layers"),
        ({"layers": 2**32 + 2}, ValueError, "layers"),
        ({"layers": -1}, ValueError, "layers"),
        ({"seed": -1}, ValueError, "seed"),
        ({"tau": "1"}, TypeError, "tau"),
        ({"tau": -1}, ValueError, "tau"),
        ({"tau": 1, "ess": 0.5}, ValueError, "not both"),
        ({"reduce": "pca:many"}, ValueError, "pca:K"),
        ({"reduce": "none:3"}, ValueError, "pca:K"),
        ({"preset": "best"}, ValueError, "default, paper"),
        ({"threads": 0}, ValueError, "threads"),
        ({"progress": "yes"}, TypeError, "progress"),
    ],
)
def test_bad_options_are_named(rows, options, error, words):
    with pytest.raises(error, match=words):
        evenly.weigh(rows, **options)


@pytest.mark.parametrize(
    "use",
    [
        lambda model, rows: evenly.Collector(model, rate=0.1),
        lambda model, rows: evenly.Collector.from_bytes(b"", model),
        lambda model, rows: evenly.Calibration(model, rows),
        lambda model, rows: evenly.select(rows, 5, model=model),
        lambda model, rows: evenly.risk.weight_lipschitz(model, rows),
        lambda model, rows: evenly.risk.box_distances(model, 0, 1),
    ],
)
def test_a_fit_is_not_taken_for_its_model(rows, use):
    with pytest.raises(TypeError, match="not a Fit"):
        use(evenly.Fit(rows), rows)


@pytest.fixture(scope="module")
def frame(rows):
    return pd.DataFrame(rows, columns=NAMES)


@pytest.fixture(scope="module")
def named_model(frame):
    return evenly.fit(frame, **QUICK)


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frames_columns_are_matched_by_name(named_model, model, rows, table):
    shuffled = table({"é": rows[:, 2], "id": ["x"] * len(rows), "a": rows[:, 0], "b": rows[:, 1]})
    assert named_model.column_names == tuple(NAMES)
    assert_array_equal(named_model.weigh(shuffled), model.weigh(rows))


def test_labels_may_name_a_column(frame, rows, labels, labelled_model):
    weights = evenly.weigh(frame.assign(kind=labels), labels="kind", **QUICK)
    assert_allclose(weights, labelled_model.weigh(rows, labels), rtol=1e-4)


def test_a_frames_faults_are_named(named_model, frame):
    with pytest.raises(ValueError, match=r"is missing 1 column.*'b'"):
        named_model.weigh(frame.drop(columns="b"))
    with pytest.raises(ValueError, match="duplicate name, 'a'"):
        named_model.weigh(frame[["a", "a", "b", "é"]])
    with pytest.raises(evenly.DataError, match="row 0, column 'b': 'tall' is not a number"):
        named_model.weigh(frame.assign(b="tall"))
    with pytest.raises(ValueError, match="missing 1 column of labels: 'kind'"):
        evenly.fit(frame, "kind")
    gap = frame.astype("Float64")
    gap.loc[7, "b"] = pd.NA
    with pytest.raises(evenly.DataError, match="row 7, column 'b'"):
        named_model.weigh(gap)


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ([10, 9, -1], ["-1", "9", "10"]),
        ([10.0, 9.0, 0.5], ["0.5", "9", "10"]),
        (["10", "9", "1e2"], ["9", "10", "1e2"]),
        (["10", "9", "b", "B", "é"], ["10", "9", "B", "b", "é"]),
        ([True, False], ["0", "1"]),
        ([2**53 + 1, 2**53], ["9007199254740992", "9007199254740993"]),
    ],
)
def test_classes_are_sorted_as_numbers_or_else_bytewise(given, names):
    labels = given * 30
    _, summary = evenly.weigh_log_density(np.zeros(len(labels)), labels, return_summary=True)
    assert list(summary.class_shares) == names


@pytest.mark.parametrize("holder", [list, pd.Series, pd.Categorical, pl.Series, np.vstack])
def test_labels_come_in_any_holder(labelled_model, rows, labels, holder):
    expected = labelled_model.weigh(rows, labels)
    assert_array_equal(labelled_model.weigh(rows, holder(labels.tolist())), expected)


def test_a_batch_with_one_class_keeps_that_classs_meaning(labelled_model, rows, labels):
    rare = labels == "rare"
    expected = labelled_model.weigh(rows, labels)[rare]
    assert_allclose(labelled_model.weigh(rows[rare], labels[rare]), expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        (["rare"], ValueError, "1 values, but 2"),
        ([["rare", "rare"]] * 2, ValueError, "one dimension"),
        (["rare", None], evenly.DataError, "row 1 "),
        (["rare", np.nan], evenly.DataError, "row 1 of labels: the label is missing"),
        (["rare", "new"], evenly.UnknownLabelError, "row 1 .*'new'"),
        ([0, 1], evenly.UnknownLabelError, "'common', 'rare'"),
        ([1j, 2j], TypeError, "complex"),
        (None, ValueError, "labels"),
    ],
)
def test_bad_labels_are_refused(labelled_model, rows, given, error, words):
    with pytest.raises(error, match=words):
        labelled_model.weigh(rows[:2], given)


def test_a_model_without_classes_refuses_labels(model, rows, labels):
    with pytest.raises(ValueError, match="no classes"):
        model.weigh(rows, labels)
