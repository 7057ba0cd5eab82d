"""A column's values and kind, whichever package holds it and however it lies in memory."""

import datetime as dt
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import evenly

NAN = np.nan
WORDS = ["b", None, "a word of over twelve bytes", "é", "b", "x\0y"]
MOMENTS = [dt.datetime(2021, 3, 28, 1, 30, 5), None, dt.datetime(1969, 12, 31, 23, 59, 59)]
SECONDS = [1616895005, NAN, -1]
DAYS = [dt.date(2021, 3, 28), None, dt.date(1969, 12, 31)]


def read(column, **options):
    table = evenly.Table({"x": column}, **options)
    return table.columns[0].kind, table.values()[:, 0]


def cut_up(array):
    """The same values in a record, as slices at odd offsets with empty chunks between."""
    padded = pa.record_batch({"x": pa.concat_arrays([array] * 5)})
    pieces = [padded.slice(3 * len(array) + row, n) for row in range(len(array)) for n in (0, 1)]
    return pa.Table.from_batches([*pieces, padded.slice(0, 0)])


def assert_reads_as(column, kind, values):
    assert read(column)[0] == kind
    assert_array_equal(read(column)[1], values)
    if isinstance(column, pa.Array):
        record = pa.StructArray.from_arrays([pa.concat_arrays([column] * 4)], ["x"])
        for data in (cut_up(column), record.slice(3 * len(column))):
            assert evenly.Table(data).kinds == {"x": kind}
            assert_array_equal(evenly.Table(data).values()[:, 0], values)


INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
NULLABLE = [name.title().replace("Ui", "UI") for name in [*INTEGERS, "float32", "float64"]]
DECIMALS = [Decimal("-12.34"), None, Decimal("0.07")]
NUMBERS = [
    *((pa.array([3, None, 100], name), [3, NAN, 100]) for name in INTEGERS),
    *((pd.Series([3, None, 100], dtype=name), [3, NAN, 100]) for name in NULLABLE),
    *((np.array([3, 9, 100, 9], name)[::2], [3, 100]) for name in [*INTEGERS, "f2", ">f8", "g"]),
    *((pa.array([-0.5, None, NAN], f"float{bits}"), [-0.5, NAN, NAN]) for bits in (16, 32, 64)),
    *(
        (pa.array(DECIMALS, kind(9, 2)), [-12.34, NAN, 0.07])
        for kind in (pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256)
    ),
    (pa.array([Decimal("-1200")], pa.decimal128(5, -2)), [-1200]),
    (pl.Series(DECIMALS), [-12.34, NAN, 0.07]),
    (pd.Series(DECIMALS), [-12.34, NAN, 0.07]),
    (pa.array([-128, 127], "int8"), [-128, 127]),
    (pa.array([2**64 - 1, 1], "uint64"), [2.0**64, 1]),
    (pa.array([True, None, False]), [1, NAN, 0]),
    (pd.Series([True, None, False], dtype="boolean"), [1, NAN, 0]),
    (pd.Series([True, None, False]), [1, NAN, 0]),
    (np.array([True, False]), [1, 0]),
    (pd.Series([3, None], dtype="int32[pyarrow]"), [3, NAN]),
    (pd.Series([0, 2.5, NAN], dtype="Sparse[float64]"), [0, 2.5, NAN]),
    ([1, "2.5", None, np.float32(0.5), pd.NA, True, Decimal(7)], [1, 2.5, NAN, 0.5, NAN, 1, 7]),
    ([2**70, 1], [2.0**70, 1]),
    (pa.array([1500, None], pa.duration("ms")), [1.5, NAN]),
    (pd.Series(pd.to_timedelta([1500, None], "ms")), [1.5, NAN]),
    ([dt.timedelta(seconds=1.5), None], [1.5, NAN]),
]


@pytest.mark.parametrize(("column", "values"), NUMBERS)
def test_numbers(column, values):
    assert_reads_as(column, "number", values)


UTC = pd.Series(MOMENTS).dt.tz_localize("UTC")
UNITS = ["s", "ms", "us", "ns"]
TIMES = [
    *((pa.array(MOMENTS, pa.timestamp(unit)), SECONDS) for unit in UNITS),
    *((np.array(MOMENTS, f"M8[{unit}]"), SECONDS) for unit in UNITS),
    (pa.array(MOMENTS, pa.timestamp("us", "Asia/Tokyo")), SECONDS),
    (UTC.dt.tz_convert("Asia/Tokyo"), SECONDS),
    (UTC.dt.tz_convert("Asia/Tokyo").astype(object), SECONDS),
    (pl.Series(MOMENTS).dt.replace_time_zone("UTC").dt.convert_time_zone("Asia/Tokyo"), SECONDS),
    (MOMENTS, SECONDS),
    (pa.array([-250], pa.timestamp("ms")), [-0.25]),
    ([dt.datetime(1970, 1, 1, 0, 0, 1, 250000)], [1.25]),
    *(
        (days, [1616889600, NAN, -86400])
        for days in (
            pa.array(DAYS),
            pa.array(DAYS, pa.date64()),
            pl.Series(DAYS),
            pd.Series(DAYS),
            np.array(DAYS, "M8[D]"),
            pd.Series(DAYS, dtype="period[D]"),
        )
    ),
    (pa.array([dt.time(1, 0, 5), None], pa.time32("s")), [3605, NAN]),
    (pl.Series([dt.time(1, 0, 5), None]), [3605, NAN]),
    ([dt.time(1, 0, 5), None], [3605, NAN]),
]


@pytest.mark.parametrize(("column", "values"), TIMES)
def test_times(column, values):
    assert_reads_as(column, "time", values)


def encoded(words):
    return pa.array(words, pa.string()).dictionary_encode()


TEXTS = [
    *(
        pa.array(WORDS, kind)
        for kind in (pa.string(), pa.large_string(), pa.string_view(), pa.binary())
    ),
    encoded(WORDS),
    pa.array(WORDS).dictionary_encode(null_encoding="encode"),
    pa.chunked_array([encoded(WORDS[:2]), encoded([]), encoded(WORDS[2:])]),
    pa.DictionaryArray.from_arrays(pa.array(range(6), "uint8"), pa.array(["-", *WORDS])[1:]),
    *(pl.Series(WORDS, dtype=kind) for kind in (pl.String, pl.Categorical)),
    pl.Series(WORDS, dtype=pl.Enum(["unused", *sorted(set(filter(None, WORDS)))])),
    *(
        pd.Series(WORDS, dtype=kind)
        for kind in (object, "category", "string[python]", "string[pyarrow]")
    ),
    pd.Categorical(WORDS),
    np.array([word or "" for word in WORDS]),
]


@pytest.mark.parametrize("column", TEXTS)
def test_text(column):
    keys = read(WORDS)[1]
    assert np.isnan(keys[1])
    assert (keys[0], len(set(keys[2:]))) == (keys[4], 4)
    assert_reads_as(column, "category", keys)


@pytest.mark.parametrize(
    "column",
    [pd.Series([7, None, 2], dtype="category"), pa.array([7, None, 2]).dictionary_encode()],
)
def test_a_categorical_of_numbers_is_a_category(column):
    assert_reads_as(column, "category", [7, NAN, 2])


def test_mixed_objects_are_levels_by_their_spelling():
    kind, keys = read(pd.Series(["a", 1, "b", "1", 1.0, None, b"a", "c"]))
    assert kind == "category"
    assert_array_equal(keys[[1, 3, 4, 5, 6]], [1, 1, 1, NAN, keys[0]])


LISTS = [[1.5, 2], None, [3, None], [5, 6]]


@pytest.mark.parametrize(
    "column",
    [
        pa.array(LISTS, pa.list_(pa.float32(), 2)),
        pa.array(LISTS, pa.list_(pa.float64())),
        pa.array(LISTS, pa.large_list(pa.float64())),
        pl.Series(LISTS, dtype=pl.Array(pl.Float32, 2)),
        pl.Series(LISTS, dtype=pl.List(pl.Float64)),
        pd.Series(LISTS),
        pd.Series([row and np.array(row, np.float32) for row in LISTS]),
        np.array([row or [None, None] for row in LISTS], float),
    ],
)
def test_lists_give_a_column_for_each_place(column):
    expected = [[1.5, 2], [NAN, NAN], [3, NAN], [5, 6]]
    table = evenly.Table({"x": column})
    assert table.kinds == {"x[0]": "number", "x[1]": "number"}
    assert_array_equal(table.values(), expected)
    if isinstance(column, pa.Array):
        assert_array_equal(evenly.Table(cut_up(column)).values(), expected)
        assert_array_equal(evenly.Table(column[2:]).values(), expected[2:])


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (pa.array([{"a": 1}, {"a": 2}]), "nested"),
        (pa.array([["a"], ["b"]]), "nested"),
        ([{"a": 1}, {"a": 2}], "nested"),
        ([[[1]], [[2]]], "nested"),
        (np.array([1j, 2]), "unknown type"),
        ([[1, 2], [3]], "different lengths"),
        (pa.nulls(2), "no values"),
        ([None, None], "no values"),
    ],
)
def test_a_column_that_cannot_be_read_is_left_out_and_named(column, words):
    with pytest.warns(evenly.DataWarning, match=f"column 'x' .*{words}"):
        table = evenly.Table({"x": column, "y": [0.5, 1.5]})
    assert_array_equal(table.values(), [[0.5], [1.5]])


def test_a_stray_word_among_numbers_is_refused():
    with pytest.raises(evenly.DataError, match="row 30, column 'x': 'oops' is not a number"):
        read([*np.linspace(0, 1, 30), "oops"])


def test_columns_must_have_one_length():
    with pytest.raises(evenly.DataError, match="2 rows, but the first has 3"):
        evenly.Table({"a": [1, 2, 3], "b": [1, 2]})


def address(data):
    matrix = evenly.Table(data)._rows.matrix
    return matrix.data, matrix.row_stride, matrix.column_stride


def test_floats_are_not_copied(rows):
    for values in (rows.copy(), np.asfortranarray(rows, np.float32)):
        frame = pd.DataFrame(values, columns=list("abc"), copy=False)
        assert address(frame) == (values.ctypes.data, *values.strides)
    lists = pa.FixedSizeListArray.from_arrays(rows.ravel(), 3)
    for data in (lists[5:], pa.table({"x": lists})[5:], pl.DataFrame({"x": lists})[5:]):
        assert address(data) == (rows[5:].ctypes.data, *rows.strides)


@pytest.mark.parametrize("dtype", ["?", "i2", "i8", "f4", "M8[s]"])
def test_a_column_among_others_is_read_where_it_lies(dtype):
    values = np.zeros(3, dtype)
    table = evenly.Table(pd.DataFrame({"x": values, "y": list("aab")}, copy=False))
    values[1] = 1
    assert_array_equal(table.values()[:, 0], [0, 1, 0])


def test_pandas_needs_no_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import evenly, pandas as pd
frame = pd.DataFrame({"a": pd.array([1, None]), "b": ["x", None], "c": pd.Categorical([1, 2])})
print(*evenly.Table(frame.assign(d=pd.Timestamp(0, tz="UTC"))).kinds.values())
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output == "number category category time\n"
