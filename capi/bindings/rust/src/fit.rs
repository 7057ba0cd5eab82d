//! Fitting a model, in bounded steps.

use core::ffi::c_void;
use core::marker::PhantomData;
use core::ptr::{null, null_mut};

use crate::labels::Names;
use crate::matrix::RawMatrix;
use crate::memory::{int, long, optional, output, text, zeros, Char, Memory};
use crate::model::RawModel;
use crate::parallel::RawParallel;
use crate::{
    FitOptions, Labels, Matrix, Model, Parallel, Pool, Progress, Result, Warnings, Weighed,
    WeightOptions, WeightSummary,
};

c_handle!(RawFit = evenly_fit);

c_choice! {
    /// What a fit did with a row.
    pub struct RowRole(u8) = EVENLY_ROW {
        /// Outside the sample, or a spare copy of a much repeated row.
        UNUSED = 0,
        /// Trained on.
        TRAINING = 1,
        /// Held out, to decide when to stop.
        HELD_OUT = 2,
        /// Too extreme to train on.
        OUTLIER = 3,
    }
}

c_sized! {
    /// How a fit went. Likelihoods are means a row, and NaN where there were no such rows.
    pub struct FitSummary = evenly_fit_summary {
        /// See [`Fit::warnings`] for their sentences.
        pub warnings: Warnings,
        /// Epochs run.
        pub epochs: i32,
        /// Whose weights were kept; 0 if training never beat the start.
        pub best_epoch: i32,
        /// All rows.
        pub rows: i64,
        /// Rows trained on.
        pub training_rows: i64,
        /// Rows held out.
        pub held_out_rows: i64,
        /// Rows too extreme to train on.
        pub outlier_rows: i64,
        /// During the best epoch.
        pub training_log_likelihood: f64,
        /// After the best epoch.
        pub held_out_log_likelihood: f64,
        /// Held out, before training: a Gaussian on scaled coordinates.
        pub baseline_log_likelihood: f64,
    }
}

c_calls! {
    fn evenly_fit_size(rows: &RawMatrix, labels: *const i32, options: &FitOptions,
        size: &mut usize);
    fn evenly_fit_init(rows: &RawMatrix, labels: *const i32, options: &FitOptions,
        weighing: &WeightOptions, memory: *mut c_void, memory_size: usize, fit: &mut *mut RawFit);
    fn evenly_calibrate_size(model: *const RawModel, count: i64, threads: i32, size: &mut usize);
    fn evenly_calibrate_init(model: *const RawModel, rows: &RawMatrix, labels: *const i32,
        weighing: &WeightOptions, threads: i32, memory: *mut c_void, memory_size: usize,
        fit: &mut *mut RawFit);
    fn evenly_fit_step(fit: *mut RawFit, parallel: Option<&RawParallel>, progress: &mut Progress);
    fn evenly_fit_model(fit: *const RawFit, model: &mut *const RawModel);
    fn evenly_fit_weights(fit: *const RawFit, out_of_fold: i32, log_density: *mut f64,
        weights: *mut f64, summary: *mut WeightSummary);
    fn evenly_fit_row_roles(fit: *const RawFit, roles: *mut RowRole);
    fn evenly_fit_describe(fit: *const RawFit, summary: &mut FitSummary);
}

c_plain_calls! {
    fn evenly_fit_warning_text(fit: *const RawFit, flag: Warnings) -> *const Char;
}

/// Fits a model with the default options, and weighs the rows.
pub fn weigh(rows: Matrix, labels: Option<&Labels>) -> Result<Weighed> {
    let fit = Fit::new(rows, labels, &FitOptions::default(), &WeightOptions::default())?;
    fit.finish()?.weights()
}

/// A fit, under way or done. It borrows its rows and labels. To give up, drop it.
pub struct Fit<'a> {
    handle: *mut RawFit,
    rows: usize,
    threads: usize,
    _classes: Option<Vec<i32>>,
    _memory: Memory<'static>,
    inputs: PhantomData<Matrix<'a>>,
}

// SAFETY: the fit owns its memory, and only `&mut self` writes to it.
unsafe impl Send for Fit<'_> {}
// SAFETY: as above.
unsafe impl Sync for Fit<'_> {}

impl<'a> Fit<'a> {
    /// Starts a fit. Nothing is read until the first step.
    pub fn new(
        rows: Matrix<'a>,
        labels: Option<&'a Labels>,
        options: &FitOptions,
        weighing: &WeightOptions,
    ) -> Result<Self> {
        Self::with_column_names(rows, &[] as &[&str], labels, options, weighing)
    }

    /// The same, with a name for each column to store in the model.
    pub fn with_column_names(
        rows: Matrix<'a>,
        names: &[impl AsRef<str>],
        labels: Option<&'a Labels>,
        options: &FitOptions,
        weighing: &WeightOptions,
    ) -> Result<Self> {
        let (columns, classes) =
            (Names::new(Some(names))?, Names::new(labels.and_then(Labels::names))?);
        let mut options = options.column_names(columns.address("column_names", rows.columns())?);
        if classes.count() > 0 {
            options.classes = classes.count();
            options.class_names = classes.address("class_names", options.classes as usize)?;
        }
        let labels = optional("labels", labels.map(Labels::class_numbers), rows.rows())?;
        let mut handle = null_mut();
        // SAFETY: options and names are copied; rows and labels live for `'a`.
        let memory = unsafe {
            let memory =
                Memory::sized_by(|size| evenly_fit_size(&rows.raw, labels, &options, size))?;
            let Memory { start, size, .. } = memory;
            evenly_fit_init(&rows.raw, labels, &options, weighing, start, size, &mut handle)?;
            memory
        };
        let (rows, threads) = (rows.rows(), options.threads as usize);
        Ok(Self { handle, rows, threads, _classes: None, _memory: memory, inputs: PhantomData })
    }

    /// Starts a fit that keeps the density of `model`, and only calibrates its weights on `rows`.
    pub fn calibrate(
        model: &'a Model,
        rows: Matrix<'a>,
        labels: Option<&Labels>,
        weighing: &WeightOptions,
        threads: usize,
    ) -> Result<Self> {
        let classes = model.classes_of(labels)?;
        let labels = optional("labels", classes.as_deref(), rows.rows())?;
        let (model, count, mut handle) = (model.handle, long(rows.rows()), null_mut());
        // SAFETY: the model and rows live for `'a`, and the fit keeps the class numbers.
        let memory = unsafe {
            let memory =
                Memory::sized_by(|size| evenly_calibrate_size(model, count, int(threads), size))?;
            let Memory { start, size, .. } = memory;
            evenly_calibrate_init(
                model,
                &rows.raw,
                labels,
                weighing,
                int(threads),
                start,
                size,
                &mut handle,
            )?;
            memory
        };
        let rows = rows.rows();
        Ok(Self { handle, rows, threads, _classes: classes, _memory: memory, inputs: PhantomData })
    }

    /// Does a bounded piece of the work. Call it until [`Progress::is_done`].
    pub fn step(&mut self, parallel: Parallel) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_fit_step(self.handle, parallel.raw(), progress) })
    }

    /// Runs the steps that are left, on as many threads as the options name.
    pub fn finish(mut self) -> Result<Self> {
        let pool = Pool::new(self.threads)?;
        while !self.step(pool.parallel())?.is_done() {}
        Ok(self)
    }

    fn borrowed_model(&self) -> Result<Model<'_>> {
        let mut model = null();
        // SAFETY: the model lies in the fit's memory, which it borrows.
        unsafe {
            evenly_fit_model(self.handle, &mut model)?;
            Model::from_handle(model, Memory::borrowed(&mut []))
        }
    }

    /// The fitted model, in memory of its own.
    pub fn model(&self) -> Result<Model<'static>> {
        self.borrowed_model()?.try_clone()
    }

    fn weighed(&self, out_of_fold: bool) -> Result<Weighed> {
        let classes = self.borrowed_model()?.info().classes;
        // SAFETY: there is one weight for each fitted row.
        Weighed::filled_by(self.rows, classes, |weights, summary| unsafe {
            let out = weights.as_mut_ptr();
            evenly_fit_weights(self.handle, out_of_fold.into(), null_mut(), out, summary)
        })
    }

    fn scored(&self, out_of_fold: bool) -> Result<Vec<f64>> {
        let mut values = zeros(self.rows)?;
        let out = values.as_mut_ptr();
        // SAFETY: there is one value for each fitted row.
        unsafe {
            evenly_fit_weights(self.handle, out_of_fold.into(), out, null_mut(), null_mut())?
        };
        Ok(values)
    }

    /// The fitted rows' weights, with mean 1.
    pub fn weights(&self) -> Result<Weighed> {
        self.weighed(false)
    }

    /// The fitted rows' log-densities.
    pub fn log_density(&self) -> Result<Vec<f64>> {
        self.scored(false)
    }

    /// Weights from flows that never trained on the row. It needs [`FitOptions::folds`].
    pub fn out_of_fold_weights(&self) -> Result<Weighed> {
        self.weighed(true)
    }

    /// The log-densities under those weights.
    pub fn out_of_fold_log_density(&self) -> Result<Vec<f64>> {
        self.scored(true)
    }

    /// What the fit did with each row.
    pub fn row_roles(&self) -> Result<Vec<RowRole>> {
        let mut roles = zeros(self.rows)?;
        // SAFETY: there is one role for each fitted row.
        unsafe { evenly_fit_row_roles(self.handle, roles.as_mut_ptr())? };
        Ok(roles)
    }

    /// How the fit went.
    pub fn summary(&self) -> Result<FitSummary> {
        // SAFETY: the handle is live.
        output(|summary| unsafe { evenly_fit_describe(self.handle, summary) })
    }

    /// A sentence for each raised warning, naming its rows or columns.
    pub fn warnings(&self) -> Result<Vec<&str>> {
        // SAFETY: the text lies in the fit's memory.
        let sentence = |flag| unsafe { text(evenly_fit_warning_text(self.handle, flag)) };
        Ok(self.summary()?.warnings.iter().filter_map(sentence).collect())
    }
}
