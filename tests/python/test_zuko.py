from functools import partial

import numpy as np
import pytest
import torch
import zuko
from numpy.testing import assert_allclose
from zuko.flows import MAF

import evenly


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def assert_agrees(flow, columns, classes=0):
    rows = torch.randn(200, columns)
    labels = torch.arange(200) % classes if classes else None
    model = evenly.from_zuko(flow)
    context = torch.eye(classes)[labels].double() if classes else None
    expected = flow.double()(context).log_prob(rows.double()).detach()
    assert_allclose(model.log_density(rows, labels), expected, rtol=1e-4)


@pytest.mark.parametrize("classes", [0, 5])
@pytest.mark.parametrize("columns", [1, 2, 8, 64, 300])
def test_an_imported_flow_agrees_with_zuko(columns, classes):
    assert_agrees(MAF(columns, classes, transforms=5), columns, classes)


@pytest.mark.parametrize(
    "options",
    [
        {"randperm": True},
        {"passes": 2},
        {"hidden_features": [7]},
        {"hidden_features": [5, 33, 12]},
        {"adjacency": torch.eye(6) + torch.eye(6).roll(1, 1).triu()},
    ],
    ids=lambda options: next(iter(options)),
)
@pytest.mark.parametrize("classes", [0, 3])
def test_other_orders_and_shapes_agree(options, classes):
    assert_agrees(MAF(6, classes, **options), 6, classes)


def test_a_trained_flow_is_calibrated_saved_and_used_by_name(rows, labels, tmp_path):
    flow = MAF(3, 2)
    inputs, context = torch.tensor(rows).float(), torch.eye(2)[(labels == "common").astype(int)]
    optimiser = torch.optim.Adam(flow.parameters(), 0.01)
    for _ in range(20):
        optimiser.zero_grad()
        (-flow(context).log_prob(inputs).mean()).backward()
        optimiser.step()
    model = evenly.from_zuko(flow, column_names=["a", "b", "c"], class_names=["rare", "common"])
    with pytest.raises(evenly.NotReadyError):
        model.weigh(rows, labels)
    model.calibrate(rows, labels).save(tmp_path / "model")
    loaded = evenly.load(tmp_path / "model")
    expected = flow(context).log_prob(inputs).detach()
    assert_allclose(loaded.log_density(rows, labels), expected, rtol=1e-4)
    assert loaded.weigh(rows, labels).mean() == pytest.approx(1, rel=1e-4)


def mixed_widths():
    layer = zuko.flows.MaskedAutoregressiveTransform
    return zuko.flows.Flow([layer(3), layer(3, hidden_features=[8])], MAF(3).base)


def moved_base():
    flow = MAF(3)
    flow.base.loc += 1
    return flow


def hooked():
    flow = MAF(3)
    flow.transform.transforms[1].hyper[0].register_forward_hook(lambda _, __, output: 2 * output)
    return flow


class Standardising(MAF):
    def forward(self, c=None):
        return super().forward(c / 2)


STEEPER = partial(zuko.transforms.MonotonicAffineTransform, slope=1e-4)
UNIFORM = zuko.lazy.UnconditionalDistribution(
    zuko.distributions.BoxUniform, *torch.eye(2).sort(0)[0]
)
REFUSED = {
    "ELU": lambda: MAF(3, activation=torch.nn.ELU),
    "residual": lambda: MAF(3, residual=True),
    "slope": lambda: MAF(3, univariate=STEEPER),
    "MonotonicRQSTransform": lambda: zuko.flows.NSF(3),
    "GeneralCouplingTransform": lambda: zuko.flows.RealNVP(3),
    "FFJTransform": lambda: zuko.flows.CNF(3),
    "GMM": lambda: zuko.mixtures.GMM(3),
    "no hidden layer": lambda: MAF(3, hidden_features=[]),
    "LayerNorm": lambda: MAF(1, 2, normalize=True),
    "several features": lambda: zuko.flows.Flow(zuko.flows.ElementWiseTransform(3), MAF(3).base),
    "LazyInverse": lambda: zuko.flows.Flow(MAF(3).transform.inv, MAF(3).base),
    "BoxUniform": lambda: zuko.flows.Flow(MAF(2).transform, UNIFORM),
    "standard normal": moved_base,
    "hidden_features": mixed_widths,
    "hooks": hooked,
    "Standardising": lambda: Standardising(3, 2),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_represented_is_refused_by_name(name):
    with pytest.raises(evenly.UnsupportedError, match=name):
        evenly.from_zuko(REFUSED[name]())


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="NormalizingFlow"):
        evenly.from_zuko(MAF(3)())
    with pytest.raises(ValueError, match="3 distinct names"):
        evenly.from_zuko(MAF(3), column_names=["a"])
    diverged = MAF(3)
    diverged.transform.transforms[0].hyper[0].bias.data[0] = np.nan
    with pytest.raises(evenly.DataError):
        evenly.from_zuko(diverged)
