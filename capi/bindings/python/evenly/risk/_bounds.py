"""The theorems, term by term, for losses in [0, 1].

Pass `estimated=True` if any input is an estimate; the result is then marked as one too.
"""

from dataclasses import dataclass

from .. import _structs as c
from .._library import integer, real, reals
from .._records import fetch


@dataclass(frozen=True)
class Bound:
    """`value` is the sum of the four terms, and holds with probability `confidence`."""

    kind: str
    covers: str
    cautions: tuple[str, ...]
    value: float
    confidence: float
    risk_term: float
    transport_term: float
    sampling_term: float
    distance_term: float


def shift_bound(training_risk: float, distance: float, *, estimated: bool = False) -> Bound:
    """Eq. 8: the uniform risk is at most the training risk plus the L1 distance from u to p."""
    arguments = reals(training_risk=training_risk, distance=distance)
    return fetch(Bound, c.Bound, "shift_bound", *arguments, bool(estimated))


def rebalancing_bound(
    weighted_risk: float,
    rows: int,
    *,
    max_weight: float,
    loss_lipschitz: float,
    weight_lipschitz: float,
    wasserstein: float,
    reweighted_distance: float,
    confidence: float = 0.95,
    estimated: bool = False,
) -> Bound:
    """Theorem 4.3: the uniform risk after training with weights of mean 1, fixed beforehand.

    `loss_lipschitz` is the constant of the loss times that of the model, so the loss is not 0-1.
    """
    terms = reals(
        max_weight=max_weight,
        loss_lipschitz=loss_lipschitz,
        weight_lipschitz=weight_lipschitz,
        wasserstein=wasserstein,
        reweighted_distance=reweighted_distance,
        confidence=confidence,
    )
    arguments = real("weighted_risk", weighted_risk), integer("rows", rows), *terms
    return fetch(Bound, c.Bound, "rebalancing_bound", *arguments, bool(estimated))


def validation_bound(
    uniform_risk: float, rows: int, kl: float, tail_probability: float, *, estimated: bool = False
) -> Bound:
    """Appendix H, corrected: how far the self-normalised risk of `rows` rows is from the truth."""
    terms = reals(kl=kl, tail_probability=tail_probability)
    arguments = real("uniform_risk", uniform_risk), integer("rows", rows), *terms
    return fetch(Bound, c.Bound, "validation_bound", *arguments, bool(estimated))


def finetuning_bound(empirical_risk: float, kl: float, *, estimated: bool = False) -> Bound:
    """Theorem 4.2: the DD risk at any gamma, from KL(posterior || an unbiased prior)."""
    arguments = reals(empirical_risk=empirical_risk, kl=kl)
    return fetch(Bound, c.Bound, "finetuning_bound", *arguments, bool(estimated))
