"""The weighing of tests/conformance/make_weighing.py, also as an estimator and in tuning."""

import gc
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import ROOT
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import evenly

FOLDER = ROOT / "tests/conformance"
LINES = [line.split() for line in (FOLDER / "weighing.txt").read_text().splitlines()]
EXPECTED = {name: np.array(values, float) for name, *values in LINES}
TABLE = pd.read_csv(FOLDER / "shortcut.csv")
X, LABELS, TARGETS = TABLE.iloc[:, :4].to_numpy(), TABLE.label.to_numpy(), TABLE.target.to_numpy()
RARE, USUAL = int(EXPECTED["rare_row"][0]), int(EXPECTED["usual_row"][0])
SMALL = {"layers": 1, "hidden": 8, "max_epochs": 3}
quiet = pytest.mark.filterwarnings("ignore:(?!The labels look like):evenly.DataWarning")


def assert_evened_out(weights):
    assert_allclose(weights, EXPECTED["weights"], rtol=EXPECTED["tolerance"].item())


def test_the_planted_groups_are_found_and_evened_out():
    done = evenly.Weighing(X, LABELS, method="shortcut").run()
    assert_evened_out(done.weights)
    assert_array_equal(done.shortcut.looks, np.where(EXPECTED["looks"], 7, 3))
    assert_array_equal(done.shortcut.groups, EXPECTED["groups"])
    assert (done.shortcut.finding, done.shortcut.minority_rows) == ("shortcut", 48)
    assert done.summary.class_shares == pytest.approx({"3": 0.5, "7": 0.5})
    assert (done.model, done.fit_summary) == (None, None)
    assert_evened_out(evenly.weigh(TABLE, "label", method="shortcut", ignore_columns="target"))


def test_wrong_labels_are_suspects_and_no_shortcut():
    plain, wrong = X.copy(), np.arange(480) % 15 == 0
    plain[:, 0] += 8 * ((LABELS == 7) - EXPECTED["looks"])
    names = np.array(["fox", "lynx"])
    labels = names[((LABELS == 7) != wrong).astype(int)].tolist()
    with pytest.warns(evenly.DataWarning, match="only balance the classes"):
        found = evenly.Weighing(plain, labels, method="shortcut").run().shortcut
    assert len(found.suspects) > 16
    assert wrong[found.suspects].all()
    assert_array_equal(found.suspect_looks, names[found.suspects % 2])


def test_it_runs_in_steps_and_keeps_what_it_borrows():
    job = evenly.Weighing(X.tolist(), LABELS.tolist(), method="shortcut")
    for result in ("weights", "shortcut", "model"):
        with pytest.raises(evenly.NotReadyError):
            getattr(job, result)
    while not job.step().done:
        gc.collect(0)
        np.full(480, -1, np.int32)  # takes the place of class numbers that were let go
    assert_evened_out(job.weights)


@pytest.mark.parametrize(
    ("labels", "options", "words"),
    [
        (None, {"method": "shortcut"}, "a label for each row"),
        (np.ones(480), {"method": "shortcut"}, "two classes"),
        (LABELS, {"method": "shortcut", "tau": 1}, "tau has no use"),
        (LABELS, {"method": "shortcut", "regression": True}, "regression has no use"),
        (LABELS, {"assume_shortcut": True}, "assume_shortcut has no use"),
        (LABELS, {"method": "cover"}, "density.*shortcut"),
        (None, {"regression": True}, "give it as the labels"),
        (TARGETS[1:], {"regression": True}, "479 values, but 480"),
        (np.where(np.arange(480) == 9, np.nan, TARGETS), {"regression": True}, "row 9"),
    ],
)
def test_what_cannot_be_weighed_is_named(labels, options, words):
    with pytest.raises(ValueError, match=words):
        evenly.weigh(X, labels, **options)


def test_rare_targets_weigh_more_and_later_ones_alike():
    done = evenly.Weighing(X, TARGETS, regression=True, ess=EXPECTED["ess"].item()).run()
    assert done.summary.ess_fraction == pytest.approx(EXPECTED["ess"].item(), abs=0.01)
    assert done.weights[RARE] > 1 > done.weights[USUAL]
    assert_allclose(done.model.weigh(TARGETS[:9, None]), done.weights[:9], rtol=1e-4)
    assert done.shortcut is None


@quiet
def test_only_the_targets_are_read_wherever_they_are():
    weights = evenly.weigh(X, TARGETS, regression=True, **SMALL)
    for inputs in [
        (np.full((480, 2), np.inf), TARGETS.tolist()),
        (TABLE, "target"),
        (pa.Table.from_pandas(TABLE).to_reader(), "target"),
        (TARGETS,),
        (TARGETS.tolist(),),
        (TABLE.target,),
        (TABLE[["target"]],),
        (pl.Series(TARGETS),),
        ({"target": TARGETS},),
    ]:
        assert_array_equal(evenly.weigh(*inputs, regression=True, **SMALL), weights)


def test_a_target_that_is_a_missing_value_is_named():
    days = {"rain": [0.5, -99, 2]}
    with pytest.raises(evenly.DataError, match="row 1"):
        evenly.weigh(days, "rain", regression=True, missing_values=-99)
    with pytest.raises(evenly.DataError, match="row 1"):
        evenly.weigh(evenly.Table(days, missing_values=-99), "rain", regression=True)


@quiet
def test_numbers_that_are_taken_for_classes_get_a_warning():
    grades = np.arange(480) % 30 / 4
    for start in (evenly.Weighing, evenly.Fit, evenly.Rebalancer(label_rule="paper", **SMALL).fit):
        with pytest.warns(evenly.DataWarning, match="regression=True"):
            start(X, grades)
    assert evenly.Weighing(X, grades, regression=False, **SMALL).run().model.info.classes == 30


@quiet
def test_the_estimator_tells_a_numeric_target_from_classes():
    fitted = evenly.Rebalancer(**SMALL).fit(X, TARGETS)
    assert fitted.regression_
    assert_array_equal(fitted.weights_, evenly.weigh(X, TARGETS, regression=True, **SMALL))
    assert fitted.weights_[RARE] > 1 > fitted.weights_[USUAL]
    again = pickle.loads(pickle.dumps(fitted))
    assert_allclose(again.weigh(X[:9], TARGETS[:9]), fitted.weights_[:9], rtol=1e-4)
    assert TARGETS[fitted.select(X, 48, TARGETS)].mean() > 1.2 * TARGETS.mean()
    assert fitted.score(X, TARGETS) == evenly.Rebalancer(**SMALL).fit(X).score(X)
    with pytest.raises(ValueError, match="give it as y"):
        fitted.weigh(X)
    with pytest.raises(ValueError, match="479 values, but 480"):
        fitted.fit(pl.DataFrame(X), TARGETS[1:])

    assert fitted.fit(X, TARGETS.astype(object)).regression_
    assert not fitted.fit(X, LABELS).regression_
    assert not fitted.set_params(regression=False).fit(X, np.arange(480) % 30 / 4).regression_
    fitted.set_params(regression=True, reduce="pca:2").fit(TABLE.assign(n=TARGETS // 1), "n")
    assert (fitted.regression_, fitted.n_features_in_) == (True, 6)
    assert fitted.transform(TABLE).shape == (480, 2)


@quiet
def test_the_estimator_finds_a_shortcut():
    fitted = evenly.Rebalancer(method="shortcut", **SMALL).fit(X, LABELS)
    assert_evened_out(fitted.weights_)
    assert pickle.loads(pickle.dumps(fitted)).shortcut_.finding == "shortcut"
    with pytest.raises(evenly.UnsupportedError, match="fit_weigh"):
        fitted.weigh(X, LABELS)
    with pytest.raises(ValueError, match="ess has no use"):
        fitted.set_params(ess=0.5).fit(X, LABELS)


@quiet
@pytest.mark.parametrize(
    ("options", "y", "model"),
    [({}, TARGETS, Ridge()), ({"method": "shortcut"}, LABELS, LogisticRegression())],
)
def test_the_estimator_works_in_cross_validation_and_pipelines(options, y, model):
    rebalancer = evenly.Rebalancer(**options, **SMALL)
    folds = cross_validate(rebalancer, X, y, cv=3, error_score="raise", return_estimator=True)
    assert np.isfinite(folds["test_score"]).all()
    assert all(fold.weights_.std() > 0.3 for fold in folds["estimator"])

    pipeline = make_pipeline(StandardScaler(), rebalancer, model)
    search = GridSearchCV(pipeline, {"rebalancer__layers": [1, 2]}, cv=2, error_score="raise")
    plain = cross_val_score(make_pipeline(StandardScaler(), model), X, y, cv=2).mean()
    assert search.fit(X, y).best_score_ == pytest.approx(plain)


@quiet
def test_an_estimator_pickled_before_there_were_methods_still_weighs():
    fitted = evenly.Rebalancer(**SMALL).fit(X, LABELS)
    for name in ("method", "regression", "regression_", "target_model_", "shortcut_"):
        delattr(fitted, name)
    assert_allclose(pickle.loads(pickle.dumps(fitted)).weigh(X, LABELS), fitted.weights_, rtol=1e-4)


@quiet
def test_tuning_tries_the_shortcut_and_infers_groups():
    def tune(rows=slice(None), **more):
        options = {"reduce": "none", "scaling": "robust", **SMALL, **more}
        return evenly.tune(X, LABELS, X[rows], LABELS[rows], **options)

    usual, inferring = tune(), tune(infer_groups=True)
    assert (usual.candidates[2].weighting, usual.shortcut_found) == ("shortcut", True)
    assert "infer_groups=True" in str(usual)
    assert (inferring.criterion, inferring.groups_inferred) == ("worst-group", True)
    assert inferring.candidates[2].gain > 0.1
    assert "shortcut" not in {line.weighting for line in tune(shortcut=False).candidates}
    with pytest.warns(evenly.DataWarning, match="No groups were inferred"):
        tune(slice(2, 20), infer_groups=True)
