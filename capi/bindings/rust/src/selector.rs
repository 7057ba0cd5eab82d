//! Choosing rows to keep, in bounded steps.

use core::marker::PhantomData;
use core::ptr::{null, null_mut};

use crate::abi::*;
use crate::labels::Names;
use crate::memory::{int, long, optional, output, text, zeros, Address, Blank, Memory};
use crate::weights::row_numbers;
use crate::{Error, JobOptions, Labels, Matrix, Model, Parallel, Pool, Result, Selection, Table};

/// What a selection may be given besides its rows; `evenly/selection.h` explains each.
#[derive(Clone, Copy, Debug, Default)]
pub struct SelectionInputs<'a> {
    priority: Option<&'a [f64]>,
    have: Option<(Matrix<'a>, Option<&'a Labels>)>,
    model: Option<&'a Model<'a>>,
    typical: Option<Matrix<'a>>,
    table: Option<&'a Table<'a>>,
    min_per: &'a [(&'a str, usize)],
    max_per: &'a [(&'a str, usize)],
    group_column: Option<&'a str>,
}

impl<'a> SelectionInputs<'a> {
    /// For each row, a value from 0 that multiplies its weight.
    #[must_use]
    pub fn priority(self, priority: &'a [f64]) -> Self {
        Self { priority: Some(priority), ..self }
    }

    /// Rows already in hand, which the new ones add to.
    #[must_use]
    pub fn have(self, rows: Matrix<'a>, labels: Option<&'a Labels>) -> Self {
        Self { have: Some((rows, labels)), ..self }
    }

    /// A density to use in place of fitting one.
    #[must_use]
    pub fn model(self, model: &'a Model) -> Self {
        Self { model: Some(model), ..self }
    }

    /// The rows that the distance is learned from.
    #[must_use]
    pub fn typical(self, rows: Matrix<'a>) -> Self {
        Self { typical: Some(rows), ..self }
    }

    /// Columns of the table, and the fewest rows to keep of each of their levels.
    #[must_use]
    pub fn min_per(self, min_per: &'a [(&'a str, usize)]) -> Self {
        Self { min_per, ..self }
    }

    /// Columns of the table, and the most rows to keep of each of their levels.
    #[must_use]
    pub fn max_per(self, max_per: &'a [(&'a str, usize)]) -> Self {
        Self { max_per, ..self }
    }

    /// A column of the table whose rows of one value are kept or dropped together. Fewer than
    /// `keep` rows may then come back. Make it [`Kind::UNUSED`], unless it is also a feature.
    #[must_use]
    pub fn group_column(self, column: &'a str) -> Self {
        Self { group_column: Some(column), ..self }
    }

    /// The table whose columns the quotas and groups name, if the rows are not its own.
    #[must_use]
    pub fn table(self, table: &'a Table) -> Self {
        Self { table: Some(table), ..self }
    }

    /// The quotas, and the names that they point into.
    fn quotas(&self) -> Result<(Vec<RawQuota>, Names)> {
        if let Some((column, _)) = self.max_per.iter().find(|(_, most)| *most == 0) {
            let message = format_args!("max_per is 0 for column {column:?}; give 1 or more");
            return Err(Error::new(Status::BAD_ARGUMENT, message));
        }
        let lower = self.min_per.iter().map(|&(column, least)| (column, (long(least), 0)));
        let upper = self.max_per.iter().map(|&(column, most)| (column, (0, long(most))));
        let (columns, limits): (Vec<_>, Vec<_>) = lower.chain(upper).unzip();
        let names = Names::new(Some(&columns))?;
        let quota = |(&column, (least, most))| RawQuota { column, least, most };
        Ok((names.starts().iter().zip(limits).map(quota).collect(), names))
    }
}

/// What is known of the kept rows, with an entry for each.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// Its place in the order of choice.
    pub order: Vec<usize>,
    /// How many rows have it as their nearest kept row; or 1 / its chance.
    pub stands_for: Vec<f64>,
    /// The same, with each row counted by its weight.
    pub weight: Vec<f64>,
    /// The share of the rows that are more usual. It needs [`Needs::RARITY`].
    pub rarity: Vec<f64>,
    /// For each row in turn, the columns in which it lies furthest out.
    pub columns: Vec<i32>,
    /// How far out, in standard deviations.
    pub deviations: Vec<f64>,
}

/// A selection, under way or done. It borrows its inputs. To give up, drop it.
pub struct Selector<'a> {
    handle: *mut RawSelection,
    rows: usize,
    threads: usize,
    _classes: [Option<Vec<i32>>; 2],
    _memory: Memory<'static>,
    inputs: PhantomData<SelectionInputs<'a>>,
}

// SAFETY: the selection owns its memory, and only `&mut self` writes to it.
unsafe impl Send for Selector<'_> {}
// SAFETY: as above.
unsafe impl Sync for Selector<'_> {}

impl<'a> Selector<'a> {
    /// Starts to choose `keep` rows, with options of [`Job::SELECT`].
    pub fn new(
        rows: Matrix<'a>,
        labels: Option<&Labels>,
        keep: usize,
        options: &JobOptions,
        more: SelectionInputs<'a>,
    ) -> Result<Self> {
        let (mut own, mut in_hand) = (None, None);
        if let Some(labels) = labels {
            Labels::start(Some(labels), "labels", rows.rows())?;
            let mut classes =
                more.model.map_or_else(|| Ok(labels.own_classes()), Model::classes)?;
            own = Some(labels.among(&classes)?.into_owned());
            classes.open = 1;
            if let Some((_, Some(labels))) = more.have {
                in_hand = Some(labels.among(&classes)?.into_owned());
            }
        }
        let mut data = RawSelectionData::blank();
        data.rows.0 = &rows.raw;
        data.labels.0 = optional("labels", own.as_deref(), rows.rows())?;
        data.priority.0 = optional("priority", more.priority, rows.rows())?;
        data.model.0 = more.model.map_or(null(), |model| model.handle);
        data.typical.0 = more.typical.as_ref().map_or(null(), |rows| &rows.raw);
        if let Some((have, _)) = &more.have {
            data.have.0 = &have.raw;
            data.have_labels.0 = optional("labels in hand", in_hand.as_deref(), have.rows())?;
        }
        let (quotas, _columns) = more.quotas()?;
        let group = Names::new(Some(more.group_column.as_slice()))?;
        data.table.0 = more.table.or(rows.table).map_or(null(), |table| table.handle);
        (data.quotas.0, data.quota_count) = (quotas.as_ptr(), long(quotas.len()));
        data.group_column.0 = group.starts().first().copied().unwrap_or(null());
        let JobOptions { fit, weights, selection, .. } = options;
        let fit = &fit.column_names(rows.names()?);
        let mut handle = null_mut();
        // SAFETY: structs and names are copied; their numbers live for `'a`, or are kept here.
        let memory = unsafe {
            let how = selection.reducers(Address(evenly_all_reducers()));
            let count = long(keep);
            let memory = Memory::sized_by(|size| {
                evenly_selection_size(&data, count, &how, fit, weights, size)
            })?;
            let Memory { start, size, .. } = memory;
            evenly_selection_init(&data, count, &how, fit, weights, start, size, &mut handle)?;
            memory
        };
        let (rows, threads, _classes) = (rows.rows(), fit.threads as usize, [own, in_hand]);
        Ok(Self { handle, rows, threads, _classes, _memory: memory, inputs: PhantomData })
    }

    /// Does a bounded piece of the work. Call it until [`Progress::is_done`].
    pub fn step(&mut self, parallel: Parallel) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_selection_step(self.handle, parallel.raw(), progress) })
    }

    /// Runs the steps that are left, on as many threads as the options name.
    pub fn finish(mut self) -> Result<Self> {
        Pool::run(self.threads, |parallel| self.step(parallel))?;
        Ok(self)
    }

    /// The method, and the coverage beside that of a random choice.
    pub fn summary(&self) -> Result<SelectionSummary> {
        // SAFETY: the handle is live.
        output(|summary| unsafe { evenly_selection_describe(self.handle, summary) })
    }

    /// The kept rows. Under cover there are no probabilities.
    pub fn selection(&self) -> Result<Selection> {
        let SelectionSummary { method, kept, .. } = self.summary()?;
        let draws = method != Method::COVER;
        // SAFETY: `filled_by` sizes the outputs.
        let mut kept = Selection::filled_by(self.rows, kept as usize, |rows, chances| unsafe {
            evenly_selection_rows(self.handle, rows)?;
            if draws {
                evenly_selection_probabilities(self.handle, chances)?;
            }
            output(|summary| evenly_selection_weights(self.handle, summary)).map(Some)
        })?;
        kept.probabilities.retain(|_| draws);
        Ok(kept)
    }

    /// Why each row was kept, with its `listed` most unusual columns.
    pub fn explain(&self, listed: usize) -> Result<Explanation> {
        let count = self.summary()?.kept as usize;
        let cells = count.saturating_mul(listed);
        let (mut order, mut columns, mut deviations) =
            (zeros(count)?, zeros(cells)?, zeros(cells)?);
        let [mut stands_for, mut weight, mut rarity] =
            [zeros(count)?, zeros(count)?, zeros(count)?];
        let mut out = RawExplanation::blank();
        (out.listed, out.order.0) = (int(listed), order.as_mut_ptr());
        (out.stands_for.0, out.weight.0) = (stands_for.as_mut_ptr(), weight.as_mut_ptr());
        (out.rarity.0, out.deviations.0) = (rarity.as_mut_ptr(), deviations.as_mut_ptr());
        out.columns.0 = columns.as_mut_ptr();
        // SAFETY: every array has its stated length.
        unsafe { evenly_selection_explain(self.handle, &out)? };
        Ok(Explanation {
            order: row_numbers(order),
            stands_for,
            weight,
            rarity,
            columns,
            deviations,
        })
    }

    /// The distances to a kept row that `count` evenly spaced shares of the rows stay within; and
    /// the same for as many rows kept at random.
    pub fn gaps(&self, count: usize) -> Result<(Vec<f64>, Vec<f64>)> {
        let (mut kept, mut random) = (zeros(count)?, zeros(count)?);
        // SAFETY: each has `count` values.
        unsafe {
            evenly_selection_gaps(self.handle, long(count), kept.as_mut_ptr(), random.as_mut_ptr())?
        };
        Ok((kept, random))
    }

    /// A sentence for each raised warning, naming its rows or columns where a fit was made.
    pub fn warnings(&self) -> Result<Vec<&str>> {
        let mut fit = null();
        // SAFETY: the text is static, or lies in the selection's memory.
        unsafe {
            evenly_selection_fit(self.handle, &mut fit)?;
            let exact = |flag: Warnings| text(evenly_fit_warning_text(fit, flag.0));
            let flags = self.summary()?.warnings.iter();
            Ok(flags.filter_map(|flag| exact(flag).or(flag.sentences().next())).collect())
        }
    }
}

/// Keeps exactly `keep` rows; by default those that cover the data.
pub fn select_with(
    rows: Matrix,
    labels: Option<&Labels>,
    keep: usize,
    options: &JobOptions,
) -> Result<Selection> {
    Selector::new(rows, labels, keep, options, SelectionInputs::default())?.finish()?.selection()
}

/// Keeps exactly `keep` rows with known probabilities, by [`Method::SAMPLE`].
pub fn select(rows: Matrix, labels: Option<&Labels>, keep: usize, seed: u64) -> Result<Selection> {
    let mut options = JobOptions::new(Job::SELECT, &[])?;
    (options.fit.seed, options.selection.needs) = (seed, Needs::PROBABILITIES);
    select_with(rows, labels, keep, &options)
}

impl Model<'_> {
    /// Keeps exactly `keep` rows, by [`Method::RARE`]. For other options, give the model to a
    /// [`Selector`].
    pub fn select(
        &self,
        rows: Matrix,
        labels: Option<&Labels>,
        keep: usize,
        seed: u64,
    ) -> Result<Selection> {
        let mut options = JobOptions::new(Job::SELECT, &[])?;
        (options.fit.seed, options.fit.threads) = (seed, int(self.parallel().threads()));
        let mut job =
            Selector::new(rows, labels, keep, &options, SelectionInputs::default().model(self))?;
        while !job.step(self.parallel())?.is_done() {}
        job.selection()
    }
}
