//! Choosing the rows of a stream to keep, in fixed memory.

mod cover;
#[cfg(feature = "std")]
mod owned;
mod records;
mod states;

use core::ffi::c_void;

use crate::abi::*;
use crate::memory::{int, long, optional, output, text, writable, Address, Memory};
use crate::{Matrix, Model, Number, Parallel, Result, Table};

pub use cover::Stream;
#[cfg(feature = "std")]
pub use owned::{merge, Collected, KeptRow};
pub use states::{merge_into, merge_size, SavedState, StateInfo};

/// Decides which rows of a stream to keep, at a rate or in a reservoir; the host stores them.
///
/// The method cover, which [`Collector::cover_in`] starts, keeps rows far from those kept before,
/// and needs no model. The method rare keeps rows of low density, under a model that it borrows or,
/// from a cold start, under models that it fits itself. Those two starts use rare unless the
/// options name a method.
pub struct Collector<'a> {
    pub(crate) handle: *mut RawCollector,
    _memory: Memory<'a>,
}

// SAFETY: only `&mut self` writes to its memory, and a borrowed model is read-only.
unsafe impl Send for Collector<'_> {}
// SAFETY: as above.
unsafe impl Sync for Collector<'_> {}

/// A cold start's columns and fit options. These point to `table`, so no user may be given them.
fn shaped_by(table: &Table, fitting: &FitOptions) -> Result<(usize, FitOptions)> {
    Ok((table.rows()?.columns(), fitting.table(Address(table.handle))))
}

impl<'a> Collector<'a> {
    fn placed(
        memory: Memory<'a>,
        init: impl FnOnce(*mut c_void, usize, &mut *mut RawCollector) -> Result<()>,
    ) -> Result<Self> {
        let mut handle = core::ptr::null_mut();
        init(memory.start, memory.size, &mut handle)?;
        Ok(Self { handle, _memory: memory })
    }

    fn start(model: &'a Model, options: &CollectorOptions, memory: Memory<'a>) -> Result<Self> {
        // SAFETY: the model and the memory live for `'a`.
        Self::placed(memory, |start, size, out| unsafe {
            evenly_collector_init(model.handle, options, start, size, out)
        })
    }

    fn start_cold(
        columns: usize,
        options: &CollectorOptions,
        fitting: &FitOptions,
        memory: Memory<'a>,
    ) -> Result<Self> {
        // SAFETY: the memory lives for `'a`, and what the options point to is copied.
        Self::placed(memory, |start, size, out| unsafe {
            evenly_collector_cold_init(int(columns), options, fitting, start, size, out)
        })
    }

    fn resume(model: &'a Model, bytes: &[u8], memory: Memory<'a>) -> Result<Self> {
        // SAFETY: the bytes are copied; the model and the memory live for `'a`.
        Self::placed(memory, |start, size, out| unsafe {
            evenly_collector_load(
                model.handle,
                bytes.as_ptr().cast(),
                bytes.len(),
                start,
                size,
                out,
            )
        })
    }

    fn resume_cold(bytes: &[u8], memory: Memory<'a>) -> Result<Self> {
        // SAFETY: the bytes are copied; the memory lives for `'a`.
        Self::placed(memory, |start, size, out| unsafe {
            evenly_collector_cold_load(bytes.as_ptr().cast(), bytes.len(), start, size, out)
        })
    }

    /// The memory that [`Collector::new_in`] needs.
    pub fn size(model: &Model, options: &CollectorOptions) -> Result<usize> {
        // SAFETY: the handle is live.
        output(|size| unsafe { evenly_collector_size(model.handle, options, size) })
    }

    /// Starts with a fixed model.
    pub fn new_in(
        model: &'a Model,
        options: &CollectorOptions,
        memory: &'a mut [u8],
    ) -> Result<Self> {
        Self::start(model, options, Memory::borrowed(memory))
    }

    /// The memory that [`Collector::cold_in`] needs.
    pub fn cold_size(
        columns: usize,
        options: &CollectorOptions,
        fitting: &FitOptions,
    ) -> Result<usize> {
        // SAFETY: the options point to nothing, or to a table that the caller borrows.
        output(|size| unsafe { evenly_collector_cold_size(int(columns), options, fitting, size) })
    }

    /// Starts with no model, under rare unless the options name a method. [`Collector::step`] fits
    /// the models. With labels, set `fitting.classes`.
    pub fn cold_in(
        columns: usize,
        options: &CollectorOptions,
        fitting: &FitOptions,
        memory: &'a mut [u8],
    ) -> Result<Self> {
        Self::start_cold(columns, options, fitting, Memory::borrowed(memory))
    }

    /// The memory that [`Collector::cold_like_in`] needs.
    pub fn cold_like_size(
        table: &Table,
        options: &CollectorOptions,
        fitting: &FitOptions,
    ) -> Result<usize> {
        let (columns, fitting) = shaped_by(table, fitting)?;
        Self::cold_size(columns, options, &fitting)
    }

    /// Starts with no model, for rows with the features of `table`. It copies their names, kinds
    /// and missing values, and offers none of the table's rows.
    pub fn cold_like_in(
        table: &Table,
        options: &CollectorOptions,
        fitting: &FitOptions,
        memory: &'a mut [u8],
    ) -> Result<Self> {
        let (columns, fitting) = shaped_by(table, fitting)?;
        Self::cold_in(columns, options, &fitting, memory)
    }

    /// The memory that [`Collector::load_in`] needs.
    pub fn load_size(model: &Model, bytes: &[u8]) -> Result<usize> {
        let start = bytes.as_ptr().cast();
        // SAFETY: the length is the slice's.
        output(|size| unsafe { evenly_collector_load_size(model.handle, start, bytes.len(), size) })
    }

    /// Goes on from a saved state, with the model that it was saved with.
    pub fn load_in(model: &'a Model, bytes: &[u8], memory: &'a mut [u8]) -> Result<Self> {
        Self::resume(model, bytes, Memory::borrowed(memory))
    }

    /// The memory that [`Collector::load_cold_in`] needs.
    pub fn load_cold_size(bytes: &[u8]) -> Result<usize> {
        let start = bytes.as_ptr().cast();
        // SAFETY: the length is the slice's.
        output(|size| unsafe { evenly_collector_cold_load_size(start, bytes.len(), size) })
    }

    /// Goes on from any state that was saved without a fixed model.
    pub fn load_cold_in(bytes: &[u8], memory: &'a mut [u8]) -> Result<Self> {
        Self::resume_cold(bytes, Memory::borrowed(memory))
    }

    /// Decides on the next row. See [`Collector::class_number`] for its class, if it has one.
    pub fn offer<T: Number>(&mut self, row: &[T], class: Option<i32>) -> Result<Decision> {
        let mut decisions = [Decision::default()];
        let classes = class.as_ref().map(core::slice::from_ref);
        self.offer_into(Matrix::new(row, row.len())?, classes, &mut decisions)?;
        Ok(decisions[0])
    }

    /// Decides on the next rows, in order. After a failure none of them was offered.
    pub fn offer_into(
        &mut self,
        rows: Matrix,
        classes: Option<&[i32]>,
        decisions: &mut [Decision],
    ) -> Result<()> {
        let classes = optional("labels", classes, rows.rows())?;
        let decisions = writable("decisions", decisions, rows.rows())?;
        // SAFETY: every length was checked.
        unsafe { evenly_collector_offer(self.handle, &rows.raw, classes, decisions) }
    }

    /// Lists the rows that `decisions` keep, earlier ones too, and gives how many they are. It writes
    /// each one's number in the stream, its slot or -1, and its probability.
    ///
    /// `decisions` must be the latest that were made. The outputs have one length, for which that of
    /// `decisions` plus the [`CollectorInfo::lookback`] is always enough.
    pub fn kept_into(
        &self,
        decisions: &[Decision],
        rows: &mut [i64],
        slots: &mut [i64],
        probabilities: &mut [f64],
    ) -> Result<usize> {
        let slots = writable("slots", slots, rows.len())?;
        let probabilities = writable("probabilities", probabilities, rows.len())?;
        let (first, count, room) = (decisions.as_ptr(), long(decisions.len()), long(rows.len()));
        let rows = rows.as_mut_ptr();
        // SAFETY: each array has the stated length.
        unsafe {
            evenly_collector_kept(self.handle, first, count, room, rows, slots, probabilities)?
        };
        Ok(records::kept_count(decisions))
    }

    /// Does a bounded piece of a cold start's fit, if one is due or under way.
    pub fn step(&mut self, parallel: Parallel) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_collector_step(self.handle, parallel.raw(), progress) })
    }

    /// The counts so far.
    pub fn info(&self) -> Result<CollectorInfo> {
        // SAFETY: the handle is live.
        output(|info| unsafe { evenly_collector_describe(self.handle, info) })
    }

    /// The name that a column was started with, or the model's.
    pub fn column_name(&self, column: usize) -> Option<&str> {
        // SAFETY: the text is NULL, or lasts as long as the collector.
        unsafe { text(evenly_collector_column_name(self.handle, int(column))) }
    }

    /// The name that a class was started with, or the model's.
    pub fn class_name(&self, class: usize) -> Option<&str> {
        // SAFETY: the text is NULL, or lasts as long as the collector.
        unsafe { text(evenly_collector_class_name(self.handle, int(class))) }
    }

    /// The number of the class with exactly this name.
    pub fn class_number(&self, name: &str) -> Option<i32> {
        (0..).map_while(|class| self.class_name(class)).position(|own| own == name).map(int)
    }

    /// For each of a reservoir's `kept` slots, writes the number of its row in the stream and the
    /// probability that this row is held now.
    pub fn read_into(&self, rows: &mut [i64], probabilities: &mut [f64]) -> Result<()> {
        let probabilities = writable("probabilities", probabilities, rows.len())?;
        // SAFETY: both arrays have the stated capacity.
        unsafe {
            evenly_collector_read(self.handle, long(rows.len()), rows.as_mut_ptr(), probabilities)
        }
    }

    /// The model in use. It borrows the collector, since a step may replace it.
    pub fn model(&self) -> Result<Model<'_>> {
        let mut model = core::ptr::null();
        // SAFETY: the model lasts until the next step, which needs `&mut self`.
        unsafe {
            evenly_collector_model(self.handle, &mut model)?;
            Model::from_handle(model, Memory::borrowed(&mut []))
        }
    }
}
