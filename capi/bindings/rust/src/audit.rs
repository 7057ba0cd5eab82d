//! The slices of the rows where a model does worst, found in bounded steps.

use core::marker::PhantomData;
use core::ptr::null_mut;

use crate::abi::*;
use crate::labels::Names;
use crate::memory::{int, long, optional, output, text, zeros, Blank, Char, Memory};
use crate::weights::row_numbers;
use crate::{Labels, Matrix, Parallel, Pool, Result};

/// One test of a row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// Such as `30 < age <= 45`.
    pub text: String,
    /// What kind of test it is.
    pub test: ConditionTest,
    /// Of the column or the label; `None` for a cluster.
    pub name: Option<String>,
    /// Among the features; `None` for the label and for a cluster.
    pub column: Option<usize>,
    /// Those that it lists, as text.
    pub levels: Vec<String>,
    /// The same, as the values in the rows, or as class numbers.
    pub keys: Vec<f64>,
    /// The start of a range; infinite if it has none. A time is in seconds since 1970.
    pub low: f64,
    /// Its end.
    pub high: f64,
    /// Whether a value equal to `low` passes.
    pub includes_low: bool,
    /// Whether a value equal to `high` passes.
    pub includes_high: bool,
}

/// The rows that meet all of a few conditions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slice {
    /// Such as `marital-status = Married and age > 45`.
    pub text: String,
    /// The parts of that.
    pub conditions: Vec<Condition>,
    /// How many rows it holds; [`Audit::rows`] lists them.
    pub rows: usize,
    /// How many of those the search never saw.
    pub confirming_rows: usize,
    /// Of all rows.
    pub share: f64,
    /// The mean over its confirming rows.
    pub loss: f64,
    /// The lower end of that mean's confidence interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The mean over all its rows, which the search tends to inflate.
    pub observed_loss: f64,
    /// `-ln(share)`: how far it lies from all rows, as a test distribution.
    pub gamma: f64,
    /// The DD risk of all the losses at that gamma.
    pub worst_case: f64,
    /// A few of its rows whose loss is high; of a cluster, the most central.
    pub examples: Vec<usize>,
}

/// An audit, under way or done. It borrows its rows and losses. To give up, drop it.
pub struct Audit<'a> {
    handle: *mut RawAudit,
    threads: usize,
    _classes: Option<Vec<i32>>,
    _names: [Names; 2],
    _memory: Memory<'static>,
    inputs: PhantomData<Matrix<'a>>,
}

// SAFETY: the audit owns its memory and its names, and only `&mut self` writes to them.
unsafe impl Send for Audit<'_> {}
// SAFETY: as above.
unsafe impl Sync for Audit<'_> {}

/// # Safety
/// `start` is NULL, or text that ends in NUL.
unsafe fn owned(start: *const Char) -> Option<String> {
    text(start).map(String::from)
}

impl<'a> Audit<'a> {
    /// Starts an audit of a model's `losses`, one for each row, on rows that it was not trained on.
    /// `labels` are searched as one more category, called `class`. A [`Table`](crate::Table)'s
    /// features bring their names, and other rows may be given some.
    pub fn new(
        rows: Matrix<'a>,
        names: Option<&[&str]>,
        losses: &'a [f64],
        labels: Option<&Labels>,
        options: &AuditOptions,
    ) -> Result<Self> {
        Labels::start(labels, "labels", rows.rows())?;
        let numbers = labels.map(|labels| labels.class_numbers().to_vec());
        let (names, classes) = (Names::new(names)?, Names::new(labels.and_then(Labels::names))?);
        let mut data = RawAuditData::blank();
        data.rows.0 = &rows.raw;
        (data.losses.0, data.loss_count) = (losses.as_ptr(), long(losses.len()));
        data.names = names.address("names", rows.columns())?;
        data.labels.0 = optional("labels", numbers.as_deref(), rows.rows())?;
        data.classes = labels.map_or(0, Labels::classes);
        data.class_names = classes.address("class names", data.classes as usize)?;
        let mut handle = null_mut();
        // SAFETY: structs are copied; what they point to lives for `'a`, or is kept here.
        let memory = unsafe {
            let memory = Memory::sized_by(|size| evenly_audit_size(&data, options, size))?;
            evenly_audit_init(&data, options, memory.start, memory.size, &mut handle)?;
            memory
        };
        Ok(Self {
            handle,
            threads: options.threads as usize,
            _classes: numbers,
            _names: [names, classes],
            _memory: memory,
            inputs: PhantomData,
        })
    }

    /// Does a bounded piece of the work. Call it until [`Progress::is_done`].
    pub fn step(&mut self, parallel: Parallel) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_audit_step(self.handle, parallel.raw(), progress) })
    }

    /// Runs the steps that are left, on as many threads as the options name.
    pub fn finish(mut self) -> Result<Self> {
        Pool::run(self.threads, |parallel| self.step(parallel))?;
        Ok(self)
    }

    /// What was found, and on how many rows.
    pub fn summary(&self) -> Result<AuditSummary> {
        // SAFETY: the handle is live.
        output(|summary| unsafe { evenly_audit_describe(self.handle, summary) })
    }

    /// None if nothing stands out. Those that account for most of the excess loss come first.
    pub fn slices(&self) -> Result<Vec<Slice>> {
        (0..self.summary()?.slices).map(|number| self.slice(number)).collect()
    }

    /// For every row, the number of the first slice that holds it.
    pub fn assign(&self) -> Result<Vec<Option<usize>>> {
        let mut numbers = zeros::<i32>(self.summary()?.rows as usize)?;
        // SAFETY: there is room for every row.
        unsafe { evenly_audit_assign(self.handle, numbers.as_mut_ptr())? };
        Ok(numbers.into_iter().map(|number| number.try_into().ok()).collect())
    }

    /// The numbers of all the rows of a slice, ascending.
    pub fn rows(&self, slice: usize) -> Result<Vec<usize>> {
        let mut rows = zeros(self.describe(int(slice))?.rows as usize)?;
        // SAFETY: there is room for each of its rows.
        unsafe { evenly_audit_rows(self.handle, int(slice), rows.as_mut_ptr())? };
        Ok(row_numbers(rows))
    }

    fn describe(&self, number: i32) -> Result<RawSlice> {
        // SAFETY: the handle is live.
        output(|slice| unsafe { evenly_audit_slice(self.handle, number, slice) })
    }

    fn slice(&self, number: i32) -> Result<Slice> {
        let told = self.describe(number)?;
        let conditions = (0..told.conditions).map(|k| self.condition(number, k));
        // SAFETY: the text and the examples lie in the audit's memory.
        let (text, examples) = unsafe {
            let examples = (0..told.example_count as usize).map(|k| *told.examples.0.add(k));
            (owned(told.text.0).unwrap_or_default(), row_numbers(examples.collect()))
        };
        Ok(Slice {
            text,
            conditions: conditions.collect::<Result<_>>()?,
            rows: told.rows as usize,
            confirming_rows: told.confirming_rows as usize,
            share: told.share,
            loss: told.loss,
            low: told.low,
            high: told.high,
            observed_loss: told.observed_loss,
            gamma: told.gamma,
            worst_case: told.worst_case,
            examples,
        })
    }

    fn condition(&self, slice: i32, number: i32) -> Result<Condition> {
        // SAFETY: the handle is live, and what the condition points to lies in the audit's memory.
        unsafe {
            let told: RawCondition =
                output(|told| evenly_audit_condition(self.handle, slice, number, told))?;
            let levels = 0..told.level_count as usize;
            Ok(Condition {
                text: owned(told.text.0).unwrap_or_default(),
                test: told.test,
                name: owned(told.name.0),
                column: told.column.try_into().ok(),
                levels: levels.clone().filter_map(|k| owned(*told.levels.0.add(k))).collect(),
                keys: levels.map(|k| *told.keys.0.add(k)).collect(),
                low: told.low,
                high: told.high,
                includes_low: told.includes_low != 0,
                includes_high: told.includes_high != 0,
            })
        }
    }
}

impl AuditSummary {
    /// The finding, as a sentence.
    pub fn message(&self) -> &str {
        // SAFETY: the library ends it in NUL.
        unsafe { text(self.message.as_ptr().cast()) }.unwrap_or_default()
    }
}

/// A finished [`Audit`].
pub fn audit<'a>(
    rows: Matrix<'a>,
    losses: &'a [f64],
    labels: Option<&Labels>,
    options: &AuditOptions,
) -> Result<Audit<'a>> {
    Audit::new(rows, None, losses, labels, options)?.finish()
}
