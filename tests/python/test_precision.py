import pickle
from pathlib import Path

import pytest
from numpy.testing import assert_allclose, assert_array_equal

import evenly

TESTS = Path(__file__).parents[1]


def test_python_saves_the_16_bit_model_that_every_language_does(tmp_path):
    source, expected = TESTS / "conformance/model.evenly", TESTS / "abi/models/v2-float16.evenly"
    evenly.load(source).save(tmp_path / "half.evenly", precision="float16")
    assert (tmp_path / "half.evenly").read_bytes() == expected.read_bytes()
    assert evenly.load(source, precision="float16").to_bytes() == expected.read_bytes()


def test_a_16_bit_model_does_all_that_its_float32_twin_does(model, rows):
    halved = pickle.loads(pickle.dumps(evenly.Model(model.to_bytes(), precision="float16")))
    twin = evenly.Model(halved.to_bytes(precision="float32"))
    assert (halved.info.precision, twin.info.precision) == ("float16", "float32")
    assert_allclose(halved.weigh(rows), model.weigh(rows), rtol=1e-2)
    for use in (
        lambda chosen: chosen.log_density(rows),
        lambda chosen: chosen.sample(9),
        lambda chosen: chosen.log_density_and_gradient(rows[:9])[1],
        lambda chosen: chosen.calibrate(rows[:500]).weigh(rows),
    ):
        assert_array_equal(use(halved), use(twin))


def test_an_unknown_precision_is_refused(model):
    with pytest.raises(ValueError, match="float16"):
        model.to_bytes(precision="int8")
