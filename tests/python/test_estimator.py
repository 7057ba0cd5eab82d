import pickle
import warnings

import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import QUICK
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import evenly


def test_the_estimator_gives_sample_weights(rows, labels, labelled_model):
    X, y = rows, labels

    rebalancer = evenly.Rebalancer(layers=2, hidden=16, patience=2).fit(X, y)
    classifier = LogisticRegression().fit(X, y, sample_weight=rebalancer.weights_)

    assert classifier.score(X, y) > 0.99
    assert_allclose(rebalancer.weights_, labelled_model.weigh(X, y), rtol=1e-4)
    assert_array_equal(pickle.loads(pickle.dumps(rebalancer)).weigh(X, y), rebalancer.weigh(X, y))
    assert_array_equal(rebalancer.select(X, 30, y), evenly.select(X, 30, y, model=labelled_model))


def test_it_works_in_a_pipeline_and_a_search(rows):
    pipeline = make_pipeline(StandardScaler(), evenly.Rebalancer(**QUICK))
    search = GridSearchCV(pipeline, {"rebalancer__learning_rate": [1e-9, 3e-3]}, cv=2).fit(rows)
    assert search.best_params_ == {"rebalancer__learning_rate": 3e-3}


def test_it_knows_a_frames_names_until_it_is_cloned(rows):
    fitted = evenly.Rebalancer(**QUICK).fit(pd.DataFrame(rows, columns=list("abc")))
    assert list(fitted.feature_names_in_) == ["a", "b", "c"]
    assert repr(fitted) == "Rebalancer(layers=2, hidden=16, patience=2)"
    with pytest.raises(evenly.NotReadyError, match="not fitted"):
        clone(fitted).weigh(rows)


# test_inputs.py shows that these inputs are refused too.
OTHER_WORDS = dict.fromkeys(
    [
        "check_n_features_in_after_fitting",
        "check_complex_data",
        "check_estimators_empty_data_messages",
    ],
    "asks for the error in scikit-learn's own words",
)
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Estimator Rebalancer does not inherit")
    each_check = parametrize_with_checks(
        [evenly.Rebalancer(**QUICK)], expected_failed_checks=lambda _: OTHER_WORDS
    )


@pytest.mark.filterwarnings("ignore::evenly.DataWarning")
@each_check
def test_it_follows_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_it_gives_a_frame_when_asked_also_after_cloning(rows):
    frame = pd.DataFrame(rows, columns=list("abc"), index=range(7, 7 + len(rows)))
    pipeline = make_pipeline(StandardScaler(), evenly.Rebalancer(**QUICK))
    out = clone(pipeline.set_output(transform="pandas")).fit_transform(frame)
    assert list(out.columns) == ["rebalancer0", "rebalancer1", "rebalancer2"]
    assert out.index.equals(frame.index)


def test_unfitted_it_raises_scikit_learns_error(rows):
    with pytest.raises(NotFittedError):
        evenly.Rebalancer().transform(rows)


def test_it_takes_one_thread_unless_asked(rows, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    counts, pool = [], evenly._stepping.pool
    monkeypatch.setattr(evenly._stepping, "pool", lambda count: counts.append(count) or pool(count))
    for n_jobs in (None, -1):
        evenly.Rebalancer(n_jobs=n_jobs, **QUICK).fit(rows)
    assert counts == [1, 3]
