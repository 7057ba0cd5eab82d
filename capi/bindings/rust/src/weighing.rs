//! From rows to weights by any method, in one call or in bounded steps.

use core::marker::PhantomData;
use core::ptr::{null, null_mut};

use crate::abi::*;
use crate::fit::{model_of, named, warnings_of};
use crate::labels::Names;
use crate::memory::{output, valid_prefix, zeros, Address, Blank, Memory};
use crate::{JobOptions, Labels, Matrix, Model, Parallel, Pool, Result, Weighed};

/// Fits a model with the default options, and weighs the rows.
pub fn weigh(rows: Matrix, labels: Option<&Labels>) -> Result<Weighed> {
    weigh_with(rows, labels, &JobOptions::new(Job::WEIGH, &[])?)
}

/// The same by the method that options of [`Job::WEIGH`] name; those of [`Job::FIT`] serve for a
/// density. With `folds`, the weights are out of fold.
pub fn weigh_with(rows: Matrix, labels: Option<&Labels>, options: &JobOptions) -> Result<Weighed> {
    Weighing::new(rows, labels, options)?.finish()?.weights()
}

/// For regression: a row weighs more where its target, the number to predict, is rare.
pub fn weigh_targets(targets: &[f64]) -> Result<Weighed> {
    Weighing::of_targets(targets, &JobOptions::for_regression(&[])?)?.finish()?.weights()
}

/// A row whose label may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// Its number.
    pub row: usize,
    /// The class that it seems to be of.
    pub look: i32,
}

/// What [`WeighMethod::SHORTCUT`] found. Classes go by their numbers in [`Labels::names`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shortcut {
    /// The finding, and its figures. With no shortcut, the weights only balance the classes.
    pub summary: ShortcutSummary,
    /// For each row, the class whose trait it has.
    pub looks: Vec<i32>,
    /// For each row, a number for its label and look together.
    pub groups: Vec<i32>,
    /// For each row, the share of its group's weight that it keeps.
    pub trust: Vec<f64>,
    /// The most doubtful first.
    pub suspects: Vec<Suspect>,
}

impl ShortcutSummary {
    /// The finding in words.
    pub fn message(&self) -> &str {
        valid_prefix(self.message.split(|&byte| byte == 0).next().unwrap_or_default())
    }
}

/// A weighing, under way or done. It borrows its rows and labels. To give up, drop it.
pub struct Weighing<'a> {
    handle: *mut RawWeighing,
    rows: usize,
    classes: i32,
    threads: usize,
    _memory: Memory<'static>,
    inputs: PhantomData<Matrix<'a>>,
}

// SAFETY: the weighing owns its memory, and only `&mut self` writes to it.
unsafe impl Send for Weighing<'_> {}
// SAFETY: as above.
unsafe impl Sync for Weighing<'_> {}

impl<'a> Weighing<'a> {
    /// Starts to weigh rows, by options of [`Job::WEIGH`].
    pub fn new(rows: Matrix<'a>, labels: Option<&'a Labels>, options: &JobOptions) -> Result<Self> {
        Self::start(rows, labels, null(), options)
    }

    /// Starts to weigh by a number to predict, with options from [`JobOptions::for_regression`].
    pub fn of_targets(targets: &'a [f64], options: &JobOptions) -> Result<Self> {
        Self::start(Matrix::new(targets, 1)?, None, targets.as_ptr(), options)
    }

    fn start(
        rows: Matrix<'a>,
        labels: Option<&'a Labels>,
        targets: *const f64,
        options: &JobOptions,
    ) -> Result<Self> {
        let names = Names::new(labels.and_then(Labels::names))?;
        let fit = named(options.fit, rows.names()?, &names)?;
        let mut data = RawWeighingData::blank();
        (data.rows, data.targets) = (Address(&rows.raw), Address(targets));
        data.labels.0 = Labels::start(labels, "labels", rows.rows())?;
        let JobOptions { weighing, weights, .. } = options;
        let mut handle = null_mut();
        // SAFETY: structs and names are copied; rows, labels and targets live for `'a`.
        let memory = unsafe {
            let memory =
                Memory::sized_by(|size| evenly_weighing_size(&data, weighing, &fit, size))?;
            let Memory { start, size, .. } = memory;
            evenly_weighing_init(&data, weighing, &fit, weights, start, size, &mut handle)?;
            memory
        };
        let classes = labels.map_or(0, |labels| labels.classes().max(fit.classes));
        let (rows, threads) = (rows.rows(), fit.threads as usize);
        Ok(Self { handle, rows, classes, threads, _memory: memory, inputs: PhantomData })
    }

    /// Does a bounded piece of the work. Call it until [`Progress::is_done`].
    pub fn step(&mut self, parallel: Parallel) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_weighing_step(self.handle, parallel.raw(), progress) })
    }

    /// Runs the steps that are left, on as many threads as the options name.
    pub fn finish(mut self) -> Result<Self> {
        Pool::run(self.threads, |parallel| self.step(parallel))?;
        Ok(self)
    }

    /// A weight for each row, with mean 1.
    pub fn weights(&self) -> Result<Weighed> {
        // SAFETY: there is one weight for each row.
        Weighed::filled_by(self.rows, self.classes, |weights, summary| unsafe {
            evenly_weighing_weights(self.handle, weights.as_mut_ptr(), summary)
        })
    }

    fn fit(&self) -> Result<Option<*const RawFit>> {
        let mut fit = null();
        // SAFETY: the handle is live.
        unsafe { evenly_weighing_fit(self.handle, &mut fit)? };
        Ok((!fit.is_null()).then_some(fit))
    }

    /// The model that weighs later rows alike, or under regression a column of later targets. The
    /// method shortcut has none.
    pub fn model(&self) -> Result<Option<Model<'static>>> {
        // SAFETY: the fit lies in the weighing's memory, and the model is copied.
        self.fit()?.map(|fit| unsafe { model_of(fit) }?.try_clone()).transpose()
    }

    /// A sentence for each raised warning. To find no shortcut is one.
    pub fn warnings(&self) -> Result<Vec<String>> {
        if let Some(fit) = self.fit()? {
            // SAFETY: the fit lies in the weighing's memory, and the text is copied.
            return Ok(unsafe { warnings_of(fit) }?.into_iter().map(String::from).collect());
        }
        let (raised, found) = (self.weights()?.summary.warnings, self.shortcut_summary()?);
        let doubt = (found.finding != Finding::SHORTCUT).then(|| found.message().to_owned());
        Ok(raised.sentences().map(String::from).chain(doubt).collect())
    }

    fn shortcut_summary(&self) -> Result<ShortcutSummary> {
        // SAFETY: the handle is live.
        output(|summary| unsafe { evenly_weighing_shortcut(self.handle, summary) })
    }

    /// What the method shortcut found. Any other method gives `Status::UNSUPPORTED`.
    pub fn shortcut(&self) -> Result<Shortcut> {
        let summary = self.shortcut_summary()?;
        let (mut looks, mut groups) = (zeros(self.rows)?, zeros(self.rows)?);
        let (mut trust, count) = (zeros(self.rows)?, summary.suspects as usize);
        let (mut rows, mut seeming) = (zeros(count)?, zeros(count)?);
        // SAFETY: there is room for each row, and for each suspect.
        unsafe {
            let each = (looks.as_mut_ptr(), groups.as_mut_ptr(), trust.as_mut_ptr());
            evenly_weighing_groups(self.handle, each.0, each.1, each.2)?;
            evenly_weighing_suspects(self.handle, rows.as_mut_ptr(), seeming.as_mut_ptr())?;
        }
        let suspect = |(row, look)| Suspect { row: row as usize, look };
        let suspects = rows.into_iter().zip(seeming).map(suspect).collect();
        Ok(Shortcut { summary, looks, groups, trust, suspects })
    }
}
