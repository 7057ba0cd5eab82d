"""Times the DD risk of many weighted losses beside SciPy, on one thread.

python tests/bench/dd_risk.py [--rows 10000000]

evenly's time includes checking the rows, their diagnostics and the worst-case distribution. SciPy
only minimises the dual, by Brent's method.
"""

import argparse
import time

import numpy as np
from scipy.optimize import minimize_scalar
from threadpoolctl import threadpool_limits

from evenly import risk

GAMMA = 0.99


def scipy_dd_risk(losses, weights):
    shares, top = weights / weights.sum(), losses.max()
    offsets, work = losses - top, np.empty_like(losses)

    def dual(log_lambda):
        scale = np.exp(log_lambda)
        np.exp(np.multiply(offsets, 1 / scale, out=work), out=work)
        return top + scale * (GAMMA + np.log(shares @ work))

    return minimize_scalar(dual, bounds=(-10, 10), method="bounded", options={"xatol": 1e-5}).fun


def timed(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return result, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, default=10**7)
    rows = parser.parse_args().rows
    random = np.random.default_rng(0)
    weights = np.minimum(random.lognormal(size=rows), 10)
    kinds = {
        "0-1": (random.random(rows) < 0.05).astype(float),
        "uniform": random.random(rows),
        "exponential": random.exponential(size=rows),
        "log-normal": random.lognormal(size=rows),
    }
    print("| Losses | evenly, s | SciPy, s | Ratio | evenly with a 95% limit, s |")
    print("|---" * 5 + "|")
    for name, losses in kinds.items():
        report, ours = timed(risk.assess, losses, GAMMA, weights)
        value, theirs = timed(scipy_dd_risk, losses, weights)
        assert abs(report.dd_risk / value - 1) < 1e-8, (report.dd_risk, value)
        limited = ""
        if losses.max() <= 1:
            _, seconds = timed(risk.assess, losses, GAMMA, weights, confidence=0.95, max_weight=10)
            limited = f"{seconds:.2f}"
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} | {limited} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
