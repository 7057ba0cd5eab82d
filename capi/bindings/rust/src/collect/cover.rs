//! Starting and loading a collector under cover, which links no code for models.

use super::Collector;
use crate::abi::*;
use crate::memory::{int, long, optional, output, Address, Blank, Memory};
use crate::{Result, Table, Text};

/// The rows that a collector will be offered. The collector copies what it needs of this.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stream<'s> {
    columns: usize,
    classes: usize,
    table: Address<RawTable>,
    kinds: Option<&'s [Kind]>,
    gap_value: Option<f64>,
    column_names: Option<&'s [Text<'s>]>,
    class_names: Option<&'s [Text<'s>]>,
}

impl<'s> Stream<'s> {
    /// Rows of so many numbers, without gaps or labels.
    pub fn new(columns: usize) -> Self {
        Self { columns, ..Self::default() }
    }

    /// Rows with the features of `table`: their names, kinds and missing values.
    pub fn like(table: &'s Table) -> Result<Self> {
        Ok(Self { table: Address(table.handle), ..Self::new(table.rows()?.columns()) })
    }

    /// Each column's kind; NaN is then a gap. A category's values are any codes. A time, like an
    /// unused column, is no feature.
    #[must_use]
    pub fn kinds(self, kinds: &'s [Kind]) -> Self {
        Self { kinds: Some(kinds), ..self }
    }

    /// A value that marks a gap, such as `i16::MIN`.
    #[must_use]
    pub fn gap_value(self, value: impl Into<f64>) -> Self {
        Self { gap_value: Some(value.into()), ..self }
    }

    /// Each column's name, which the saved state holds.
    #[must_use]
    pub fn column_names(self, names: &'s [Text<'s>]) -> Self {
        Self { column_names: Some(names), ..self }
    }

    /// Rows have labels, from 0 to `count - 1`.
    #[must_use]
    pub fn classes(self, count: usize) -> Self {
        Self { classes: count, ..self }
    }

    /// Rows have labels, of the classes with these names.
    #[must_use]
    pub fn class_names(self, names: &'s [Text<'s>]) -> Self {
        Self { class_names: Some(names), ..self.classes(names.len()) }
    }

    /// It points into `self`.
    fn raw(&self) -> Result<RawStream> {
        let mut raw = RawStream::blank();
        (raw.columns, raw.classes, raw.table) = (int(self.columns), long(self.classes), self.table);
        raw.kinds.0 = optional("kinds", self.kinds, self.columns)?.cast();
        raw.gap_value.0 = self.gap_value.as_ref().map_or(core::ptr::null(), |value| value);
        raw.column_names.0 = optional("column_names", self.column_names, self.columns)?.cast();
        raw.class_names.0 = optional("class_names", self.class_names, self.classes)?.cast();
        Ok(raw)
    }
}

impl<'a> Collector<'a> {
    pub(super) fn start_cover(
        stream: &Stream,
        options: &CollectorOptions,
        memory: Memory<'a>,
    ) -> Result<Self> {
        let raw = stream.raw()?;
        // SAFETY: the memory lives for `'a`; what `raw` points to is borrowed, and is copied.
        Self::placed(memory, |start, size, out| unsafe {
            evenly_collector_cover_init(&raw, options, start, size, out)
        })
    }

    /// The memory that [`Collector::cover_in`] needs.
    pub fn cover_size(stream: &Stream, options: &CollectorOptions) -> Result<usize> {
        let raw = stream.raw()?;
        // SAFETY: what `raw` points to is borrowed, and every length was checked.
        output(|size| unsafe { evenly_collector_cover_size(&raw, options, size) })
    }

    /// Starts under cover, with no model. It links no code for models, and needs no steps.
    pub fn cover_in(
        stream: &Stream,
        options: &CollectorOptions,
        memory: &'a mut [u8],
    ) -> Result<Self> {
        Self::start_cover(stream, options, Memory::borrowed(memory))
    }

    /// The memory that [`Collector::load_cover_in`] needs.
    pub fn load_cover_size(bytes: &[u8]) -> Result<usize> {
        let start = bytes.as_ptr().cast();
        // SAFETY: the length is the slice's.
        output(|size| unsafe { evenly_collector_cover_load_size(start, bytes.len(), size) })
    }

    /// Goes on from a state of cover without models. It links no code for them.
    pub fn load_cover_in(bytes: &[u8], memory: &'a mut [u8]) -> Result<Self> {
        // SAFETY: the bytes are copied; the memory lives for `'a`.
        Self::placed(Memory::borrowed(memory), |start, size, out| unsafe {
            evenly_collector_cover_load(bytes.as_ptr().cast(), bytes.len(), start, size, out)
        })
    }
}
