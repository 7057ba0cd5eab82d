//! Weights from log-densities that were got anywhere.

use crate::abi::*;
use crate::memory::{long, optional, zeros, Address, Blank, Memory};
use crate::{Labels, Result};

/// Weights, and how even they are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Weighed {
    /// One for each row.
    pub weights: Vec<f64>,
    /// The temperature, effective sample size and warnings.
    pub summary: WeightSummary,
    /// Each class's share of the total weight; empty without labels.
    pub class_shares: Vec<f64>,
}

impl Weighed {
    pub(crate) fn filled_by(
        count: usize,
        classes: i32,
        call: impl FnOnce(&mut [f64], &mut WeightSummary) -> Result<()>,
    ) -> Result<Self> {
        let mut weights = zeros(count)?;
        let (summary, class_shares) = summarise(classes, |summary| call(&mut weights, summary))?;
        Ok(Self { weights, summary, class_shares })
    }
}

/// The summary and the class shares that `call` writes.
pub(crate) fn summarise(
    classes: i32,
    call: impl FnOnce(&mut WeightSummary) -> Result<()>,
) -> Result<(WeightSummary, Vec<f64>)> {
    let (mut summary, mut shares) = (WeightSummary::blank(), zeros(classes as usize)?);
    summary.class_capacity = classes.into();
    summary.class_shares = Address(shares.as_mut_ptr());
    call(&mut summary)?;
    summary.class_shares = Address::default();
    Ok((summary, shares))
}

/// The start of `count` labels and their number of classes; NULL and 0 without labels.
pub(crate) fn label_array(labels: Option<&Labels>, count: usize) -> Result<(*const i32, i32)> {
    let start = Labels::start(labels, "labels", count)?;
    Ok((start, labels.map_or(0, Labels::classes)))
}

pub(crate) fn row_numbers(rows: Vec<i64>) -> Vec<usize> {
    rows.into_iter().map(|row| row as usize).collect()
}

/// Weights of mean 1. With labels pass `log p(x|y)`; under the ratio rule, `log p(x|y) - log p(x)`.
pub fn weigh_by_density(
    log_density: &[f64],
    labels: Option<&Labels>,
    options: &WeightOptions,
) -> Result<Weighed> {
    let (values, count) = (log_density.as_ptr(), long(log_density.len()));
    let (labels, classes) = label_array(labels, log_density.len())?;
    // SAFETY: every array has `count` values.
    unsafe {
        let scratch = Memory::sized_by(|size| evenly_weigh_size(count, classes, size))?;
        let Memory { start, size, .. } = scratch;
        Weighed::filled_by(log_density.len(), classes, |weights, summary| {
            let out = weights.as_mut_ptr();
            evenly_weigh(values, labels, count, classes, options, start, size, out, summary)
        })
    }
}

/// The numbers of the `listed` heaviest rows, heaviest first. Equal weights go by lowest
/// `log_density`. Look at them: low density marks corrupt rows as well as rare ones.
pub fn heaviest(weights: &[f64], log_density: Option<&[f64]>, listed: usize) -> Result<Vec<usize>> {
    let log_density = optional("log_density", log_density, weights.len())?;
    let (count, mut rows) = (long(weights.len()), zeros(listed.min(weights.len()))?);
    // SAFETY: the library refuses to list more than `count` rows.
    unsafe {
        evenly_heaviest(weights.as_ptr(), log_density, count, long(listed), rows.as_mut_ptr())?
    };
    Ok(row_numbers(rows))
}
