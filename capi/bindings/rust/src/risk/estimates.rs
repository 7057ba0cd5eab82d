//! Estimates of the terms that the theorems need.

use super::assess_size;
use crate::abi::*;
use crate::memory::{long, optional, output, readable, zeros, Memory};
use crate::{Labels, Matrix, Model, Result};

/// A box, by its corners.
#[derive(Clone, Copy, Debug)]
pub struct Domain<'a> {
    /// One value a dimension.
    pub lower: &'a [f64],
    /// One value a dimension.
    pub upper: &'a [f64],
}

impl Domain<'_> {
    fn corners(&self, dimensions: usize) -> Result<(*const f64, *const f64)> {
        let lower = readable("lower", self.lower, dimensions)?;
        Ok((lower, readable("upper", self.upper, dimensions)?))
    }
}

/// The tail shape of weights before their cap, from their logarithms: `-tau * log_density`.
pub fn pareto_k(log_weights: &[f64]) -> Result<Estimate> {
    let scratch = Memory::allocate(assess_size(log_weights.len())?)?;
    let (values, count) = (log_weights.as_ptr(), long(log_weights.len()));
    // SAFETY: the array has `count` values.
    output(|out| unsafe { evenly_pareto_k(values, count, scratch.start, scratch.size, out) })
}

/// An upper estimate of the W1 term of Theorem 4.3, from at most `max_rows` of each of two
/// independent samples. A row holds `x` and `y`. Time grows as `max_rows` cubed.
pub fn wasserstein(first: Matrix, second: Matrix, max_rows: usize, seed: u64) -> Result<Estimate> {
    let rows = long(max_rows);
    // SAFETY: each matrix carries its own shape.
    output(|out| unsafe {
        let scratch = Memory::sized_by(|size| evenly_wasserstein_size(rows, size))?;
        let Memory { start, size, .. } = scratch;
        evenly_wasserstein(&first.raw, &second.raw, rows, seed, start, size, out)
    })
}

fn estimator_scratch(model: &Model) -> Result<Memory<'static>> {
    // SAFETY: the handle is live.
    Memory::sized_by(|size| unsafe { evenly_estimator_size(model.handle, size) })
}

/// A lower estimate of the weights' Lipschitz constant: their steepest gradient at `coordinates`.
pub fn weight_lipschitz(
    model: &Model,
    coordinates: Matrix,
    labels: Option<&Labels>,
) -> Result<Estimate> {
    let (classes, scratch) = (model.classes_of(labels)?, estimator_scratch(model)?);
    let classes = optional("labels", classes.as_deref(), coordinates.rows())?;
    let Memory { start, size, .. } = scratch;
    // SAFETY: every length was checked.
    output(|out| unsafe {
        evenly_weight_lipschitz(model.handle, &coordinates.raw, classes, start, size, out)
    })
}

/// By Monte Carlo on `samples` points, in the model's coordinates. `validation_rows` may be 0.
pub fn box_distances(
    model: &Model,
    domain: Domain,
    samples: usize,
    validation_rows: usize,
    seed: u64,
) -> Result<BoxReport> {
    let (lower, upper) = domain.corners(model.info().dimensions as usize)?;
    let (samples, rows, scratch) =
        (long(samples), long(validation_rows), estimator_scratch(model)?);
    let Memory { start, size, .. } = scratch;
    // SAFETY: every length was checked.
    output(|out| unsafe {
        evenly_box_distances(model.handle, lower, upper, samples, rows, seed, start, size, out)
    })
}

fn entropy_scratch(points: Matrix) -> Result<Memory<'static>> {
    // SAFETY: it takes only numbers.
    Memory::sized_by(|size| unsafe { evenly_entropy_size(long(points.rows()), size) })
}

/// The entropy gap of `points`, with `domain` cut into `bins` parts along each side.
pub fn entropy(points: Matrix, domain: Domain, bins: usize) -> Result<EntropyReport> {
    let ((lower, upper), scratch) = (domain.corners(points.columns())?, entropy_scratch(points)?);
    let Memory { start, size, .. } = scratch;
    // SAFETY: every length was checked.
    output(|out| unsafe { evenly_entropy(&points.raw, lower, upper, long(bins), start, size, out) })
}

/// The greedy adversary of Appendix B.2, on uniform points with a loss of 0 or 1 each: a lower
/// estimate of the DD risk, and whether each point is in its test set.
pub fn adversary(
    points: Matrix,
    losses: &[f64],
    domain: Domain,
    bins: usize,
    gamma: f64,
) -> Result<(Estimate, Vec<bool>)> {
    let losses = readable("losses", losses, points.rows())?;
    let ((lower, upper), scratch) = (domain.corners(points.columns())?, entropy_scratch(points)?);
    let mut chosen = zeros(points.rows())?;
    let (set, bins, Memory { start, size, .. }) = (chosen.as_mut_ptr(), long(bins), &scratch);
    // SAFETY: every length was checked.
    let estimate = output(|out| unsafe {
        evenly_adversary(&points.raw, losses, lower, upper, bins, gamma, *start, *size, set, out)
    })?;
    Ok((estimate, chosen.iter().map(|&flag| flag != 0).collect()))
}
