import copy
from math import exp, log, sqrt

import numpy as np
import pandas as pd
import pytest
import torch
from samples import QUICK

import evenly
from evenly import risk


def bernoulli_kl(a, b):
    return a * log(a / b) + (1 - a) * log((1 - a) / (1 - b))


def test_dd_risk_lies_on_the_edge_of_the_kl_ball():
    report = risk.dd_risk(0.02, gamma=0.99)
    assert bernoulli_kl(report.dd_risk, 0.02) == pytest.approx(0.99)
    assert report.additive_bound == pytest.approx(0.02 + sqrt(0.99 / 2))
    assert (report.kind, report.covers, report.cautions) == ("exact", "uniform", ())
    assert risk.tangent_bound(0.02, 0.99, report.dd_risk) == pytest.approx(report.dd_risk)
    assert risk.risk_budget(report.dd_risk, 0.99) == pytest.approx(0.02)
    assert risk.gamma_budget(report.dd_risk, 0.02) == pytest.approx(0.99)


def test_held_out_losses_give_a_worst_case_and_limits():
    losses, weights = np.arange(1000) % 10 == 0, np.linspace(0.5, 1.5, 1000)
    report = risk.assess(losses, 0.5, weights, confidence=0.95, max_weight=2)
    assert report.risk == pytest.approx(np.average(losses, weights=weights))
    assert report.worst_case @ losses == pytest.approx(report.dd_risk)
    assert report.risk < report.risk_upper < report.dd_risk < report.dd_risk_upper
    assert (report.kind, report.covers) == ("estimate", "reweighted")


def test_a_vacuous_figure_says_so():
    assert len(risk.dd_risk(0.5, 5).cautions) == 1


@pytest.mark.parametrize(
    "arguments",
    [([0.1], -1), ([], 1), ([np.nan], 1), ([0.1, 0.2], 1, [0, 0]), ([0.1, 0.2], 1, [1])],
)
def test_bad_input_is_a_value_error(arguments):
    with pytest.raises(ValueError, match=r"gamma|empty|loss|weights"):
        risk.assess(*arguments)


def test_the_bounds_follow_their_formulas():
    assert risk.shift_bound(0.1, 0.25).value == pytest.approx(0.35)
    assert risk.finetuning_bound(0.1, 0.02, estimated=True).value == pytest.approx(0.5)
    terms = {"loss_lipschitz": 3, "weight_lipschitz": 5, "wasserstein": 0.01}
    bound = risk.rebalancing_bound(0.1, 10_000, max_weight=2, reweighted_distance=0.07, **terms)
    assert bound.value == pytest.approx(0.1 + 11 * 0.01 + 4 * sqrt(2 * log(20) / 10_000) + 0.07)
    epsilon = sqrt(exp(-(log(10**9) - 1) / 4) + 2 * sqrt(1e-8))
    width = 2 * sqrt(0.04) * epsilon / (1 - epsilon)
    assert risk.validation_bound(0.04, 10**9, 1, 1e-8).sampling_term == pytest.approx(width)


def test_the_estimators_find_known_values():
    random = np.random.default_rng(0)
    assert risk.pareto_k(random.exponential(0.5, 50_000)).value == pytest.approx(0.5, abs=0.15)
    points = random.random((200, 2))
    moved = risk.wasserstein(points, points + np.array([3, 4]))
    assert (float(moved), moved.kind) == (pytest.approx(5), "upper-estimate")
    quarter = risk.entropy(random.random((20_000, 2)) / 2, 0, [1, 1], bins=10)
    assert quarter.gap == pytest.approx(log(4), abs=0.02)


def test_the_estimators_read_a_models_density():
    rows = np.random.default_rng(0).normal(size=(4000, 2))
    model = evenly.fit(rows, **QUICK)
    kl = log(2 * np.pi) + 1 / 3 - log(4)  # of the uniform on [-1, 1]^2 from a standard normal
    assert risk.box_distances(model, -1, 1).kl == pytest.approx(kl, abs=0.15)
    step = np.array([[0, 0], [1e-3, 0], [0, 1e-3]])
    weights = model.weigh(step + np.array([1, 0.5]))
    slope = np.hypot(*(weights[1:] - weights[0])) / 1e-3
    assert risk.weight_lipschitz(model, [[1, 0.5]]).value == pytest.approx(slope, rel=0.1)


def test_the_adversary_starts_from_every_error():
    points = np.random.default_rng(0).random((2000, 2))
    wrong = points[:, 0] < 0.05
    estimate, chosen = risk.adversary(points, wrong, 0, 1, bins=20, gamma=1)
    assert chosen[wrong].all()
    assert estimate.value == pytest.approx(wrong[chosen].mean())


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_distance_to_init_is_the_norm_of_the_change(dtype, monkeypatch):
    monkeypatch.setattr(risk._finetuning, "_PIECE", 7)
    network = torch.nn.Sequential(torch.nn.Linear(4, 5), torch.nn.BatchNorm1d(5)).to(dtype)
    initial = copy.deepcopy(network.state_dict())
    with torch.no_grad():
        network[0].weight += 0.5
    network[1].num_batches_tracked += 1000
    norm = (network[0].weight.double() - initial["0.weight"].double()).norm().item()
    movement = risk.distance_to_init(initial, network.state_dict(), precision=4)
    assert (movement.tensors, movement.parameters) == (6, 45)
    assert (movement.distance, movement.fisher_distance) == pytest.approx((norm, 2 * norm))
    assert movement.kl == pytest.approx(2 * norm**2)


def test_a_fisher_diagonal_weighs_each_parameter():
    movement = risk.distance_to_init({"w": [0.0, 0]}, {"w": [1.0, 2]}, {"w": [1.0, 2]})
    assert movement.fisher_distance == pytest.approx(3)


@pytest.mark.parametrize("other", [{"v": np.ones(2)}, {"w": np.ones((2, 1))}, {"w": [1, np.nan]}])
def test_a_tensor_at_fault_is_named(other):
    with pytest.raises(ValueError, match="'w'"):
        risk.distance_to_init({"w": np.zeros(2)}, other)


def test_wdl2_takes_the_nearest_checkpoint_that_is_good_enough():
    assert risk.choose_checkpoint([0, 1, 2], [0.5, 0.1, 0.05], max_risk=0.2) == 1


def visits(count, seed, north=0.2):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "dose": np.where(random.random(count) < 0.1, np.nan, random.normal(size=count)),
            "age": random.integers(20, 80, count).astype(float),
            "site": np.where(random.random(count) < north, "north", "south"),
            "ward": [f"w{number}" for number in random.zipf(1.7, count)],
            "time": pd.to_datetime(random.integers(0, 10**8, count), unit="s"),
        }
    )


def test_gamma_of_a_mixed_table_follows_its_levels_and_gaps():
    data, other = visits(2000, 0), visits(4000, 1)
    same = risk.estimate_gamma(data, other[:1000].iloc[:, ::-1], categories=["ward"])
    assert (same.gamma < 0.02, same.cautions, same.column) == (True, (), None)
    found = risk.estimate_gamma(data, visits(1000, 1, north=0.7))
    assert found.gamma == pytest.approx(bernoulli_kl(0.7, 0.2), abs=0.1)
    assert (found.kind, found.covers, found.column) == ("lower-estimate", "sampled", "site")
    for part, share in [(other.dose.isna(), 0.1), (other.time.dt.hour < 6, 0.25)]:
        assert float(risk.estimate_gamma(data, other[part])) == pytest.approx(-log(share), abs=0.2)
    weights = np.where(data.site == "north", 0.7 / 0.2, 0.3 / 0.8)
    assert risk.estimate_gamma(data, visits(1000, 1, north=0.7), weights).gamma < 0.02


@pytest.mark.parametrize(("column", "value"), [("site", "moon"), ("age", np.nan), ("age", 200)])
def test_no_gamma_covers_a_new_level_a_new_gap_or_a_far_value(column, value):
    other = visits(600, 1)
    other.loc[:59, column] = value
    found = risk.estimate_gamma(visits(1200, 0), other)
    assert (found.gamma, found.column) == (np.inf, column)
    assert found.outside_share == pytest.approx(0.1, abs=0.02)
    assert "no gamma covers" in found.cautions[0]


def test_bad_input_to_a_comparison_is_named():
    data = visits(100, 0)
    with pytest.raises(ValueError, match="site"):
        risk.estimate_gamma(data, data.drop(columns="site"))
    with pytest.raises(ValueError, match="weights"):
        risk.estimate_gamma(data, data, [1, 2])
    with pytest.raises(ValueError, match="too few rows"):
        risk.estimate_gamma(data, data[:3])
    with pytest.raises(TypeError, match="sed"):
        risk.estimate_gamma(data, data, sed=1)
