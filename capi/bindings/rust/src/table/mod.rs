//! Tables of numbers, categories and times, with gaps.

#[cfg(feature = "std")]
mod builder;
mod column;
#[cfg(feature = "std")]
mod convert;
mod results;

use core::ffi::CStr;
use core::marker::PhantomData;

use crate::abi::*;
use crate::memory::{long, output, Blank, Memory};
use crate::{Collector, Matrix, Model, Result};

#[cfg(feature = "std")]
pub use {builder::TableBuilder, convert::Value};
pub use {
    column::{Column, Text},
    results::TableColumn,
};

/// Whose features a table is to have, with their kinds and missing values. It comes from a
/// reference to a [`Model`], a [`Table`] or a [`Collector`], which the table does not keep.
#[derive(Clone, Copy, Debug)]
pub struct Like<'l> {
    options: RawTableOptions,
    source: PhantomData<&'l ()>,
}

impl Like<'_> {
    /// Nobody's: the kinds that are not given are guessed.
    pub fn nothing() -> Self {
        Self::with(|_| ())
    }

    fn with(point: impl FnOnce(&mut RawTableOptions)) -> Self {
        let mut options = RawTableOptions::blank();
        point(&mut options);
        Self { options, source: PhantomData }
    }
}

impl<'l> From<&'l Model<'_>> for Like<'l> {
    fn from(model: &'l Model) -> Self {
        Self::with(|options| options.like_model.0 = model.handle)
    }
}

impl<'l> From<&'l Table<'_>> for Like<'l> {
    fn from(table: &'l Table) -> Self {
        Self::with(|options| options.like_table.0 = table.handle)
    }
}

impl<'l> From<&'l Collector<'_>> for Like<'l> {
    fn from(collector: &'l Collector) -> Self {
        Self::with(|options| options.like_collector.0 = collector.handle)
    }
}

/// Columns of numbers, categories and times, with gaps. [`Table::rows`] gives its *features*, the
/// columns in use, to any call that takes rows. `'a` is the life of the values that it borrows.
///
/// ```
/// # #[cfg(feature = "std")] {
/// use evenly::{Column, Kind, Table};
/// let table = Table::builder()
///     .column("delay", &[3.5, f64::NAN, 0.0])
///     .column("carrier", Column::from_iter([Some("AA"), None, Some("UA")]))
///     .finish()?;
/// assert_eq!(table.column(1)?.kind, Kind::CATEGORY);
/// assert_eq!(evenly::select(table.rows()?, None, 2, 0)?.rows.len(), 2);
/// # }
/// # Ok::<(), evenly::Error>(())
/// ```
///
/// Its rows cannot outlive it:
///
/// ```compile_fail,E0505
/// let table = evenly::Table::builder().column("x", &[1.0]).finish().unwrap();
/// let rows = table.rows().unwrap();
/// drop(table);
/// rows.columns();
/// ```
///
/// Nor can its values change while it is in use:
///
/// ```compile_fail,E0502
/// let mut x = vec![1.0];
/// let table = evenly::Table::builder().column("x", &x).finish().unwrap();
/// x.clear();
/// table.rows().unwrap();
/// ```
pub struct Table<'a> {
    pub(crate) handle: *mut RawTable,
    #[cfg(feature = "std")]
    _columns: Vec<Column<'a>>,
    _memory: Memory<'a>,
}

// SAFETY: only `&mut self` writes to its memory, and its values are read-only.
unsafe impl Send for Table<'_> {}
// SAFETY: as above.
unsafe impl Sync for Table<'_> {}

fn sources<const N: usize>(columns: &[(&CStr, Column); N]) -> Result<[RawSource; N]> {
    columns.iter().try_for_each(|(name, column)| column.check(name))?;
    Ok(core::array::from_fn(|i| columns[i].1.source(columns[i].0.as_ptr().cast())))
}

/// # Safety
/// What the sources and the options point to is live.
unsafe fn size_for(sources: &[RawSource], options: &RawTableOptions) -> Result<usize> {
    output(|size| evenly_table_size(sources.as_ptr(), long(sources.len()), options, size))
}

impl<'a> Table<'a> {
    /// # Safety
    /// As for [`size_for`], and the sources' values live as long as the table.
    unsafe fn open(
        sources: &[RawSource],
        options: &RawTableOptions,
        memory: Memory<'a>,
    ) -> Result<Self> {
        let (count, mut handle) = (long(sources.len()), core::ptr::null_mut());
        evenly_table_init(
            sources.as_ptr(),
            count,
            options,
            memory.start,
            memory.size,
            &mut handle,
        )?;
        Ok(Self {
            handle,
            #[cfg(feature = "std")]
            _columns: Vec::new(),
            _memory: memory,
        })
    }

    /// The memory that [`Table::new_in`] needs.
    pub fn size<'l, const N: usize>(
        columns: &[(&CStr, Column); N],
        like: impl Into<Like<'l>>,
    ) -> Result<usize> {
        // SAFETY: the columns and `like` are borrowed for the call.
        unsafe { size_for(&sources(columns)?, &like.into().options) }
    }

    /// Starts a table of named columns in `memory`, for [`Table::step`] or [`Table::finish`].
    pub fn new_in<'l, const N: usize>(
        columns: &'a [(&CStr, Column); N],
        like: impl Into<Like<'l>>,
        memory: &'a mut [u8],
    ) -> Result<Self> {
        // SAFETY: the columns live for `'a`, and what is needed of `like` is copied.
        unsafe { Self::open(&sources(columns)?, &like.into().options, Memory::borrowed(memory)) }
    }

    /// Looks at some more cells. Call it until [`Progress::is_done`].
    pub fn step(&mut self) -> Result<Progress> {
        // SAFETY: the handle is live, and not shared.
        output(|progress| unsafe { evenly_table_step(self.handle, progress) })
    }

    /// Runs the steps that are left.
    pub fn finish(mut self) -> Result<Self> {
        while !self.step()?.is_done() {}
        Ok(self)
    }

    pub(crate) fn describe(&self) -> Result<RawTableInfo> {
        // SAFETY: the handle is live.
        output(|info| unsafe { evenly_table_describe(self.handle, info) })
    }

    /// The features, for any call that takes rows.
    pub fn rows(&self) -> Result<Matrix<'_>> {
        Matrix::of_table(self)
    }
}

impl core::fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        match self.describe() {
            Ok(info) => write!(f, "Table({} x {})", info.rows.rows, info.columns),
            Err(_) => f.write_str("Table(unfinished)"),
        }
    }
}
