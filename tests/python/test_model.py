import copy
import gc
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import QUICK, blobs, normal_log_density

import evenly


def test_the_density_of_each_class_is_near_the_truth(labelled_model):
    fresh, classes = blobs(1000, seed=1)
    scores = labelled_model.log_density(fresh, np.array(["common", "rare"])[classes])
    errors = scores - normal_log_density(fresh - 4 * classes[:, None])
    # Ignoring the label would cost the rare class log(10), which is 2.3.
    assert [errors[classes == label].mean() for label in (0, 1)] == pytest.approx([0, 0], abs=0.5)


def test_weights_have_mean_one_and_favour_the_rare_rows(rows, labels):
    weights, summary = evenly.weigh(rows, return_summary=True, **QUICK)
    assert weights.mean() == pytest.approx(1)
    assert weights[labels == "rare"].mean() > 1.3 * weights[labels == "common"].mean()
    assert summary.ess_fraction == pytest.approx(weights.mean() ** 2 / np.mean(weights**2))


def test_labels_give_each_class_the_same_total(labelled_model, rows, labels):
    weights, summary = labelled_model.weigh(rows, labels, return_summary=True)
    assert weights[labels == "rare"].sum() == pytest.approx(len(rows) / 2, rel=1e-4)
    assert summary.class_shares == pytest.approx({"common": 0.5, "rare": 0.5}, rel=1e-4)
    assert [(item.name, item.rows) for item in labelled_model.classes] == [
        ("common", 1800),
        ("rare", 200),
    ]


def test_weights_from_log_densities_follow_the_formula():
    log_density = np.linspace(-3, 0, 200)
    expected = np.exp(-0.5 * log_density)
    weights = evenly.weigh_log_density(log_density, tau=0.5, cap_quantile=1)
    assert_allclose(weights, expected / expected.mean())
    assert evenly.heaviest(weights, 3).tolist() == [0, 1, 2]


def test_ess_chooses_tau_under_the_papers_preset_too():
    weights = evenly.weigh_log_density(np.linspace(-30, 0, 500), preset="paper", ess=0.5)
    assert 1 / np.mean(weights**2) == pytest.approx(0.5, abs=0.01)


def test_options_reach_the_fit():
    wide = np.random.default_rng(0).normal(size=(600, 20))
    info = evenly.fit(wide, reduce="pca:3", scaling="zscore", tau=0.25, **QUICK).info
    assert (info.reducer, info.dimensions, info.scaling, info.tau) == ("pca", 3, "zscore", 0.25)
    assert (info.columns, info.layers, info.hidden) == (20, 2, 16)


def test_the_librarys_warnings_point_at_the_callers_line(rows):
    with pytest.warns(evenly.DataWarning, match="too few rows") as caught:
        evenly.fit(rows[:20], **QUICK)
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_a_sample_and_a_constant_column_raise_no_warning(rows):
    fitted = evenly.fit(np.column_stack([rows, np.ones(len(rows))]), sample_rows=100, patience=1)
    assert [column.use for column in fitted.columns] == ["used", "used", "used", "constant"]


def test_a_fit_tells_what_it_did(rows):
    fit = evenly.Fit(rows, folds=2, **QUICK)
    with pytest.raises(evenly.NotReadyError):
        fit.weights()
    summary = fit.run().summary
    assert [point.epoch for point in fit.curve] == list(range(1, summary.epochs + 1))
    assert np.sum(fit.row_roles() == "held-out") == summary.held_out_rows == 200
    assert_allclose(fit.log_density(), fit.model.log_density(rows), atol=1e-4)
    assert 0.8 < np.corrcoef(fit.weights(), fit.weights(out_of_fold=True))[0, 1] < 1
    assert_array_equal(evenly.weigh(rows, folds=2, **QUICK), fit.weights(out_of_fold=True))


def test_calibration_keeps_the_density_and_resets_the_weights(model, rows):
    shifted = rows + 1
    calibrated = model.calibrate(shifted, tau=0.1)
    assert_array_equal(calibrated.log_density(rows), model.log_density(rows))
    assert calibrated.weigh(shifted).mean() == pytest.approx(1, rel=1e-4)
    assert calibrated.info.tau == 0.1


def test_the_flow_inverts_and_has_the_gradient_of_finite_differences(model, rows):
    points = model.transform(rows[:50])
    assert_allclose(model.inverse(model.forward(points)), points, atol=1e-3)
    step = np.array([0.002, 0, 0])
    slope = (model.log_density(points + step) - model.log_density(points - step)) / 0.004
    log_density, gradient = model.log_density_and_gradient(points)
    assert_allclose(log_density, model.log_density(points), atol=1e-4)
    assert np.median(np.abs(gradient[:, 0] - slope)) < 0.01


def test_samples_come_from_the_class_asked_for(labelled_model):
    assert labelled_model.sample(500, ["rare"] * 500).mean() == pytest.approx(4, abs=0.4)
    with pytest.raises(ValueError, match="count"):
        labelled_model.sample(-1)


def test_a_model_survives_a_file_a_pickle_and_a_copy(labelled_model, rows, labels, tmp_path):
    labelled_model.save(tmp_path / "model")
    twins = (
        evenly.load(tmp_path / "model"),
        pickle.loads(pickle.dumps(labelled_model)),
        copy.deepcopy(labelled_model),
    )
    for twin in twins:
        assert_array_equal(twin.weigh(rows, labels), labelled_model.weigh(rows, labels))


def test_a_model_does_not_depend_on_the_bytes_it_was_read_from(model, rows):
    content = bytearray(model.to_bytes())
    twin = evenly.Model(content)
    content[:] = bytes(len(content))
    del content
    gc.collect()
    assert_array_equal(twin.log_density(rows), model.log_density(rows))


def test_the_scalar_kernels_agree_with_the_widest(model, rows):
    scalar = evenly.Model(model.to_bytes(), kernels="scalar")
    assert scalar.info.kernels == "scalar"
    assert_allclose(scalar.log_density(rows), model.log_density(rows), atol=1e-3)


@pytest.mark.parametrize("length", [0, 7, -1])
def test_a_file_cut_short_is_refused_by_name(model, tmp_path, length):
    (tmp_path / "short").write_bytes(model.to_bytes()[:length])
    with pytest.raises(evenly.FileError, match="short"):
        evenly.load(tmp_path / "short")


def test_a_failed_save_leaves_the_earlier_file(model, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model"
    path.write_bytes(b"earlier")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*model"):
        model.save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_errors_pickle_with_their_place(model):
    with pytest.raises(evenly.DataError) as caught:
        model.log_density([[0, np.nan, 0]])
    twin = pickle.loads(pickle.dumps(caught.value))
    assert (str(twin), twin.row, twin.column) == (str(caught.value), 0, 1)
