"""How bad a trained model can get on diverse test data.

The distributionally diverse (DD) risk is the worst expected loss over every test distribution
within KL divergence `gamma` of a reference. Theorem numbers are those of "Generalizing to any
diverse distribution: uniformity, gentle finetuning & rebalancing".

Each result says what it is. Its `kind` is "exact", "bound", "estimate", "upper-estimate" or
"lower-estimate"; `covers` names the reference: "uniform", "sampled" or "reweighted"; and `cautions`
has a sentence for each reason to doubt it.
"""

from ._bounds import Bound, finetuning_bound, rebalancing_bound, shift_bound, validation_bound
from ._comparison import GammaEstimate, estimate_gamma
from ._dd_risk import RiskReport, assess, dd_risk, gamma_budget, risk_budget, tangent_bound
from ._estimators import (
    BoxReport,
    EntropyReport,
    Estimate,
    adversary,
    box_distances,
    entropy,
    pareto_k,
    wasserstein,
    weight_lipschitz,
)
from ._finetuning import Movement, choose_checkpoint, distance_to_init

__all__ = [
    "Bound",
    "BoxReport",
    "EntropyReport",
    "Estimate",
    "GammaEstimate",
    "Movement",
    "RiskReport",
    "adversary",
    "assess",
    "box_distances",
    "choose_checkpoint",
    "dd_risk",
    "distance_to_init",
    "entropy",
    "estimate_gamma",
    "finetuning_bound",
    "gamma_budget",
    "pareto_k",
    "rebalancing_bound",
    "risk_budget",
    "shift_bound",
    "tangent_bound",
    "validation_bound",
    "wasserstein",
    "weight_lipschitz",
]
