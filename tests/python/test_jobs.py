"""The whole jobs of tests/conformance/make_jobs.py."""

import numpy as np
import pandas as pd
import pytest
from samples import ROOT

import evenly

FOLDER = ROOT / "tests/conformance"
LINES = [line.split() for line in (FOLDER / "jobs.txt").read_text().splitlines()]
EXPECTED = {name: np.array(values, float) for name, *values in LINES}
TABLE = pd.read_csv(FOLDER / "table.csv")
X, LABELS = TABLE[list("xyz")], TABLE["label"]
SETTINGS = {"kernels": "scalar", "seed": 5}
SMALL = {"layers": 1, "hidden": 8, "max_epochs": 3}
MODEL = evenly.load(FOLDER / "table.evenly")

pytestmark = pytest.mark.filterwarnings("ignore::evenly.DataWarning")


def near(name):
    tolerance = EXPECTED["tolerance"].item()
    return pytest.approx(EXPECTED[name], rel=tolerance, abs=tolerance)


def test_text_and_booleans_are_classes_and_nan_is_none():
    names = [known.name for known in evenly.fit(X, LABELS, **SMALL).classes]
    assert [names.index(label) for label in LABELS] == near("class_numbers")
    assert evenly.weigh_log_density(np.zeros(280), TABLE["flag"]) == near("boolean_weights")
    with pytest.raises(evenly.DataError, match="row 2"):
        evenly.weigh_log_density([0, 0, 0], [1, 2, np.nan])


def test_weights_are_out_of_fold():
    assert evenly.weigh(X, LABELS, folds=3, **SETTINGS, **SMALL) == near("fold_weights")


def test_columns_are_matched_in_any_order():
    assert MODEL.log_density(TABLE[["z", "label", "x", "y"]], "label") == near("log_density")


def test_recalibration_keeps_the_rule_and_a_class_that_its_rows_lack():
    again = MODEL.calibrate(X[:140], LABELS[:140], tau=0.5)
    assert again.info.label_rule == "ratio"
    assert again.weigh(X, LABELS) == near("recalibrated_weights")


def test_selection():
    assert evenly.select(X, 21, LABELS, **SETTINGS) == near("covered")
    assert evenly.select(X, 21, method="sample", **SETTINGS) == near("sampled")


def test_an_index_is_no_feature_and_levels_make_one_name():
    indexed = X.reset_index(names="Unnamed: 0")
    assert evenly.fit(indexed, **SMALL).column_names == ("x", "y", "z")
    levels = X.set_axis(pd.MultiIndex.from_tuples([("a", "x"), ("a", "y"), ("z", "")]), axis=1)
    model = evenly.fit(levels, **SMALL)
    assert model.column_names == ("a.x", "a.y", "z")
    assert model.log_density(levels.iloc[:, ::-1]) == pytest.approx(model.log_density(levels))
