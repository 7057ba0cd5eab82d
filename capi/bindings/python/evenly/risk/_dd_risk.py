"""DD risk, from a known risk or from held-out rows."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .. import _structs as c
from .._arrays import Floats, as_vector, optional_vector
from .._library import buffer, call, reals, result
from .._options import JobOptions
from .._records import blank, read


@dataclass(frozen=True)
class RiskReport:
    """A figure that does not apply, or was not asked for, is NaN."""

    kind: str
    covers: str
    cautions: tuple[str, ...]
    risk: float
    """As given, or the self-normalised sum(w l) / sum(w)."""
    dd_risk: float
    """The exact worst case over the ball."""
    zero_one_bound: float
    """The DD risk of a 0-1 loss with this `risk`, which bounds any loss in [0, 1]."""
    additive_bound: float
    simplified_bound: float
    weighted_risk: float
    """mean(w l), Eq. 9."""
    ess: float
    ess_fraction: float
    pareto_k: float
    pareto_k_limit: float
    risk_upper: float
    """With a confidence, this and `dd_risk_upper` hold together with that probability."""
    dd_risk_upper: float
    rows_needed: float
    """With a width: how many rows like these give it."""
    worst_case: Floats | None = field(default=None, repr=False, compare=False)
    """From `assess`: each row's probability under the worst test distribution."""


def dd_risk(uniform_risk: float, gamma: float) -> RiskReport:
    """For a 0-1 loss whose risk under the uniform distribution is known."""
    report = blank(c.RiskReport)
    call("dd_risk", *reals(uniform_risk=uniform_risk, gamma=gamma), report)
    return read(RiskReport, report, worst_case=None)


def assess(
    losses: ArrayLike,
    gamma: float,
    weights: ArrayLike | None = None,
    *,
    confidence: float | None = None,
    max_weight: float | None = None,
    width: float | None = None,
) -> RiskReport:
    """For any loss, from held-out rows.

    A `confidence`, such as 0.95, adds upper limits. They need losses in [0, 1] on rows that neither
    the model nor the weighting was fitted on and, with weights, the largest weight that any row
    could get: `model.info.max_weight`, not the largest seen. `width` is a wanted
    `risk_upper - risk`.
    """
    values = as_vector(losses, "losses")
    inputs = values, optional_vector(weights, "weights", len(values)), len(values)
    wanted = {"confidence": confidence, "max_weight": max_weight, "width": width}
    options = JobOptions("assess", wanted).risk
    worst_case, report = np.empty(len(values)), blank(c.RiskReport)
    scratch = buffer("assess", len(values))
    call("assess", *inputs, *reals(gamma=gamma), options, *scratch, worst_case, report)
    return read(RiskReport, report, worst_case=worst_case)


def tangent_bound(uniform_risk: float, gamma: float, alpha: float) -> float:
    """Theorem 3.2 at one `alpha` strictly between `uniform_risk` and 1."""
    arguments = reals(uniform_risk=uniform_risk, gamma=gamma, alpha=alpha)
    return float(result(c.F64, "tangent_bound", *arguments))


def risk_budget(target: float, gamma: float) -> float:
    """The largest uniform risk that keeps the 0-1 DD risk at most `target`."""
    return float(result(c.F64, "risk_budget", *reals(target=target, gamma=gamma)))


def gamma_budget(target: float, uniform_risk: float) -> float:
    """The largest gamma that keeps the 0-1 DD risk at most `target`."""
    return float(result(c.F64, "gamma_budget", *reals(target=target, uniform_risk=uniform_risk)))
