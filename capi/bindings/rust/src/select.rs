//! Choosing rows by weight: a subset to keep, or draws for a training loop.

use crate::abi::*;
use crate::memory::{long, zeros, Memory};
use crate::weights::{label_array, row_numbers, summarise};
use crate::{Labels, Result};

/// The rows to keep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// Their numbers from 0.
    pub rows: Vec<usize>,
    /// For every row, kept or not, its chance of being kept.
    pub probabilities: Vec<f64>,
    /// Of the weights, unless those were given.
    pub summary: Option<WeightSummary>,
}

impl Selection {
    /// The library refuses a `keep` above `count` before it writes.
    pub(crate) fn filled_by(
        count: usize,
        keep: usize,
        call: impl FnOnce(*mut i64, *mut f64) -> Result<Option<WeightSummary>>,
    ) -> Result<Self> {
        let (mut rows, mut probabilities) = (zeros(keep.min(count))?, zeros(count)?);
        let summary = call(rows.as_mut_ptr(), probabilities.as_mut_ptr())?;
        let rows = row_numbers(rows);
        Ok(Self { rows, probabilities, summary })
    }
}

/// Keeps exactly `keep` rows by their log-densities. See [`WeightOptions::for_selection`].
pub fn select_by_density(
    log_density: &[f64],
    labels: Option<&Labels>,
    keep: usize,
    seed: u64,
    options: &WeightOptions,
) -> Result<Selection> {
    let (values, count) = (log_density.as_ptr(), long(log_density.len()));
    let (labels, classes) = label_array(labels, log_density.len())?;
    // SAFETY: the inputs have `count` values, and `filled_by` sizes the outputs.
    Selection::filled_by(log_density.len(), keep, |rows, probabilities| unsafe {
        let scratch = Memory::sized_by(|size| evenly_select_size(count, classes, size))?;
        let (summary, _) = summarise(classes, |summary| {
            evenly_select(
                values,
                labels,
                count,
                classes,
                long(keep),
                seed,
                options,
                scratch.start,
                scratch.size,
                rows,
                probabilities,
                summary,
            )
        })?;
        Ok(Some(summary))
    })
}

/// Keeps exactly `keep` rows, each with a probability in proportion to its weight, up to 1.
pub fn select_by_weight(weights: &[f64], keep: usize, seed: u64) -> Result<Selection> {
    let (values, count) = (weights.as_ptr(), long(weights.len()));
    // SAFETY: the input has `count` values, and `filled_by` sizes the outputs.
    Selection::filled_by(weights.len(), keep, |rows, probabilities| unsafe {
        let scratch = Memory::sized_by(|size| evenly_select_weighted_size(count, size))?;
        let Memory { start, size, .. } = scratch;
        evenly_select_weighted(values, count, long(keep), seed, start, size, rows, probabilities)?;
        Ok(None)
    })
}

/// Draws rows with replacement, in proportion to their weights, in constant time each.
pub struct Sampler {
    handle: *const RawSampler,
    _memory: Memory<'static>,
}

// SAFETY: nothing writes to a sampler's memory after it is made.
unsafe impl Send for Sampler {}
// SAFETY: as above.
unsafe impl Sync for Sampler {}

impl Sampler {
    /// Builds the table. The weights are not needed afterwards.
    pub fn new(weights: &[f64]) -> Result<Self> {
        let (count, mut handle) = (long(weights.len()), core::ptr::null());
        // SAFETY: the sampler owns the memory that its handle points into.
        unsafe {
            let memory = Memory::sized_by(|size| evenly_sampler_size(count, size))?;
            evenly_sampler_init(weights.as_ptr(), count, memory.start, memory.size, &mut handle)?;
            Ok(Self { handle, _memory: memory })
        }
    }

    /// A range of the seed's endless sequence of row numbers. Workers and epochs can each take one.
    pub fn draw(&self, draws: core::ops::Range<usize>, seed: u64) -> Result<Vec<usize>> {
        let (first, count, mut rows) = (long(draws.start), long(draws.len()), zeros(draws.len())?);
        // SAFETY: `rows` has `count` values.
        unsafe { evenly_sampler_draw(self.handle, first, count, seed, rows.as_mut_ptr())? };
        Ok(row_numbers(rows))
    }
}
