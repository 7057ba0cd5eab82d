import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from samples import ROOT, visits

import evenly

FRAME = pd.DataFrame(visits(3000))
PLANTED = ((FRAME.site == "east") & (FRAME.seen >= "2021-03-01")).to_numpy()
TEXT = "site = east and seen >= 2021-03-01"
LOSSES = PLANTED + np.random.default_rng(1).random(3000) / 2


def texts(*arguments, **options):
    return [one.text for one in evenly.audit(*arguments, **options).slices]


def test_it_audits_as_the_other_front_ends_do():
    lines = map(str.split, (ROOT / "tests/conformance/audit.txt").read_text().splitlines())
    expected = {name: list(map(float, values)) for name, *values in lines}
    table = pd.read_csv(ROOT / "tests/conformance/table.csv").drop(columns="flag")
    found = evenly.audit(table, expected["losses"], labels="label", seed=5)
    one, two = found.slices
    assert (one.text, two.text) == ("x > 0 and z > 0", "label = high")
    figures = [one.rows, one.share, one.loss, one.low, one.high, one.observed_loss]
    assert [*figures, one.gamma, one.worst_case] == pytest.approx(expected["figures"])
    assert found.assigned.tolist() == expected["assigned"]
    assert two.members.tolist() == expected["second_rows"]
    assert two.conditions[0].column == "label"


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table])
def test_a_frames_slice_is_in_its_words(convert):
    found = evenly.audit(convert(FRAME), LOSSES)
    (one,) = found.slices
    assert (one.text, found.finding) == (TEXT, "slices")
    assert one.members.tolist() == np.flatnonzero(PLANTED).tolist()
    assert found.assigned.tolist() == (PLANTED - 1).tolist()
    assert one.low < 1.25 < one.high
    assert one.worst_case == pytest.approx(evenly.risk.assess(LOSSES, one.gamma).dd_risk)
    site, seen = one.conditions
    assert (site.test, site.column, site.levels) == ("in", "site", ("east",))
    assert (seen.low, seen.includes_low) == (pd.Timestamp("2021-03-01").timestamp(), True)
    assert TEXT in str(found)


def test_a_column_of_losses_is_no_feature():
    frame = FRAME.assign(loss=LOSSES)
    assert texts(frame, "loss") == texts(frame, frame["loss"]) == [TEXT]


def test_an_arrays_columns_keep_their_numbers():
    rows = np.random.default_rng(0).integers(0, 10, (1000, 3))
    for options in ({}, {"ignore_columns": [0]}):
        (one,) = evenly.audit(rows, rows[:, 2] > 7, **options).slices
        assert (one.text, one.conditions[0].column) == ("column_2 > 7", 2)


def test_embeddings_are_shown_by_examples():
    random = np.random.default_rng(0)
    topics = np.arange(1500) % 15
    rows = (random.normal(size=(15, 128))[topics] + random.normal(size=(1500, 128))).astype("f4")
    found = evenly.audit(rows, random.random(1500) < np.where(topics == 3, 0.8, 0.05))
    one = found.slices[0]
    assert (found.slice_by, one.conditions[0].column) == ("clusters", None)
    assert set(topics[list(one.examples)]) == {3}
    assert np.mean(topics[one.members] == 3) > 0.9


def test_noise_gives_no_slice():
    found = evenly.audit(FRAME, np.random.default_rng(2).permutation(LOSSES))
    assert (found.slices, found.finding, set(found.assigned)) == ((), "nothing", {-1})
    assert "No slice stands out" in str(found)


def test_bad_input_is_refused_by_its_cause():
    with pytest.raises(evenly.DataError, match="2999 losses for 3000 rows"):
        evenly.audit(FRAME, LOSSES[1:])
    with pytest.raises(evenly.DataError, match="row 7"):
        evenly.audit(FRAME, np.where(np.arange(3000) == 7, np.nan, LOSSES))
    with pytest.raises(evenly.DataError, match="too few rows to confirm"):
        evenly.audit(FRAME[["dose"]][:40], LOSSES[:40])
    with pytest.raises(TypeError, match="slcies"):
        evenly.audit(FRAME, LOSSES, slcies=3)
