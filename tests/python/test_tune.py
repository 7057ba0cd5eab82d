import numpy as np
import pandas as pd
import pytest
from samples import QUICK

import evenly

pytestmark = pytest.mark.filterwarnings("ignore::evenly.DataWarning")


def skewed(count, rare_share, seed):
    """Two overlapping classes, of which an unweighted probe neglects the rare one."""
    random = np.random.default_rng(seed)
    rare = random.random(count) < rare_share
    frame = pd.DataFrame(random.normal(size=(count, 2)) + rare[:, None], columns=["x", "y"])
    return frame.assign(kind=np.where(rare, "rare", "common"))


def test_tune_finds_that_a_rare_class_needs_weight():
    training, validation = skewed(1500, 0.05, 0), skewed(600, 0.5, 1)
    tuning = evenly.tune(training, "kind", validation.iloc[:, ::-1], "kind", **QUICK)
    assert (tuning.helps, tuning.criterion) == (True, "balanced")
    assert [line.weighting for line in tuning.candidates[:2]] == ["none", "classes"]
    assert tuning.candidates[0].tau is None
    assert tuning.weights[training.kind == "rare"].sum() > 0.3 * len(training)
    assert str(tuning).count("\n*") == 1


def test_groups_may_name_a_column_and_choose_the_criterion():
    training, validation = skewed(800, 0.1, 0), skewed(400, 0.5, 1)
    validation["site"] = np.where(validation.x > 0, "east", "west")
    tuning = evenly.tune(training, "kind", validation, "kind", groups="site", **QUICK)
    assert tuning.criterion == "worst-group"


def test_a_regression_reaches_the_noise():
    random = np.random.default_rng(0)
    rows = random.normal(size=(1200, 2))
    targets = rows[:, 0] + random.normal(scale=0.1, size=1200)
    sets = rows[:800], targets[:800], rows[800:], targets[800:]
    tuning = evenly.tune(*sets, regression=True, **QUICK)
    assert tuning.candidates[0].mean_risk == pytest.approx(0.01, rel=0.3)


def test_a_validation_class_that_training_lacks_is_named():
    with pytest.raises(evenly.UnknownLabelError, match=r"validation_labels.*'new'"):
        evenly.tune(skewed(99, 0.5, 0), "kind", skewed(9, 0.5, 1).assign(kind="new"), "kind")
