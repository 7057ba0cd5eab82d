//! Choosing rows by weight: a subset to keep, or draws for a training loop.

use core::ffi::c_void;

use crate::memory::{long, zeros, Memory};
use crate::weights::{label_array, row_numbers, summarise};
use crate::{Fit, FitOptions, Labels, Matrix, Model, Result, WeightOptions, WeightSummary};

c_handle!(RawSampler = evenly_sampler);

c_calls! {
    fn evenly_select_size(count: i64, classes: i32, size: &mut usize);
    fn evenly_select(log_density: *const f64, labels: *const i32, count: i64, classes: i32,
        keep: i64, seed: u64, options: &WeightOptions, scratch: *mut c_void, scratch_size: usize,
        rows: *mut i64, probabilities: *mut f64, summary: &mut WeightSummary);
    fn evenly_select_weighted_size(count: i64, size: &mut usize);
    fn evenly_select_weighted(weights: *const f64, count: i64, keep: i64, seed: u64,
        scratch: *mut c_void, scratch_size: usize, rows: *mut i64, probabilities: *mut f64);
    fn evenly_sampler_size(count: i64, size: &mut usize);
    fn evenly_sampler_init(weights: *const f64, count: i64, memory: *mut c_void,
        memory_size: usize, sampler: &mut *const RawSampler);
    fn evenly_sampler_draw(sampler: *const RawSampler, first: i64, count: i64, seed: u64,
        rows: *mut i64);
}

/// The rows to keep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// Their numbers from 0, ascending.
    pub rows: Vec<usize>,
    /// For every row, kept or not, its chance of being kept.
    pub probabilities: Vec<f64>,
    /// Of the weights, where those were made from densities.
    pub summary: Option<WeightSummary>,
}

impl Selection {
    /// The library refuses a `keep` above `count` before it writes.
    fn filled_by(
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

/// Fits a model that suits selection, and keeps exactly `keep` rows, favouring the rare.
pub fn select(rows: Matrix, labels: Option<&Labels>, keep: usize, seed: u64) -> Result<Selection> {
    let options = FitOptions::for_selection().seed(seed);
    let fit = Fit::new(rows, labels, &options, &WeightOptions::default())?.finish()?;
    let options = WeightOptions::for_selection(fit.model()?.info().reducer)?;
    select_by_density(&fit.log_density()?, labels, keep, seed, &options)
}

impl Model<'_> {
    /// Keeps exactly `keep` rows. For other options, pass [`Model::score`] to
    /// [`select_by_density`].
    pub fn select(
        &self,
        rows: Matrix,
        labels: Option<&Labels>,
        keep: usize,
        seed: u64,
    ) -> Result<Selection> {
        let options = WeightOptions::for_selection(self.info().reducer)?;
        let classes = self.classes_of(labels)?.map(Labels::from_class_numbers);
        let log_density = self.score(rows, classes.as_ref())?;
        select_by_density(&log_density, classes.as_ref(), keep, seed, &options)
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
