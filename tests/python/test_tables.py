"""Kinds, their keywords, and choosing rows of a table under quotas and groups."""

import io

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_array_equal
from samples import patients, visits

import evenly

COLUMNS = visits(400)
FRAME = pd.DataFrame(COLUMNS)
KINDS = {"age": "number", "dose": "number", "site": "category", "seen": "time", "ward": "number"}


def through_parquet(columns):
    file = io.BytesIO()
    pd.DataFrame(columns, index=np.arange(400) ** 2).to_parquet(file, row_group_size=150)
    return pq.read_table(file)


HOLDERS = {
    "dict": dict,
    "pandas with an index": lambda columns: pd.DataFrame(columns, index=patients(400)),
    "pandas, nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas, categorical": lambda columns: pd.DataFrame(columns).astype({"site": "category"}),
    "pandas, objects": lambda columns: pd.DataFrame(columns).astype(object),
    "records": lambda columns: pd.DataFrame(columns).to_records(index=False),
    "polars": pl.DataFrame,
    "table": pa.table,
    "batch": pa.record_batch,
    "reader": lambda columns: pa.table(columns).to_reader(37),
    "duckdb": lambda columns: duckdb.connect().from_arrow(pa.table(columns)),
    "parquet": through_parquet,
    "evenly": evenly.Table,
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_every_holder_gives_the_same_rows(holder):
    kept = evenly.select(HOLDERS[holder](COLUMNS), 20)
    assert_array_equal(kept, evenly.select(FRAME, 20))
    assert "remote" in set(FRAME.site[kept])
    assert FRAME.age[kept].isna().any()


def test_a_table_tells_its_kinds_and_warns_once_of_what_it_left_out():
    with pytest.warns(evenly.DataWarning, match="'id' looks like an id"):
        table = evenly.Table(FRAME.assign(id=range(400)))
    assert table.kinds == KINDS | {"id": "unused"}
    age, _, site, *_, left_out = table.columns
    assert (age.gaps, site.levels, left_out.note) == (20, 4, "id")
    assert_array_equal(evenly.select(table, 20, "ward"), evenly.select(FRAME, 20, "ward"))


@pytest.mark.parametrize(
    ("options", "changed"),
    [
        ({"categories": "Ward"}, {"ward": "category"}),
        ({"times": [4], "ignore_columns": ["age"]}, {"ward": "time", "age": "unused"}),
        ({"columns": ["site", "dose"], "numbers": ["ward"]}, {"age": "unused", "seen": "unused"}),
    ],
)
def test_keywords_set_kinds(options, changed):
    table = evenly.Table(pl.DataFrame(COLUMNS), **options)
    assert table.kinds == KINDS | changed
    assert_array_equal(evenly.select(FRAME, 20, **options), evenly.select(table, 20))


def test_columns_that_are_not_named_by_text():
    numbered = FRAME.set_axis([40, 30, 20, 10, 0], axis=1)
    table = evenly.Table(numbered, categories=[0], ignore_columns=[30])
    assert table.kinds == {0: "number", 1: "unused", 2: "category", 3: "time", 4: "category"}
    assert evenly.Table(FRAME.rename(columns={"ward": 1}), categories=1).kinds["1"] == "category"
    levels = FRAME.set_axis(pd.MultiIndex.from_product([["a"], list(FRAME)]), axis=1)
    assert evenly.Table(levels, categories=[("a", "ward")]).kinds["a.ward"] == "category"


def test_a_marker_is_warned_of_until_it_is_named():
    marked = FRAME.fillna({"age": -9999})
    with pytest.warns(evenly.DataWarning, match="'age' holds -9999"):
        evenly.select(marked, 20)
    assert_array_equal(evenly.select(marked, 20, missing_values=-9999), evenly.select(FRAME, 20))


def test_an_array_refuses_nan_unless_asked():
    frame = FRAME[["ward", "dose", "age"]]
    for options in ({}, {"categories": [0]}, {"missing_values": [-1]}, {"max_per": {0: 9}}):
        with pytest.raises(evenly.DataError, match="row 3, column 2 is NaN"):
            evenly.select(frame.to_numpy(), 20, **options)
    kept = evenly.select(frame.to_numpy(), 20, categories=[0], missing_values=[np.nan])
    assert_array_equal(kept, evenly.select(frame, 20, categories=["ward"]))


def test_rows_in_hand_are_read_as_the_table_is():
    have = pl.DataFrame(COLUMNS).filter(site="remote")[:, ::-1].with_columns(extra=0)
    assert "remote" not in set(FRAME.site[evenly.select(FRAME, 20, have=have)])
    array = FRAME[["ward", "dose"]].to_numpy()
    kept = evenly.select(array, 20, have=array[:9], ignore_columns=[0])
    assert_array_equal(kept, evenly.select(array[:, 1:], 20, have=array[:9, 1:]))


def test_quotas_hold():
    with pytest.warns(evenly.DataWarning, match="1 level has fewer rows than min_per"):
        kept = evenly.select(FRAME, 30, min_per={"site": 9}, max_per={"ward": 6})
    assert FRAME.site[kept].value_counts().drop("remote").min() >= 9
    assert set(FRAME.ward[kept].value_counts()) == {6}


def test_groups_are_kept_whole():
    names = patients(400)
    kept = evenly.select(FRAME.assign(patient=names), 30, group_column="patient")
    assert_array_equal(kept, np.flatnonzero(np.isin(names, names[kept])))
    assert len(kept) == 28
    for holder in (np.array, list, pd.Categorical, pa.array):
        assert_array_equal(evenly.select(pa.table(COLUMNS), 30, group_column=holder(names)), kept)
    array = np.column_stack([FRAME.dose, np.arange(400) // 4])
    by_number = evenly.select(array, 30, group_column=1)
    assert_array_equal(by_number, evenly.select(array[:, :1], 30, group_column=array[:, 1]))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"categories": ["town"]}, evenly.DataError, "X has no column 'town'"),
        ({"numbers": ["site"]}, evenly.DataError, "row 0, column 'site'.* is not a number"),
        ({"times": "ward", "categories": "ward"}, ValueError, "two kinds"),
        ({"min_per": ["site"]}, TypeError, "min_per must map"),
        ({"min_per": {"site": 1.5}}, TypeError, r"min_per\['site'\]"),
        ({"max_per": {"site": 0}}, ValueError, "1 or more"),
        ({"max_per": {"town": 2}}, evenly.DataError, "no column 'town'"),
        ({"max_per": {"site": 2}}, evenly.DataError, "'site'"),
        ({"group_column": [1, 2]}, evenly.DataError, "has 2 rows"),
        ({"group_column": "ward", "method": "sample"}, ValueError, "cover"),
    ],
)
def test_bad_keywords_are_named(options, error, words):
    with pytest.raises(error, match=words):
        evenly.select(FRAME, 20, **options)


def test_points_of_a_risk_estimate_are_never_left_out():
    points = pd.DataFrame({"Unnamed: 0": range(20), "id": range(20), "x": np.linspace(0, 9, 20)})
    expected = evenly.risk.entropy(points.to_numpy()[:, 1:], 0, 20, 2)
    assert evenly.risk.entropy(points, 0, 20, 2) == expected
