import pickle

import numpy as np
import pandas as pd
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal
from samples import QUICK

import evenly


def test_select_keeps_distinct_rows_and_favours_the_rare(rows, labels):
    kept, probabilities = evenly.select(rows, keep=200, return_probabilities=True, **QUICK)
    assert len(kept) == 200
    assert (np.diff(kept) > 0).all()
    assert probabilities.sum() == pytest.approx(200)
    assert np.mean(labels[kept] == "rare") > 0.25


def test_the_default_covers_and_explains_a_frame(rows):
    frame = pd.DataFrame(rows.copy(), columns=list("xyz"))
    frame.loc[0, "y"] = -30
    kept, why = evenly.select(frame, 40, explain=True)
    assert_array_equal(kept, evenly.select(frame, 40))
    assert_array_equal(kept[np.argsort(why.order)], evenly.select(frame, 40, in_order=True))
    assert (kept[0], why.stands_for[0], why.columns[0, 0]) == (0, 1, "y")
    assert why.rarity[0] > 0.99
    assert why.stands_for.sum() == len(frame)
    assert why.summary.method == "cover"
    assert why.gaps[99] == why.summary.far_gap < why.summary.random_far_gap


def test_probabilities_alone_ask_for_a_sample(rows):
    kept, chances, why = evenly.select(rows, 40, return_probabilities=True, explain=True)
    assert why.summary.method == "sample"
    assert chances.min() > 0
    assert_allclose(why.stands_for, 1 / chances[kept])


def test_a_second_round_matches_columns_and_classes_by_name(rows, labels):
    frame = pd.DataFrame(rows, columns=list("xyz")).assign(kind=labels)
    have = frame[labels == "rare"][:8][["kind", "z", "y", "x"]].copy()
    have.iloc[:2, 0] = "absent"
    kept = evenly.select(frame, 20, "kind", have=have, priority=rows[:, 0] > 0)
    assert np.sum(labels[kept] == "rare") == 7
    assert (rows[kept, 0] > 0).all()


def test_a_named_reducer_that_needs_blas_still_fits(rows):
    assert len(evenly.select(rows[:300], 9, reduce="umap:2", **QUICK)) == 9


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"have": np.zeros((2, 4))}, "in hand have 4 columns"),
        ({"priority": np.r_[1, -1, np.ones(1998)]}, "row 1 is negative"),
        ({"priority": np.full(2000, np.nan)}, "row 0 is NaN"),
        ({"priority": [1, 2]}, "2000 are needed"),
        ({"method": "best"}, "cover, sample, rare"),
        ({"method": "cover", "return_probabilities": True}, "use sample"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rows, options, words):
    with pytest.raises(ValueError, match=words):
        evenly.select(rows, 5, **options)


def test_a_new_fit_is_coarser_but_selects_as_any_model_does(rows):
    model = evenly.fit(rows, scaling="zscore", **QUICK)
    assert_array_equal(evenly.select(rows, 50, model=model), evenly.select(rows, 50, **QUICK))
    assert (evenly.select(rows, 50, model=model, seed=1) != evenly.select(rows, 50, **QUICK)).any()


def test_at_tau_zero_every_row_is_as_likely(model, rows):
    _, probabilities = evenly.select(rows, 100, model=model, tau=0, return_probabilities=True)
    assert_allclose(probabilities, 100 / len(rows))


def test_the_ratio_rule_selects_by_the_ratio_of_densities(labelled_model, rows, labels):
    ratio = labelled_model.log_density(rows, labels) - labelled_model.log_density(rows)
    expected = evenly.select_log_density(ratio, 100, labels, label_rule="ratio").rows
    kept = evenly.select(rows, 100, labels, model=labelled_model, label_rule="ratio")
    assert_array_equal(kept, expected)


def test_probabilities_are_proportional_to_weights_until_they_reach_one():
    assert_allclose(evenly.select_weighted([1, 1, 2, 100], 2).probabilities, [0.25, 0.25, 0.5, 1])


@pytest.mark.parametrize(
    ("keep", "error"), [(-1, ValueError), (2001, ValueError), (0.1, TypeError)]
)
def test_a_bad_keep_is_refused(rows, keep, error):
    with pytest.raises(error, match="keep"):
        evenly.select(rows, keep)


def test_fitting_options_beside_a_model_are_not_ignored(model, rows):
    with pytest.raises(TypeError, match="layers"):
        evenly.select(rows, 5, model=model, layers=3)


@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_data_loader_draws_in_proportion_to_the_weights(workers):
    sampler = evenly.Sampler(torch.tensor([1.0, 0, 3]), 4000)
    loader = torch.utils.data.DataLoader(range(3), 1000, sampler=sampler, num_workers=workers)
    first, second = (torch.cat(list(loader)).numpy() for _ in range(2))
    assert len(loader) == 4
    assert_allclose(np.bincount(first) / 4000, [0.25, 0, 0.75], atol=0.03)
    assert_array_equal([*first, *second], sampler.draw(8000))


def test_ranks_share_out_an_epoch_and_a_sampler_resumes():
    weights = np.arange(1, 101)
    whole = evenly.Sampler(weights, seed=5)
    epochs = [list(whole) for _ in range(3)]
    halves = [evenly.Sampler(weights, seed=5, rank=rank, world_size=2) for rank in range(2)]
    for half in halves:
        half.set_epoch(2)
    assert [*halves[0], *pickle.loads(pickle.dumps(halves[1]))] == epochs[2] != epochs[1]


@pytest.mark.parametrize("weights", [[], [0, 0], [1, -1], [1, np.nan], [[1, 2], [3, 4]]])
def test_a_sampler_refuses_bad_weights(weights):
    with pytest.raises(ValueError, match=r"weight|count|rows"):
        evenly.Sampler(weights)
