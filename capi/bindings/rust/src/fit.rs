//! Fitting a model, in bounded steps.

use core::marker::PhantomData;
use core::ptr::{null, null_mut};

use crate::abi::*;
use crate::labels::Names;
use crate::memory::{int, long, optional, output, text, zeros, Address, Char, Memory};
use crate::{JobOptions, Labels, Matrix, Model, Parallel, Pool, Result, Weighed};

/// The options with the names to store in a model, which must outlive them.
pub(crate) fn named(
    options: FitOptions,
    columns: Address<*const Char>,
    classes: &Names,
) -> Result<FitOptions> {
    let mut options = options.column_names(columns);
    if classes.count() > 0 {
        options.classes = classes.count();
        options.class_names = classes.address("class_names", options.classes as usize)?;
    }
    Ok(options)
}

/// The model in a fit's memory.
///
/// # Safety
/// The fit is live, and unchanged, for `'a`.
pub(crate) unsafe fn model_of<'a>(fit: *const RawFit) -> Result<Model<'a>> {
    let mut model = null();
    evenly_fit_model(fit, &mut model)?;
    Model::from_handle(model, Memory::borrowed(&mut []))
}

/// The sentences in a fit's memory.
///
/// # Safety
/// As for [`model_of`].
pub(crate) unsafe fn warnings_of<'a>(fit: *const RawFit) -> Result<Vec<&'a str>> {
    let summary: FitSummary = output(|summary| evenly_fit_describe(fit, summary))?;
    Ok(summary
        .warnings
        .iter()
        .filter_map(|flag| text(evenly_fit_warning_text(fit, flag.0)))
        .collect())
}

/// A fit, under way or done. It borrows its rows and labels. To give up, drop it.
pub struct Fit<'a> {
    handle: *mut RawFit,
    rows: usize,
    threads: usize,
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

    /// The same, with a name for each column to store in the model. A table's rows have their own.
    pub fn with_column_names(
        rows: Matrix<'a>,
        names: &[impl AsRef<str>],
        labels: Option<&'a Labels>,
        options: &FitOptions,
        weighing: &WeightOptions,
    ) -> Result<Self> {
        let (columns, classes) =
            (Names::new(Some(names))?, Names::new(labels.and_then(Labels::names))?);
        let column_names = match names {
            [] => rows.names()?,
            _ => columns.address("column_names", rows.columns())?,
        };
        let options = named(*options, column_names, &classes)?;
        let labels = Labels::start(labels, "labels", rows.rows())?;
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
        Ok(Self { handle, rows, threads, _memory: memory, inputs: PhantomData })
    }

    /// Starts a fit that keeps the density of `model`, and only calibrates its weights on `rows`.
    /// With `None` for `weighing` it keeps the model's label rule too.
    pub fn calibrate<'w>(
        model: &'a Model,
        rows: Matrix<'a>,
        labels: Option<&Labels>,
        weighing: impl Into<Option<&'w WeightOptions>>,
        threads: usize,
    ) -> Result<Self> {
        let usual = JobOptions::for_calibrating(model, &[])?.weights;
        let weighing = weighing.into().unwrap_or(&usual);
        let classes = model.classes_of(labels)?;
        let labels = optional("labels", classes.as_deref(), rows.rows())?;
        let (model, count, mut handle) = (model.handle, long(rows.rows()), null_mut());
        // SAFETY: the model and rows live for `'a`, and the class numbers are copied.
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
        Ok(Self { handle, rows, threads, _memory: memory, inputs: PhantomData })
    }

    /// Does a bounded piece of the work. Call it until [`Progress::is_done`].
    pub fn step(&mut self, parallel: Parallel) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_fit_step(self.handle, parallel.raw(), progress) })
    }

    /// Runs the steps that are left, on as many threads as the options name.
    pub fn finish(mut self) -> Result<Self> {
        Pool::run(self.threads, |parallel| self.step(parallel))?;
        Ok(self)
    }

    fn borrowed_model(&self) -> Result<Model<'_>> {
        // SAFETY: the model borrows the fit.
        unsafe { model_of(self.handle) }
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

    /// What [`weigh_with`](crate::weigh_with) gives: out of fold if the options have `folds`.
    pub fn weigh(&self) -> Result<Weighed> {
        let classes = self.borrowed_model()?.info().classes;
        // SAFETY: there is one weight for each fitted row.
        Weighed::filled_by(self.rows, classes, |weights, summary| unsafe {
            evenly_fit_weigh(self.handle, null_mut(), weights.as_mut_ptr(), summary)
        })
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
        let mut roles: Vec<RowRole> = zeros(self.rows)?;
        // SAFETY: there is one role for each fitted row.
        unsafe { evenly_fit_row_roles(self.handle, roles.as_mut_ptr().cast())? };
        Ok(roles)
    }

    /// How the fit went.
    pub fn summary(&self) -> Result<FitSummary> {
        // SAFETY: the handle is live.
        output(|summary| unsafe { evenly_fit_describe(self.handle, summary) })
    }

    /// A sentence for each raised warning, naming its rows or columns.
    pub fn warnings(&self) -> Result<Vec<&str>> {
        // SAFETY: the text borrows the fit.
        unsafe { warnings_of(self.handle) }
    }
}
