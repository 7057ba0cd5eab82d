"""The saved model and the expected results that every language shares."""

import runpy

import numpy as np
import pytest
from samples import ROOT

import evenly

FOLDER = ROOT / "tests/conformance"


def results(file):
    lines = [line.split() for line in (FOLDER / file).read_text().splitlines()]
    return {name: np.array(values, float) for name, *values in lines}


EXPECTED, STREAMED = results("expected.txt"), results("stream.txt")
LABELS = EXPECTED["labels"].astype(int)
SEED, KEEP = (int(EXPECTED[name].item()) for name in ("seed", "keep"))


def near(name):
    tolerance = EXPECTED["tolerance"].item()
    return pytest.approx(EXPECTED[name], rel=tolerance, abs=tolerance)


@pytest.fixture(params=["auto", "scalar"])
def model(request):
    return evenly.load(FOLDER / "model.evenly", kernels=request.param)


@pytest.fixture(params=[np.float32, np.float64])
def rows(request):
    return np.loadtxt(FOLDER / "rows.csv", request.param, delimiter=",")


def test_the_model_describes_itself_and_saves_the_same_bytes(model):
    assert model.info.columns == EXPECTED["columns"]
    assert [float(item.name) for item in model.classes] == list(EXPECTED["class_names"])
    assert model.to_bytes() == (FOLDER / "model.evenly").read_bytes()


def test_densities_and_weights_are_the_expected_ones(model, rows):
    assert model.transform(rows).ravel() == near("coordinates")
    assert model.log_density(rows, LABELS) == near("log_density")
    assert model.log_density(rows) == near("log_density_without_labels")
    assert model.weigh(rows, LABELS) == near("weights")


def test_the_expected_rows_are_selected_and_collected(model, rows):
    assert list(evenly.select(rows, KEEP, LABELS, model=model, seed=SEED)) == list(
        EXPECTED["selected"]
    )
    decisions = evenly.Collector(model, rate=EXPECTED["rate"].item(), seed=SEED).offer(rows, LABELS)
    assert list(decisions.keep) == list(EXPECTED["rate_keeps"])
    assert decisions.probability == near("rate_probabilities")
    reservoir = evenly.Collector(model, keep=KEEP, seed=SEED)
    reservoir.offer(rows, LABELS)
    assert list(reservoir.read()[0]) == list(EXPECTED["reservoir_rows"])


def test_cover_keeps_and_merges_the_expected_rows():
    made = runpy.run_path(FOLDER / "make_collected.py")["under_cover"]()
    for name, values in STREAMED.items():
        assert made[name] == pytest.approx(values, abs=STREAMED["tolerance"].item()), name


def test_dd_risk_is_the_expected_one():
    report = evenly.risk.dd_risk(EXPECTED["risk"].item(), EXPECTED["gamma"].item())
    assert report.dd_risk == pytest.approx(EXPECTED["dd_risk"].item(), rel=1e-8)
