//! A collector's methods that allocate.

use super::{shaped_by, Collector};
use crate::abi::{CollectorOptions, Decision};
use crate::memory::{zeros, Memory};
use crate::{FitOptions, Matrix, Model, Result, Table};

impl<'a> Collector<'a> {
    /// Starts with a fixed model.
    pub fn new(model: &'a Model, options: &CollectorOptions) -> Result<Self> {
        Self::start(model, options, Memory::allocate(Self::size(model, options)?)?)
    }

    /// Starts with no model; [`Collector::step`] fits them. With labels, set `fitting.classes`.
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

    /// Goes on from a state that was saved from a cold start.
    pub fn load_cold(bytes: &[u8]) -> Result<Self> {
        Self::resume_cold(bytes, Memory::allocate(Self::load_cold_size(bytes)?)?)
    }

    /// Decides on the next rows, in order. See [`Model::class_numbers`] for their classes.
    pub fn offer_rows(&mut self, rows: Matrix, classes: Option<&[i32]>) -> Result<Vec<Decision>> {
        let mut decisions = zeros(rows.rows())?;
        self.offer_into(rows, classes, &mut decisions)?;
        Ok(decisions)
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
}
