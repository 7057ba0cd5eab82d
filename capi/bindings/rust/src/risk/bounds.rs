//! The theorems, term by term, for losses in [0, 1]. Every call here takes only numbers, which is
//! all that its `unsafe` needs.

use crate::abi::*;
use crate::memory::{long, output};
use crate::Result;

/// Whether a bound's inputs are known. One estimate among them makes the result an estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// All are exact, or upper bounds.
    Known = 0,
    /// At least one comes from a sample.
    Estimated = 1,
}

/// Theorem 3.2 at one `alpha` strictly between `uniform_risk` and 1.
pub fn tangent_bound(uniform_risk: f64, gamma: f64, alpha: f64) -> Result<f64> {
    output(|out| unsafe { evenly_tangent_bound(uniform_risk, gamma, alpha, out) })
}

/// The largest uniform risk that keeps the 0-1 DD risk at most `target`.
pub fn risk_budget(target: f64, gamma: f64) -> Result<f64> {
    output(|out| unsafe { evenly_risk_budget(target, gamma, out) })
}

/// The largest gamma that keeps the 0-1 DD risk at most `target`.
pub fn gamma_budget(target: f64, uniform_risk: f64) -> Result<f64> {
    output(|out| unsafe { evenly_gamma_budget(target, uniform_risk, out) })
}

/// Eq. 8: the uniform risk is at most `training_risk` plus the L1 `distance` from uniform.
pub fn shift_bound(training_risk: f64, distance: f64, inputs: Inputs) -> Result<Bound> {
    output(|out| unsafe { evenly_shift_bound(training_risk, distance, inputs as i32, out) })
}

/// What Theorem 4.3 needs. The weights have mean 1, and were fixed before the rows were drawn.
#[derive(Clone, Copy, Debug)]
pub struct Rebalancing {
    /// `mean(w l)` on the training rows.
    pub weighted_risk: f64,
    /// Their number.
    pub rows: usize,
    /// The largest weight that any row could get.
    pub max_weight: f64,
    /// The Lipschitz constant of the loss, times that of the model.
    pub loss_lipschitz: f64,
    /// That of the weights.
    pub weight_lipschitz: f64,
    /// The expected W1 distance from the rows to their distribution.
    pub wasserstein: f64,
    /// L1, from uniform to the reweighted distribution.
    pub reweighted_distance: f64,
    /// Such as 0.95.
    pub confidence: f64,
}

/// Theorem 4.3, on the uniform risk after training with weights.
pub fn rebalancing_bound(terms: &Rebalancing, inputs: Inputs) -> Result<Bound> {
    output(|out| unsafe {
        evenly_rebalancing_bound(
            terms.weighted_risk,
            long(terms.rows),
            terms.max_weight,
            terms.loss_lipschitz,
            terms.weight_lipschitz,
            terms.wasserstein,
            terms.reweighted_distance,
            terms.confidence,
            inputs as i32,
            out,
        )
    })
}

/// Appendix H: with exact weights on `rows` held-out rows, the self-normalised risk is within
/// `sampling_term` of `uniform_risk`.
pub fn validation_bound(
    uniform_risk: f64,
    rows: usize,
    kl: f64,
    tail_probability: f64,
    inputs: Inputs,
) -> Result<Bound> {
    let (rows, estimated) = (long(rows), inputs as i32);
    output(|out| unsafe {
        evenly_validation_bound(uniform_risk, rows, kl, tail_probability, estimated, out)
    })
}

/// Theorem 4.2, where `kl` is between the posterior and an unbiased prior.
pub fn finetuning_bound(empirical_risk: f64, kl: f64, inputs: Inputs) -> Result<Bound> {
    output(|out| unsafe { evenly_finetuning_bound(empirical_risk, kl, inputs as i32, out) })
}
