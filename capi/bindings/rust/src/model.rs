//! A fitted model, in the caller's buffers.

use crate::abi::*;
use crate::memory::{int, optional, output, text, writable, Blank, Memory};
use crate::{ClassInfo, ColumnInfo, Matrix, Parallel, Result};

impl RawLoadOptions {
    fn new(kernels: Kernels, in_place: bool) -> Self {
        let mut options = Self::default();
        (options.kernels, options.in_place) = (kernels, in_place.into());
        options
    }

    fn converting(kernels: Kernels, precision: Precision) -> Self {
        let mut options = Self::new(kernels, false);
        options.precision = precision;
        options
    }

    fn size(&self, bytes: &[u8]) -> Result<usize> {
        // SAFETY: the length is the slice's.
        output(|size| unsafe {
            evenly_model_load_size(bytes.as_ptr().cast(), bytes.len(), self, size)
        })
    }
}

/// A fitted pipeline. It is read-only, so threads may share it, and a row's result does not depend
/// on the rows beside it. `'a` is the life of the buffers that it lies in.
///
/// ```compile_fail,E0597
/// # use evenly::{Kernels, Model};
/// let model = {
///     let mut memory = [0; 4096];
///     Model::load_in(b"", Kernels::AUTO, &mut memory).unwrap()
/// };
/// model.info();
/// ```
pub struct Model<'a> {
    pub(crate) handle: *const RawModel,
    info: ModelInfo,
    #[cfg(feature = "std")]
    pub(crate) pool: Option<crate::Pool>,
    _memory: Memory<'a>,
}

// SAFETY: nothing writes to a model's memory after it is made.
unsafe impl Send for Model<'_> {}
// SAFETY: as above.
unsafe impl Sync for Model<'_> {}

impl<'a> Model<'a> {
    /// # Safety
    /// `handle` stays valid for `'a`, as long as `memory` is kept.
    pub(crate) unsafe fn from_handle(handle: *const RawModel, memory: Memory<'a>) -> Result<Self> {
        Ok(Self {
            handle,
            info: output(|info| evenly_model_describe(handle, info))?,
            #[cfg(feature = "std")]
            pool: None,
            _memory: memory,
        })
    }

    /// # Safety
    /// In place, `bytes` live for `'a`.
    unsafe fn open(bytes: &[u8], options: &RawLoadOptions, memory: Memory<'a>) -> Result<Self> {
        let (start, mut handle) = (bytes.as_ptr().cast(), core::ptr::null());
        evenly_model_load(start, bytes.len(), options, memory.start, memory.size, &mut handle)?;
        Self::from_handle(handle, memory)
    }

    /// The memory that [`Model::load_in`] needs.
    pub fn load_size(bytes: &[u8], kernels: Kernels) -> Result<usize> {
        RawLoadOptions::new(kernels, false).size(bytes)
    }

    /// Opens a saved model in `memory`, which may have any alignment. `bytes` are copied.
    pub fn load_in(bytes: &[u8], kernels: Kernels, memory: &'a mut [u8]) -> Result<Self> {
        // SAFETY: the bytes are copied.
        unsafe { Self::open(bytes, &RawLoadOptions::new(kernels, false), Memory::borrowed(memory)) }
    }

    /// The memory that [`Model::load_as_in`] needs.
    pub fn load_as_size(bytes: &[u8], kernels: Kernels, precision: Precision) -> Result<usize> {
        RawLoadOptions::converting(kernels, precision).size(bytes)
    }

    /// As [`Model::load_in`], with the flow's weights in this precision. It saves them so too.
    pub fn load_as_in(
        bytes: &[u8],
        kernels: Kernels,
        precision: Precision,
        memory: &'a mut [u8],
    ) -> Result<Self> {
        let options = RawLoadOptions::converting(kernels, precision);
        // SAFETY: the bytes are copied.
        unsafe { Self::open(bytes, &options, Memory::borrowed(memory)) }
    }

    /// The memory that [`Model::view_in`] needs.
    pub fn view_size(bytes: &[u8], kernels: Kernels) -> Result<usize> {
        RawLoadOptions::new(kernels, true).size(bytes)
    }

    /// Opens a saved model without copying `bytes`, which must be aligned to 8. With
    /// [`Kernels::SCALAR`] even the weights are read where they lie, such as in flash.
    pub fn view_in(bytes: &'a [u8], kernels: Kernels, memory: &'a mut [u8]) -> Result<Self> {
        // SAFETY: the bytes live for `'a`.
        unsafe { Self::open(bytes, &RawLoadOptions::new(kernels, true), Memory::borrowed(memory)) }
    }

    /// The number of bytes that [`Model::save_into`] writes.
    pub fn save_size(&self) -> Result<usize> {
        // SAFETY: the handle is live.
        output(|size| unsafe { evenly_model_save_size(self.handle, size) })
    }

    /// Writes the model file to the start of `bytes`.
    pub fn save_into(&self, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the length is the slice's.
        unsafe { evenly_model_save(self.handle, bytes.as_mut_ptr().cast(), bytes.len()) }
    }

    /// Its shape and calibration.
    pub fn info(&self) -> &ModelInfo {
        &self.info
    }

    /// Describes a column, by its number from 0.
    pub fn column(&self, number: usize) -> Result<ColumnInfo<'_>> {
        // SAFETY: the name lies in the model's memory.
        unsafe {
            let raw = output(|raw| evenly_model_describe_column(self.handle, int(number), raw))?;
            let RawColumnInfo { name, r#use: usage, step, kind, has_gaps, .. } = raw;
            Ok(ColumnInfo { name: text(name.0), usage, step, kind, has_gaps: has_gaps != 0 })
        }
    }

    /// Describes a class, by its number from 0.
    pub fn class(&self, number: usize) -> Result<ClassInfo<'_>> {
        // SAFETY: the name lies in the model's memory.
        unsafe {
            let raw = output(|raw| evenly_model_describe_class(self.handle, int(number), raw))?;
            Ok(ClassInfo { name: text(raw.name.0), known: raw.known != 0, rows: raw.rows })
        }
    }

    /// The number of the class with this name.
    pub fn class_number(&self, name: &str) -> Option<i32> {
        let is_named =
            |number: &i32| self.class(*number as usize).is_ok_and(|c| c.name == Some(name));
        (0..self.info.classes).find(is_named)
    }

    /// The scratch that the `_into` methods need, whatever the number of rows.
    pub fn scratch_size(&self, threads: usize) -> Result<usize> {
        // SAFETY: the handle is live.
        output(|size| unsafe { evenly_model_scratch_size(self.handle, int(threads), size) })
    }

    /// Writes each row's `log p(x|y)` given its class number, or without classes its `log p(x)`.
    pub fn score_into(
        &self,
        rows: Matrix,
        classes: Option<&[i32]>,
        parallel: Parallel,
        scratch: &mut [u8],
        log_density: &mut [f64],
    ) -> Result<()> {
        self.score_with(rows, classes, parallel, Memory::borrowed(scratch), log_density)
    }

    /// Writes each row's weight, by the stored calibration. A model with classes needs them.
    pub fn weigh_into(
        &self,
        rows: Matrix,
        classes: Option<&[i32]>,
        parallel: Parallel,
        scratch: &mut [u8],
        weights: &mut [f64],
    ) -> Result<WeightSummary> {
        let (scratch, mut summary) = (Memory::borrowed(scratch), WeightSummary::blank());
        self.weigh_with(rows, classes, parallel, scratch, weights, &mut summary)?;
        Ok(summary)
    }

    /// Writes `dimensions` coordinates for each row, row after row.
    pub fn transform_into(
        &self,
        rows: Matrix,
        parallel: Parallel,
        scratch: &mut [u8],
        coordinates: &mut [f64],
    ) -> Result<()> {
        self.transform_with(rows, parallel, Memory::borrowed(scratch), coordinates)
    }

    pub(crate) fn coordinate_count(&self, rows: usize) -> usize {
        rows.saturating_mul(self.info.dimensions as usize)
    }

    pub(crate) fn score_with(
        &self,
        rows: Matrix,
        classes: Option<&[i32]>,
        parallel: Parallel,
        scratch: Memory,
        out: &mut [f64],
    ) -> Result<()> {
        let classes = optional("labels", classes, rows.rows())?;
        let out = writable("log_density", out, rows.rows())?;
        let Memory { start, size, .. } = scratch;
        // SAFETY: every length was checked.
        unsafe {
            evenly_model_score(self.handle, &rows.raw, classes, parallel.raw(), start, size, out)
        }
    }

    pub(crate) fn weigh_with(
        &self,
        rows: Matrix,
        classes: Option<&[i32]>,
        parallel: Parallel,
        scratch: Memory,
        out: &mut [f64],
        summary: &mut WeightSummary,
    ) -> Result<()> {
        let classes = optional("labels", classes, rows.rows())?;
        let out = writable("weights", out, rows.rows())?;
        let (Memory { start, size, .. }, parallel) = (&scratch, parallel.raw());
        // SAFETY: every length was checked.
        unsafe {
            evenly_model_weigh(
                self.handle,
                &rows.raw,
                classes,
                parallel,
                *start,
                *size,
                out,
                summary,
            )
        }
    }

    pub(crate) fn transform_with(
        &self,
        rows: Matrix,
        parallel: Parallel,
        scratch: Memory,
        out: &mut [f64],
    ) -> Result<()> {
        let out = writable("coordinates", out, self.coordinate_count(rows.rows()))?;
        let Memory { start, size, .. } = scratch;
        // SAFETY: every length was checked.
        unsafe { evenly_model_transform(self.handle, &rows.raw, parallel.raw(), start, size, out) }
    }
}

#[cfg(feature = "std")]
impl Model<'static> {
    /// Opens a saved model, in memory of its own.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        Self::load_with(bytes, Kernels::AUTO)
    }

    /// The same, for one instruction set.
    pub fn load_with(bytes: &[u8], kernels: Kernels) -> Result<Self> {
        Self::load_as(bytes, kernels, Precision::SAVED)
    }

    /// The same, with the flow's weights in this precision. It saves them so too.
    pub fn load_as(bytes: &[u8], kernels: Kernels, precision: Precision) -> Result<Self> {
        let options = RawLoadOptions::converting(kernels, precision);
        // SAFETY: the bytes are copied.
        unsafe { Self::open(bytes, &options, Memory::allocate(options.size(bytes)?)?) }
    }
}

impl core::fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.debug_tuple("Model").field(&self.info).finish()
    }
}
