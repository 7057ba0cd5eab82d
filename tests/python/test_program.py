"""The program that the wheel puts on PATH, and the package, understand each other's files."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import QUICK

import evenly

FLAGS = [text for name, value in QUICK.items() for text in (f"--{name}", str(value))]


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line, *flags: subprocess.run(["evenly", *line.split(), *flags], check=True)


@pytest.mark.parametrize("classes", [[10, 9], [10.0, 2.0], [10.5, 9], ["b", "B"], [True, False]])
def test_each_weighs_with_the_others_model(program, rows, labels, classes):
    frame = pd.DataFrame(rows, columns=list("xyz"))
    frame["kind"] = np.where(labels == "rare", *classes)
    frame.to_csv("rows.csv", index=False)
    ours = evenly.fit(frame, "kind", **QUICK)
    ours.save("ours")
    program("fit rows.csv --label-column kind -o theirs", *FLAGS)
    program("weigh rows.csv --label-column kind --model ours -o weights.npy")
    theirs = evenly.load("theirs")
    assert theirs.classes == ours.classes
    assert_allclose(np.load("weights.npy"), ours.weigh(frame, "kind"), rtol=1e-4)
    assert_allclose(theirs.weigh(frame, "kind"), ours.weigh(frame, "kind"), rtol=1e-3)


@pytest.mark.parametrize("options", [{}, {"ess": 0.5}, {"preset": "paper"}])
def test_both_select_the_same_rows(program, rows, model, options):
    np.save("rows.npy", rows)
    model.save("model")
    flags = [f"--{name}={value}" for name, value in options.items()]
    program("select rows.npy --model model --keep 100 -o kept.npy", *flags)
    assert_array_equal(np.load("kept.npy"), evenly.select(rows, 100, model=model, **options))


@pytest.mark.parametrize("method", ["cover", "sample", "rare"])
def test_both_make_a_second_round_alike(program, rows, method):
    inputs = {"have": rows[:30], "priority": np.abs(rows[:, 1])}
    for name, values in {"rows": rows, **inputs}.items():
        np.save(f"{name}.npy", values)
    line = "select rows.npy --keep 50 --have have.npy --priority priority.npy --seed 3 -o kept.npy"
    program(line, "--method", method)
    assert_array_equal(
        np.load("kept.npy"), evenly.select(rows, 50, method=method, seed=3, **inputs)
    )


def test_both_fit_alike_to_select(program, rows):
    np.save("rows.npy", rows)
    program("select rows.npy --keep 100 -o kept.npy", *FLAGS)
    assert_array_equal(np.load("kept.npy"), evenly.select(rows, 100, **QUICK))


def test_both_collect_the_same_rows_from_a_cold_start(program, rows):
    np.save("rows.npy", rows)
    program("collect rows.npy --rate 0.1 -o kept.npy", *FLAGS)
    decisions = evenly.Collector(columns=3, rate=0.1, **QUICK).offer(rows)
    assert_array_equal(np.load("kept.npy"), np.flatnonzero(decisions.keep))
