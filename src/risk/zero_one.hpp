// The DD risk of a 0-1 loss, and its bounds. Risks lie in [0, 1]; gamma is finite and not negative.
#pragma once

namespace evenly {

// kl(a || b) of two Bernoulli laws, to full relative precision even where they nearly agree.
double bernoulli_kl(double a, double b);

// The largest e >= risk with kl(e || risk) <= gamma.
double zero_one_dd_risk(double risk, double gamma);

// Theorem 3.2 and Eq. 7, clipped to 1. `alpha` is strictly between the risk and 1.
double tangent_bound(double risk, double gamma, double alpha);
double additive_bound(double risk, double gamma);
double simplified_bound(double risk, double gamma);

// The largest risk, and the largest gamma, whose DD risk is at most `target`.
double risk_budget(double target, double gamma);
double gamma_budget(double target, double risk); // risk <= target

} // namespace evenly
