//! The calls on collectors and their states that allocate.

use super::records::kept_count;
use super::states::merge_with;
use super::{merge_size, shaped_by, Collector, SavedState, StateInfo, Stream};
use crate::abi::{CollectorOptions, Decision, MergedRow};
use crate::memory::{zeros, Memory};
use crate::{FitOptions, Matrix, Model, Result, Table};

/// A row to store.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeptRow {
    /// Its number in the stream, from 0.
    pub row: i64,
    /// How many rows were offered after it: 0 for the last of the batch.
    pub age: usize,
    /// Where it goes in a reservoir.
    pub slot: Option<usize>,
    /// Weigh it by one over this in an estimate. For a reservoir, use [`Collector::read`] instead.
    pub probability: f64,
}

/// What [`Collector::collect`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collected {
    /// Every row to store now, in order. Some may have come in earlier batches.
    pub kept: Vec<KeptRow>,
    /// On each row of the batch, kept or not.
    pub decisions: Vec<Decision>,
}

impl<'a> Collector<'a> {
    /// Starts under cover, with no model.
    pub fn cover(stream: &Stream, options: &CollectorOptions) -> Result<Self> {
        Self::start_cover(stream, options, Memory::allocate(Self::cover_size(stream, options)?)?)
    }

    /// Starts with a fixed model.
    pub fn new(model: &'a Model, options: &CollectorOptions) -> Result<Self> {
        Self::start(model, options, Memory::allocate(Self::size(model, options)?)?)
    }

    /// Starts with no model, under rare unless the options name a method. [`Collector::step`] fits
    /// the models. With labels, set `fitting.classes`.
    pub fn cold(columns: usize, options: &CollectorOptions, fitting: &FitOptions) -> Result<Self> {
        let memory = Memory::allocate(Self::cold_size(columns, options, fitting)?)?;
        Self::start_cold(columns, options, fitting, memory)
    }

    /// The same, for rows with the features of `table`. It copies their names, kinds and missing
    /// values, and offers none of the table's rows.
    pub fn cold_like(
        table: &Table,
        options: &CollectorOptions,
        fitting: &FitOptions,
    ) -> Result<Self> {
        let (columns, fitting) = shaped_by(table, fitting)?;
        Self::cold(columns, options, &fitting)
    }

    /// Goes on from a saved state, with the model that it was saved with.
    pub fn load(model: &'a Model, bytes: &[u8]) -> Result<Self> {
        Self::resume(model, bytes, Memory::allocate(Self::load_size(model, bytes)?)?)
    }

    /// Goes on from any state that was saved without a fixed model.
    pub fn load_cold(bytes: &[u8]) -> Result<Self> {
        Self::resume_cold(bytes, Memory::allocate(Self::load_cold_size(bytes)?)?)
    }

    /// Decides on the next rows, in order. See [`Collector::class_numbers`] for their classes.
    pub fn offer_rows(&mut self, rows: Matrix, classes: Option<&[i32]>) -> Result<Vec<Decision>> {
        let mut decisions = zeros(rows.rows())?;
        self.offer_into(rows, classes, &mut decisions)?;
        Ok(decisions)
    }

    /// Offers the next rows, and lists all that are to be stored now. With `before` or `window`
    /// these include rows of earlier batches, so hold on to the last `lookback` of those.
    pub fn collect(&mut self, rows: Matrix, classes: Option<&[i32]>) -> Result<Collected> {
        let decisions = self.offer_rows(rows, classes)?;
        let (count, last) = (kept_count(&decisions), self.info()?.rows - 1);
        let (mut rows, mut slots, mut chances) = (zeros(count)?, zeros(count)?, zeros(count)?);
        self.kept_into(&decisions, &mut rows, &mut slots, &mut chances)?;
        let kept = (0..count).map(|i| KeptRow {
            row: rows[i],
            age: (last - rows[i]) as usize,
            slot: slots[i].try_into().ok(),
            probability: chances[i],
        });
        Ok(Collected { kept: kept.collect(), decisions })
    }

    /// For each of a reservoir's slots in use: the number of its row in the stream, and the
    /// probability that this row is held now.
    pub fn read(&self) -> Result<Vec<(i64, f64)>> {
        let kept = self.info().map(|info| info.kept.min(info.slots) as usize)?;
        let (mut rows, mut probabilities) = (zeros(kept)?, zeros(kept)?);
        self.read_into(&mut rows, &mut probabilities)?;
        Ok(rows.into_iter().zip(probabilities).collect())
    }

    /// The state. It holds neither a fixed model nor the kept rows.
    pub fn save(&self) -> Result<Vec<u8>> {
        let mut bytes = zeros(self.save_size()?)?;
        self.save_into(&mut bytes)?;
        Ok(bytes)
    }

    /// The state, with bytes of your own under the same checksum. [`StateInfo`] gives them back.
    pub fn save_with(&self, attachment: &[u8]) -> Result<Vec<u8>> {
        let mut bytes = zeros(self.save_with_size(attachment.len())?)?;
        self.save_with_into(attachment, &mut bytes)?;
        Ok(bytes)
    }
}

/// Chooses `keep` of the rows in several saved reservoirs, or all if they hold no more. They come by
/// state and then by row. An error's `row` is the place of the state at fault.
pub fn merge(states: &[impl AsRef<[u8]>], keep: usize, seed: u64) -> Result<Vec<MergedRow>> {
    let saved = Vec::from_iter(states.iter().map(|state| SavedState::new(state.as_ref())));
    let memory = Memory::allocate(merge_size(&saved, keep)?)?;
    let slots = states.iter().map(|state| Ok(StateInfo::of(state.as_ref())?.slots));
    let mut rows = zeros(keep.min(slots.sum::<Result<_>>()?))?;
    let count = merge_with(&saved, seed, memory, &mut rows)?;
    rows.truncate(count);
    Ok(rows)
}
