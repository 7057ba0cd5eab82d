//! Choosing weights on validation data, in bounded steps.

use core::ffi::c_void;
use core::marker::PhantomData;
use std::borrow::Cow;

use crate::matrix::RawMatrix;
use crate::memory::{defaults, optional, output, readable, zeros, Address, Blank, Memory};
use crate::parallel::RawParallel;
use crate::{
    FitOptions, LabelRule, Labels, Matrix, Parallel, Pool, Progress, Reducer, Result, Scaling,
    Warnings,
};

c_handle!(RawTune = evenly_tune);

c_sized! {
    struct RawData = evenly_tune_data {
        groups: i32,
        rows: Address<RawMatrix>,
        labels: Address<i32>,
        targets: Address<f64>,
        validation_rows: Address<RawMatrix>,
        validation_labels: Address<i32>,
        validation_targets: Address<f64>,
        validation_groups: Address<i32>,
    }
}

c_options! {
    /// How candidates are tried. `Debug` shows the defaults.
    pub struct TuneOptions = evenly_tune_options {
        /// Principal components that the linear probe sees.
        pub probe_dimensions: i32,
        /// The probe trains on about this many rows at most.
        pub probe_rows: i64,
        /// As in [`crate::WeightOptions`].
        pub cap_quantile: f64,
        /// As in [`crate::WeightOptions`].
        pub junk_fraction: f64,
    }
}

c_choice! {
    /// What a candidate's risk is. A loss is 0 or 1 for labels, and a squared error for targets.
    pub struct Criterion(i32) = EVENLY_CRITERION {
        /// The mean over classes of their mean loss.
        BALANCED = 0,
        /// The largest mean loss of a validation group.
        WORST_GROUP = 1,
    }
}

c_choice! {
    /// Where a candidate's weights come from.
    pub struct Weighting(i32) = EVENLY_WEIGHTING {
        /// All are 1.
        NONE = 0,
        /// Every class gets the same total.
        CLASSES = 1,
        /// From `p(x)`, ignoring labels.
        DENSITY = 2,
        /// From `p(x|y)`.
        CLASS_DENSITY = 3,
    }
}

c_sized! {
    /// The outcome of a search.
    pub struct TuneSummary = evenly_tune_summary {
        /// From the winner's fit and weights.
        pub warnings: Warnings,
        /// What ranks the candidates.
        pub criterion: Criterion,
        /// Their number. The first is no weights, and the second class balancing.
        pub candidates: i32,
        /// Its place in [`Tune::candidates`].
        pub winner: i32,
        helps: i32,
    }
}

c_sized! {
    /// A way to weigh, and how it did. Fields from `reducer` to `tau` are 0 without a density.
    pub struct Candidate = evenly_tune_candidate {
        /// Where the weights come from.
        pub weighting: Weighting,
        /// Under the density.
        pub reducer: Reducer,
        /// Of the density.
        pub dimensions: i32,
        /// Of the coordinates.
        pub scaling: Scaling,
        /// What labels do.
        pub label_rule: LabelRule,
        /// Weights go as `density^-tau`.
        pub tau: f64,
        /// `(sum w)^2 / (n sum w^2)`.
        pub ess_fraction: f64,
        /// By the criterion; lower is better.
        pub risk: f64,
        /// Its standard error.
        pub risk_error: f64,
        /// The risk without weights, less this one.
        pub gain: f64,
        /// Its standard error.
        pub gain_error: f64,
        /// The plain mean loss of the validation rows.
        pub mean_risk: f64,
    }
}

c_calls! {
    fn evenly_tune_options_init(size: usize, options: &mut TuneOptions);
    fn evenly_tune_size(data: &RawData, fitting: &FitOptions, options: &TuneOptions,
        size: &mut usize);
    fn evenly_tune_init(data: &RawData, fitting: &FitOptions, options: &TuneOptions,
        memory: *mut c_void, memory_size: usize, tune: &mut *mut RawTune);
    fn evenly_tune_step(tune: *mut RawTune, parallel: Option<&RawParallel>,
        progress: &mut Progress);
    fn evenly_tune_describe(tune: *const RawTune, summary: &mut TuneSummary);
    fn evenly_tune_describe_candidate(tune: *const RawTune, number: i32, candidate: &mut Candidate);
    fn evenly_tune_weights(tune: *const RawTune, weights: *mut f64);
}

impl Default for TuneOptions {
    fn default() -> Self {
        // SAFETY: `size` is that of `options`.
        defaults(|size, options| unsafe { evenly_tune_options_init(size, options) })
    }
}

impl TuneSummary {
    /// Whether the winner beats no weights by more than twice the standard error.
    pub fn helps(&self) -> bool {
        self.helps != 0
    }
}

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
        let groups = data.validation_groups.map(Labels::class_numbers);
        let mut raw = RawData {
            rows: Address(&data.rows.raw),
            validation_rows: Address(&data.validation_rows.raw),
            validation_groups: Address(optional("validation_groups", groups, held)?),
            ..RawData::blank()
        };
        let mut classes = Cow::default();
        match data.outcomes {
            Outcomes::Labels(training, validation) => {
                classes = validation.numbered_by(training.names())?;
                raw.labels.0 = readable("labels", training.class_numbers(), rows)?;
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
        let pool = Pool::new(self.threads)?;
        while !self.step(pool.parallel())?.is_done() {}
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
