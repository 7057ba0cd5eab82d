"""The gains that the manual claims, each from one run with default settings."""

import numpy as np
import peers
import pytest
import rare
import selection
import shortcuts
import tasks
import tuning
import weighting

import evenly

pytestmark = pytest.mark.filterwarnings("ignore::evenly.DataWarning")


@pytest.fixture(scope="module")
def long_tail():
    return tasks.Judge(tasks.long_tail())


def test_letter_is_fitted_about_as_well_as_by_zuko():
    assert weighting.letter_log_likelihood(seed=0) >= -25.8


def test_weights_undo_the_shortcut_in_colour():
    task = tasks.colour()
    mean, worst = tasks.Judge(task).accuracy(evenly.weigh(task.train.rows, task.train.labels))
    assert mean >= 82
    assert worst >= 55


@pytest.mark.parametrize(
    ("make", "least"),
    [
        (tasks.colour, 84),
        (lambda: shortcuts.mislabelled(tasks.colour()), 78),
        (lambda: shortcuts.marked(shortcuts.striped), 70),
    ],
)
def test_shortcut_lifts_the_worst_group(make, least):
    task = make()
    weights = evenly.weigh(task.train.rows, task.train.labels, method="shortcut")
    assert tasks.Judge(task).accuracy(weights)[1] >= least


def sneakers_and_boots():
    """Each comes in kinds that lie as far apart as a shortcut's groups."""
    images = tasks.fashion("train")
    kept = images.take(np.flatnonzero(np.isin(images.labels, (7, 9)))[:6000])
    return tasks.Split(kept.rows, kept.labels // 9, kept.labels)


@pytest.mark.parametrize(
    "make", [lambda: tasks.long_tail().train, lambda: tasks.letter().train, sneakers_and_boots]
)
def test_shortcut_only_balances_the_classes_where_there_is_none(make):
    train = make()
    weights = evenly.weigh(train.rows, train.labels, method="shortcut")
    np.testing.assert_allclose(weights, tasks.class_balancing(train.labels))


def test_weights_with_labels_lift_the_long_tail(long_tail):
    train = long_tail.task.train
    mean, worst = long_tail.accuracy(evenly.weigh(train.rows, train.labels))
    assert mean >= 78
    assert worst >= 38


def test_weights_without_labels_cost_the_long_tail_little(long_tail):
    weights = evenly.weigh(long_tail.task.train.rows)
    assert long_tail.accuracy(weights)[0] >= long_tail.accuracy()[0] - 2


def test_junk_holds_less_weight_than_under_class_balancing():
    task, spoiled = tasks.junk()
    weights = evenly.weigh(task.train.rows, task.train.labels, junk_fraction=0.02)
    assert weights[spoiled].sum() <= tasks.class_balancing(task.train.labels)[spoiled].sum()


def test_rare_keeps_the_rare_shuttle_rows():
    task = tasks.shuttle()
    assert rare.rare_rows(task, evenly.select(task.train.rows, 1000, method="rare")) >= 170


def test_cover_lifts_the_long_tail(long_tail):
    rows = long_tail.task.train.rows
    draws = [long_tail.accuracy(kept=peers.at_random(rows, 500, seed))[0] for seed in range(5)]
    assert long_tail.accuracy(kept=evenly.select(rows, 500))[0] >= np.mean(draws) + 2


def test_cover_and_sample_beat_a_random_choice_on_both_sample_tables(tmp_path, capsys):
    for name in ("letter.csv", "shuttle.csv"):
        (tmp_path / name).symlink_to(tasks.DATA / name)
    selection.main([str(tmp_path), "--seeds", "1"])
    lines = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[3:]]
    gains = {name: [float(cell) for cell in cells] for name, *cells in lines}
    assert gains["letter"][0] >= 5
    assert gains["letter"][1] >= 1
    assert min(gains["shuttle"][:2]) >= 20


def test_tune_lifts_the_worst_group_of_colour_on_rows_that_it_never_saw():
    task = tasks.colour()
    held, _ = tasks.hold_out(task.test)
    data = task.train.rows, task.train.labels, held.rows, held.labels
    found = evenly.tune(*data, groups=held.groups, reduce="pca:4")
    assert tuning.unseen_judge(task).accuracy(found.weights)[1] >= 72
