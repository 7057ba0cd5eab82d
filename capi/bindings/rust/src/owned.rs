//! A model's methods that take labels by name and allocate their results.

use crate::abi::*;
use crate::memory::{long, optional, zeros, Memory};
use crate::{Labels, Matrix, Model, Parallel, Pool, Result, Weighed};

/// The flow at some coordinates. Points have `dimensions` values each, row after row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forward {
    /// The standard normal points.
    pub latent: Vec<f64>,
    /// One value a row.
    pub log_density: Vec<f64>,
    /// Of the log-density, with respect to the coordinates.
    pub gradient: Vec<f64>,
}

impl Model<'_> {
    /// The model file.
    pub fn save(&self) -> Result<Vec<u8>> {
        let mut bytes = zeros(self.save_size()?)?;
        self.save_into(&mut bytes)?;
        Ok(bytes)
    }

    /// The model file, with the flow's weights in this precision.
    pub fn save_as(&self, precision: Precision) -> Result<Vec<u8>> {
        Model::load_as(&self.save()?, self.info().kernels, precision)?.save()
    }

    /// A copy in memory of its own.
    pub fn try_clone(&self) -> Result<Model<'static>> {
        Model::load_with(&self.save()?, self.info().kernels)
    }

    /// Gives `score`, `weigh`, `transform` and `select` a pool of their own.
    pub fn with_threads(mut self, threads: usize) -> Result<Self> {
        self.pool = Some(Pool::new(threads)?);
        Ok(self)
    }

    pub(crate) fn parallel(&self) -> Parallel<'_> {
        self.pool.as_ref().map_or(Parallel::NONE, Pool::parallel)
    }

    fn scratch(&self) -> Result<Memory<'static>> {
        Memory::allocate(self.scratch_size(self.parallel().threads())?)
    }

    pub(crate) fn classes_of(&self, labels: Option<&Labels>) -> Result<Option<Vec<i32>>> {
        labels.map(|labels| self.class_numbers(labels)).transpose()
    }

    /// Each row's `log p(x|y)` with labels, and its `log p(x)` without.
    pub fn score(&self, rows: Matrix, labels: Option<&Labels>) -> Result<Vec<f64>> {
        let (classes, mut out) = (self.classes_of(labels)?, zeros(rows.rows())?);
        self.score_with(rows, classes.as_deref(), self.parallel(), self.scratch()?, &mut out)?;
        Ok(out)
    }

    /// Weights by the stored calibration; they are not rescaled to this batch. A model with
    /// classes needs labels.
    pub fn weigh(&self, rows: Matrix, labels: Option<&Labels>) -> Result<Weighed> {
        let (classes, scratch) = (self.classes_of(labels)?, self.scratch()?);
        Weighed::filled_by(rows.rows(), self.info().classes, |weights, summary| {
            self.weigh_with(rows, classes.as_deref(), self.parallel(), scratch, weights, summary)
        })
    }

    /// `dimensions` coordinates for each row, row after row.
    pub fn transform(&self, rows: Matrix) -> Result<Vec<f64>> {
        let mut out = zeros(self.coordinate_count(rows.rows()))?;
        self.transform_with(rows, self.parallel(), self.scratch()?, &mut out)?;
        Ok(out)
    }

    /// Runs the flow on coordinates, such as those of [`Model::transform`].
    pub fn forward(&self, coordinates: Matrix, labels: Option<&Labels>) -> Result<Forward> {
        let (count, classes) = (coordinates.rows(), self.classes_of(labels)?);
        let classes = optional("labels", classes.as_deref(), count)?;
        let mut out = Forward {
            latent: zeros(self.coordinate_count(count))?,
            log_density: zeros(count)?,
            gradient: zeros(self.coordinate_count(count))?,
        };
        let scratch = self.scratch()?;
        // SAFETY: every array has its stated length.
        unsafe {
            evenly_model_forward(
                self.handle,
                &coordinates.raw,
                classes,
                scratch.start,
                scratch.size,
                out.latent.as_mut_ptr(),
                out.log_density.as_mut_ptr(),
                out.gradient.as_mut_ptr(),
            )?;
        }
        Ok(out)
    }

    /// The coordinates that the flow maps to `latent`.
    pub fn inverse(&self, latent: Matrix, labels: Option<&Labels>) -> Result<Vec<f64>> {
        let (classes, scratch) = (self.classes_of(labels)?, self.scratch()?);
        let classes = optional("labels", classes.as_deref(), latent.rows())?;
        let mut out = zeros(self.coordinate_count(latent.rows()))?;
        let Memory { start, size, .. } = scratch;
        // SAFETY: every array has its stated length.
        unsafe {
            evenly_model_inverse(self.handle, &latent.raw, classes, start, size, out.as_mut_ptr())?
        };
        Ok(out)
    }

    /// The coordinates of `count` random points. A model with classes needs a label for each.
    pub fn sample(&self, count: usize, labels: Option<&Labels>, seed: u64) -> Result<Vec<f64>> {
        let (classes, scratch) = (self.classes_of(labels)?, self.scratch()?);
        let classes = optional("labels", classes.as_deref(), count)?;
        let mut out = zeros(self.coordinate_count(count))?;
        let Memory { start, size, .. } = scratch;
        // SAFETY: every array has its stated length.
        unsafe {
            evenly_model_sample(
                self.handle,
                classes,
                long(count),
                seed,
                start,
                size,
                out.as_mut_ptr(),
            )?
        };
        Ok(out)
    }
}
