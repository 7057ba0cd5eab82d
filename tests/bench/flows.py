"""Times scoring and training beside ONNX Runtime and zuko. `tests/bench/run flows` calls it."""

import argparse
import ctypes
import functools
import itertools
import statistics
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import torch
from peer_flows import onnx_session, train_epoch, unmasked_weights, zuko_flow
from scipy.stats import spearmanr
from timing import medians, print_header, print_row, seconds

import evenly
from evenly._arrays import matrix_of
from evenly._library import buffer, function, pointer
from evenly._threads import pool

SHAPES = [(2, 5, 64), (8, 10, 256), (64, 10, 256), (256, 10, 256), (2048, 10, 256)]
KERNELS = {"avx2": 3, "avx512": 4}
BATCH = 1024
TRAINING_BATCH = 256
DATA = Path(__file__).parents[2] / "examples" / "data"


def normal_rows(count, columns):
    return np.random.default_rng(0).standard_normal((count, columns), np.float32)


class Peak:
    """The core's FMA peak, as a rival that is measured in every turn beside the work.

    A busy neighbour only ever lowers a measurement, so the best one stands. Work that the same
    neighbour slows then gets a share that is too low, and never one that is too high.
    """

    def __init__(self, library, kernels):
        self._measure = functools.partial(library.peak_flops, KERNELS[kernels])
        self.flops = max(self._measure() for _ in range(20))

    def __call__(self):
        self.flops = max(self.flops, self._measure())


def evenly_call(model, rows, parallel=None):
    """One call of the C ABI with its arguments made beforehand, and where its result lands."""
    out = np.empty(len(rows))
    scratch, size = buffer("model_scratch", model._handle, parallel.threads if parallel else 1)
    arguments = model._handle, matrix_of(rows), None, parallel, pointer(scratch), size, pointer(out)
    return functools.partial(function("model_score"), *arguments, None), out


def onnx_call(session, rows):
    """The same for ONNX Runtime, whose buffers are bound beforehand."""
    out = np.empty(len(rows), np.float32)
    binding = session.io_binding()
    binding.bind_cpu_input("x", rows)
    name = session.get_outputs()[0].name
    binding.bind_ortvalue_output(name, onnxruntime.OrtValue.ortvalue_from_numpy(out))
    binding.arrays = rows, out  # it holds only their addresses
    return functools.partial(session.run_with_iobinding, binding), out


def scoring_rivals(flow, model, session, rows):
    """Calls that have been seen to agree with zuko."""
    score = torch.no_grad()(lambda: flow().log_prob(torch.from_numpy(rows)))
    expected = score().numpy()
    rivals = {"zuko": score}
    for name, (work, out) in (
        ("evenly", evenly_call(model, rows)),
        ("onnx", onnx_call(session, rows)),
    ):
        work()
        np.testing.assert_allclose(out, expected, rtol=1e-4, atol=1e-4, err_msg=name)
        rivals[name] = work
    return rivals


def row_by_row(rivals, row, rows, turns):
    """The times of calls that are bound to `row`, which holds another of `rows` in each.

    With one row over and over, the caches and the branch predictor would learn its active units.
    """
    following = itertools.cycle(list(rows))

    def on_next(work):
        row[0] = next(following)
        work()

    return medians({name: functools.partial(on_next, work) for name, work in rivals.items()}, turns)


def two_thread_gain(model, rows, turns):
    with pool(2) as parallel:
        (one, alone), (two, shared) = evenly_call(model, rows), evenly_call(model, rows, parallel)
        taken = medians({"one": one, "two": two}, turns, least=0.3)
    np.testing.assert_array_equal(alone, shared)
    return taken["one"] / taken["two"]


def compare_scoring(shape, spread, kernels, peak, turns):
    flow = zuko_flow(*shape, spread)
    model = evenly.Model(evenly.from_zuko(flow).to_bytes(), kernels=kernels)
    session = onnx_session(flow, shape[0])
    rows = normal_rows(BATCH, shape[0])
    rivals = scoring_rivals(flow, model, session, rows)
    batch = medians({**rivals, "peak": peak}, turns)
    row = rows[:1].copy()
    rivals = scoring_rivals(flow, model, session, row)
    del rivals["zuko"]
    one = row_by_row(rivals, row, rows, 3 * turns)
    flops = 2 * unmasked_weights(flow) * BATCH / batch["evenly"]
    print_row(
        "{}, {} × {}".format(*shape) + ("" if spread else ", zuko's degrees"),
        *(f"{batch[name] / BATCH * 1e6:.3g}" for name in ("evenly", "onnx", "zuko")),
        f"{batch['onnx'] / batch['evenly']:.2f}×",
        f"{flops / peak.flops:.0%}",
        *(f"{one[name] * 1e6:.4g}" for name in ("evenly", "onnx")),
        f"{one['onnx'] / one['evenly']:.2f}×",
        f"{two_thread_gain(model, rows, turns):.2f}×",
    )


def rank_correlation(first, second):
    return f"{spearmanr(first, second).statistic:.7f}"


def compare_halves(shape, kernels, turns):
    flow = zuko_flow(*shape, spread=True)
    saved = evenly.from_zuko(flow).to_bytes()
    whole = evenly.Model(saved, kernels=kernels)
    halved = evenly.Model(saved, kernels=kernels, precision="float16")
    rows = normal_rows(BATCH, shape[0])
    (floats, exact), (halves, near) = evenly_call(whole, rows), evenly_call(halved, rows)
    batch = medians({"float32": floats, "float16": halves}, turns)
    row = rows[:1].copy()
    rivals = scoring_rivals(flow, whole, onnx_session(flow, shape[0]), row)
    del rivals["zuko"]
    rivals["float16"], alone = evenly_call(halved, row)
    rivals["float16"]()
    assert alone[0] == near[0], "a row alone gave other bits"
    one = row_by_row(rivals, row, rows, 3 * turns)
    print_row(
        "{}, {} × {}".format(*shape),
        *(f"{one[name] * 1e6:.4g}" for name in ("float16", "evenly", "onnx")),
        f"{one['onnx'] / one['float16']:.2f}×",
        f"{batch['float16'] / batch['float32']:.2f}",
        rank_correlation(exact, near),
    )


def compare_fitted_halves():
    print_header("Data", "Flow", "Rank correlation", "Change of a weight: median", "Largest")
    large = {"layers": 10, "hidden": 256, "max_epochs": 10}
    for name, options in [
        *((path.stem, {}) for path in sorted(DATA.glob("*.csv"))),
        ("letter", large),
    ]:
        rows = pd.read_csv(DATA / f"{name}.csv").drop(columns="label", errors="ignore")
        whole = evenly.fit(rows, reduce="none", **options)
        halved = evenly.Model(whole.to_bytes(), precision="float16")
        change = np.abs(halved.weigh(rows) / whole.weigh(rows) - 1)
        print_row(
            name,
            f"{whole.info.layers} × {whole.info.hidden}",
            rank_correlation(whole.log_density(rows), halved.log_density(rows)),
            f"{np.median(change):.3%}",
            f"{change.max():.2%}",
        )


def endless_fit(rows, layers, hidden, **options):
    """A fit with nothing held out, and a call that trains it for one more epoch."""
    fit = evenly.Fit(
        rows,
        reduce="none",
        scaling="zscore",
        layers=layers,
        hidden=hidden,
        batch_size=TRAINING_BATCH,
        learning_rate=3e-4,
        held_out_fraction=0,
        max_epochs=10**6,
        **options,
    )

    def epoch():
        done = len(fit.curve)
        with pool(options["threads"]) as parallel:
            while len(fit.curve) == done:
                fit._step(parallel)

    epoch()
    return fit, epoch


def compare_training(shape, kernels, peak, turns):
    columns, layers, hidden = shape
    rows = normal_rows(16384 if hidden == 64 else 2304, columns)
    flow = zuko_flow(*shape, spread=True)
    optimiser = torch.optim.Adam(flow.parameters(), 3e-4, fused=True)
    (alone, one), (shared, two) = (
        endless_fit(rows, layers, hidden, threads=threads, kernels=kernels) for threads in (1, 2)
    )
    peer = functools.partial(train_epoch, flow, optimiser, TRAINING_BATCH, torch.from_numpy(rows))
    taken = medians({"one": one, "two": two, "zuko": peer, "peak": peak}, turns, least=0)
    curves = [[step.training_log_likelihood for step in fit.curve] for fit in (alone, shared)]
    assert curves[0] == curves[1], "two threads gave other bits"
    print_row(
        "{}, {} × {}".format(*shape),
        *(f"{taken[name] / len(rows) * 1e6:.4g}" for name in ("one", "zuko")),
        f"{taken['zuko'] / taken['one']:.2f}×",
        f"{6 * unmasked_weights(flow) * len(rows) / taken['one'] / peak.flops:.0%}",
        f"{taken['one'] / taken['two']:.2f}×",
    )


def compare_late_epochs():
    """Adam's means for idle units fall below the normal floats within 1,000 updates."""
    rows = normal_rows(4096, 8)
    _, epoch = endless_fit(rows, 5, 64, threads=1)
    for _ in range(300):
        epoch()
    _, fresh = endless_fit(rows, 5, 64, threads=1)
    ratios = [seconds(epoch) / seconds(fresh) for _ in range(15)]
    print(f"\nAn epoch after 4,800 updates takes {statistics.median(ratios):.2f}× an early one.")


def runs_here(kernels):
    try:
        evenly.Fit(normal_rows(9, 2), kernels=kernels)
    except evenly.UnsupportedError:
        return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peak", default="build/tests/bench/peak.so")
    parser.add_argument("--columns", type=int, nargs="+", default=[shape[0] for shape in SHAPES])
    parser.add_argument("--work", nargs="+", default=["score", "half", "ranks", "train", "late"])
    parser.add_argument("--kernels", nargs="+", choices=KERNELS, default=list(KERNELS))
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    torch.set_num_threads(1)
    library = ctypes.CDLL(options.peak)
    library.peak_flops.restype = ctypes.c_double
    shapes = [shape for shape in SHAPES if shape[0] in options.columns]
    for kernels in filter(runs_here, options.kernels):
        peak = Peak(library, kernels)
        print(f"\n{kernels}. Times are microseconds a row.")
        if "score" in options.work:
            batch = "Batch: evenly", "ONNX Runtime", "zuko", "Ratio", "Of peak"
            print_header("Flow", *batch, "One row: evenly", "ONNX Runtime", "Ratio", "Two threads")
            for shape in shapes:
                # With no more columns than units, both kinds of degrees leave as many weights.
                for spread in (True, False) if shape[0] > shape[2] else (True,):
                    compare_scoring(shape, spread, kernels, peak, options.turns)
        if "half" in options.work:
            one = "One row: float16", "float32", "ONNX Runtime", "Ratio"
            print_header("Flow", *one, "A batch's time over float32's", "Rank correlation")
            for shape in shapes:
                compare_halves(shape, kernels, options.turns)
        if "train" in options.work:
            print_header("Flow", "Training: evenly", "zuko", "Ratio", "Of peak", "Two threads")
            for shape in shapes:
                compare_training(shape, kernels, peak, options.turns)
        print(f"\nThe FMA peak was {peak.flops / 1e9:.0f} GFLOP/s.")
    if "ranks" in options.work:
        compare_fitted_halves()
    if "late" in options.work:
        compare_late_epochs()


if __name__ == "__main__":
    main()
