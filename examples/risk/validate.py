"""From a trained classifier and held-out rows to a limit on its risk, and to the paper's bounds.

The rows cluster in the middle of the unit square, and the classifier errs near one edge, so the
plain validation error says little about uniform test data.
"""

import sys
from pathlib import Path

import numpy as np

import evenly
from evenly import risk

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "evidence"))
from tasks import Array, truncated_normal


def loss_of(rows: Array) -> Array:
    """Falls from 1 at the left edge to 0 at x = 0.1: a slope of 10, and a uniform risk of 0.05."""
    return np.asarray(np.clip(1 - 10 * rows[:, 0], 0, 1))


random = np.random.default_rng(0)
fitted, held_out, spare = (truncated_normal(5000, 0.25, random) for _ in range(3))
losses = loss_of(held_out)
print(f"plain validation risk {losses.mean():.3f}; true uniform risk 0.050")

model = evenly.fit(fitted, tau=1)
weights = model.weigh(held_out)
report = risk.assess(
    losses, 0.5, weights, confidence=0.95, max_weight=model.info.max_weight, width=0.005
)
print(f"risk {report.risk:.3f}, at most {report.risk_upper:.3f}")
print(f"DD risk {report.dd_risk:.3f}, at most {report.dd_risk_upper:.3f}")
print(f"a limit within 0.005 needs {report.rows_needed:.0f} rows")
print(f"covers the {report.covers} distribution", *report.cautions, sep="\n")

assert report.worst_case is not None
print("the rows that weigh most in the worst case:", evenly.heaviest(report.worst_case, 5))
print(f"Pareto k before the cap: {risk.pareto_k(-model.log_density(held_out)).value:.2f}")

box = risk.box_distances(model, 0, 1, validation_rows=len(held_out))
rebalancing = risk.rebalancing_bound(
    report.weighted_risk,
    len(held_out),
    max_weight=model.info.max_weight,
    loss_lipschitz=10,
    weight_lipschitz=risk.weight_lipschitz(model, model.transform(held_out)).value,
    wasserstein=risk.wasserstein(held_out, spare).value,
    reweighted_distance=box.reweighted_distance,
    estimated=True,
)
bounds = {
    "Eq. 8": risk.shift_bound(losses.mean(), box.distance, estimated=True),
    "Theorem 4.3": rebalancing,
    "Appendix H": risk.validation_bound(
        report.risk, len(held_out), box.kl, box.tail_probability, estimated=True
    ),
}
for name, bound in bounds.items():
    terms = bound.risk_term, bound.transport_term, bound.sampling_term, bound.distance_term
    total = " + ".join(f"{term:.3f}" for term in terms) + f" = {bound.value:.3f}"
    print(f"{name} ({bound.kind}, confidence {bound.confidence:.2f}): {total}", *bound.cautions)
