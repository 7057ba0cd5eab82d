//! Choosing weights on validation data, in bounded steps.

use core::marker::PhantomData;
use std::borrow::Cow;

use crate::abi::*;
use crate::memory::{output, readable, zeros, Blank, Memory};
use crate::{Labels, Matrix, Parallel, Pool, Result};

/// What the downstream model predicts: for the training rows, then for the validation rows.
#[derive(Clone, Copy, Debug)]
pub enum Outcomes<'a> {
    /// Classification.
    Labels(&'a Labels, &'a Labels),
    /// Regression.
    Targets(&'a [f64], &'a [f64]),
}

/// The rows to weigh, and those to judge the weights on.
#[derive(Clone, Copy, Debug)]
pub struct TuneData<'a> {
    /// The training rows.
    pub rows: Matrix<'a>,
    /// Rows that are not trained on.
    pub validation_rows: Matrix<'a>,
    /// One for each row of both.
    pub outcomes: Outcomes<'a>,
    /// With groups, the worst one ranks the candidates.
    pub validation_groups: Option<&'a Labels>,
}

/// A search for the weights that help a linear probe most. It needs a build with BLAS.
pub struct Tune<'a> {
    handle: *mut RawTune,
    rows: usize,
    threads: usize,
    _validation_classes: Cow<'a, [i32]>,
    _memory: Memory<'static>,
    inputs: PhantomData<TuneData<'a>>,
}

// SAFETY: the search owns its memory, and only `&mut self` writes to it.
unsafe impl Send for Tune<'_> {}
// SAFETY: as above.
unsafe impl Sync for Tune<'_> {}

impl<'a> Tune<'a> {
    /// Starts a search. `fitting` shapes every flow; with [`Reducer::AUTO`] several are tried.
    pub fn new(data: TuneData<'a>, fitting: &FitOptions, options: &TuneOptions) -> Result<Self> {
        let (rows, held) = (data.rows.rows(), data.validation_rows.rows());
        let mut raw = RawTuneData::blank();
        (raw.rows.0, raw.validation_rows.0) = (&data.rows.raw, &data.validation_rows.raw);
        raw.validation_groups.0 = Labels::start(data.validation_groups, "validation_groups", held)?;
        let mut classes = Cow::default();
        match data.outcomes {
            Outcomes::Labels(training, validation) => {
                raw.labels.0 = Labels::start(Some(training), "labels", rows)?;
                classes = validation.among(&training.own_classes())?;
                raw.validation_labels.0 = readable("validation_labels", &classes, held)?;
            }
            Outcomes::Targets(training, validation) => {
                raw.targets.0 = readable("targets", training, rows)?;
                raw.validation_targets.0 = readable("validation_targets", validation, held)?;
            }
        }
        let mut handle = core::ptr::null_mut();
        // SAFETY: structs are copied; their numbers live for `'a`, or are kept by the search.
        let memory = unsafe {
            let memory = Memory::sized_by(|size| evenly_tune_size(&raw, fitting, options, size))?;
            evenly_tune_init(&raw, fitting, options, memory.start, memory.size, &mut handle)?;
            memory
        };
        let threads = fitting.threads as usize;
        Ok(Self {
            handle,
            rows,
            threads,
            _validation_classes: classes,
            _memory: memory,
            inputs: PhantomData,
        })
    }

    /// Does a bounded piece of the work. Call it until [`Progress::is_done`].
    pub fn step(&mut self, parallel: Parallel) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_tune_step(self.handle, parallel.raw(), progress) })
    }

    /// Runs the steps that are left, on as many threads as the options name.
    pub fn finish(mut self) -> Result<Self> {
        Pool::run(self.threads, |parallel| self.step(parallel))?;
        Ok(self)
    }

    /// The winner, and whether it helps.
    pub fn summary(&self) -> Result<TuneSummary> {
        // SAFETY: the handle is live.
        output(|summary| unsafe { evenly_tune_describe(self.handle, summary) })
    }

    /// Everything that was tried.
    pub fn candidates(&self) -> Result<Vec<Candidate>> {
        // SAFETY: the handle is live.
        let describe = |number| {
            output(|out| unsafe { evenly_tune_describe_candidate(self.handle, number, out) })
        };
        (0..self.summary()?.candidates).map(describe).collect()
    }

    /// The winner's weight for each training row, with mean 1.
    pub fn weights(&self) -> Result<Vec<f64>> {
        let mut weights = zeros(self.rows)?;
        // SAFETY: there is one weight for each training row.
        unsafe { evenly_tune_weights(self.handle, weights.as_mut_ptr())? };
        Ok(weights)
    }
}
