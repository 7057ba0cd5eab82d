//! Borrowed rows: numbers, or the features of a table.

use core::marker::PhantomData;
use core::mem::size_of;

use crate::abi::*;
use crate::memory::long;
use crate::{Error, Result, Table};

mod sealed {
    pub trait Sealed {
        const TYPE: i64;
    }
    impl Sealed for f32 {
        const TYPE: i64 = crate::abi::FLOAT32;
    }
    impl Sealed for f64 {
        const TYPE: i64 = crate::abi::FLOAT64;
    }
    impl Sealed for i16 {
        const TYPE: i64 = crate::abi::INT16;
    }
    impl Sealed for i32 {
        const TYPE: i64 = crate::abi::INT32;
    }
}

/// `f32`, `f64`, `i16` or `i32`.
pub trait Number: sealed::Sealed {}
impl Number for f32 {}
impl Number for f64 {}
impl Number for i16 {}
impl Number for i32 {}

/// `f32` or `f64`.
pub trait Float: Number {}
impl Float for f32 {}
impl Float for f64 {}

/// A view of [`Number`]s with one row for each observation. Nothing is copied.
/// [`Table::rows`] gives one of a table's features.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub(crate) raw: RawMatrix,
    /// If the rows are a table's, only the library may read through `raw`.
    pub(crate) table: Option<&'a Table<'a>>,
    values: PhantomData<&'a [f64]>,
}

// SAFETY: a matrix is a shared slice of numbers, or a shared table.
unsafe impl Send for Matrix<'_> {}
// SAFETY: as above.
unsafe impl Sync for Matrix<'_> {}

impl<'a> Matrix<'a> {
    /// Views values that are stored row after row.
    pub fn new<T: Number>(values: &'a [T], columns: usize) -> Result<Self> {
        let length = values.len();
        if length.checked_rem(columns) != Some(0) {
            let message = format_args!("{length} values do not make rows of {columns} columns");
            return Err(Error::new(Status::BAD_ARGUMENT, message));
        }
        Self::strided(values, [length / columns, columns], [columns, 1])
    }

    /// Views `values[i * strides[0] + j * strides[1]]` as row `i`, column `j`.
    pub fn strided<T: Number>(
        values: &'a [T],
        shape: [usize; 2],
        strides: [usize; 2],
    ) -> Result<Self> {
        let length = values.len();
        let reach = |axis: usize| (shape[axis] - 1).saturating_mul(strides[axis]);
        if !shape.contains(&0) && reach(0).saturating_add(reach(1)) >= length {
            let message =
                format_args!("shape {shape:?} with strides {strides:?} overruns {length} values");
            return Err(Error::new(Status::BAD_ARGUMENT, message));
        }
        let strides = strides.map(|stride| stride.try_into().unwrap_or(isize::MAX));
        // SAFETY: the last entry lies in `values`.
        Ok(unsafe { Self::from_raw_parts(values.as_ptr(), shape, strides) })
    }

    /// Views another library's array. Strides count values, and may be negative.
    ///
    /// # Safety
    /// Every entry is readable, and stays unchanged, for `'a`.
    pub unsafe fn from_raw_parts<T: Number>(
        first: *const T,
        shape: [usize; 2],
        strides: [isize; 2],
    ) -> Self {
        let bytes = |stride: isize| (stride as i64).saturating_mul(size_of::<T>() as i64);
        let raw = RawMatrix {
            data: first.cast(),
            r#type: T::TYPE,
            rows: long(shape[0]),
            columns: long(shape[1]),
            row_stride: bytes(strides[0]),
            column_stride: bytes(strides[1]),
        };
        Self { raw, table: None, values: PhantomData }
    }

    pub(crate) fn of_table(table: &'a Table) -> Result<Self> {
        Ok(Self { raw: table.describe()?.rows, table: Some(table), values: PhantomData })
    }

    /// NULL, or a name for each column, which lives for `'a`.
    #[cfg(feature = "std")]
    pub(crate) fn names(&self) -> Result<crate::memory::Address<*const crate::memory::Char>> {
        self.table.map_or(Ok(Default::default()), |table| Ok(table.describe()?.names))
    }

    /// The number of observations.
    pub fn rows(&self) -> usize {
        self.raw.rows as usize
    }

    /// The value in a row and a column, if there is one. A table's rows give `None`; see
    /// [`Table::read_into`].
    pub fn get(&self, row: usize, column: usize) -> Option<f64> {
        let RawMatrix { data, r#type, row_stride, column_stride, .. } = self.raw;
        // SAFETY: without a table, every entry is a readable number.
        (self.table.is_none() && row < self.rows() && column < self.columns()).then(|| unsafe {
            let place =
                data.byte_offset((long(row) * row_stride + long(column) * column_stride) as isize);
            match r#type {
                FLOAT32 => place.cast::<f32>().read_unaligned().into(),
                INT16 => place.cast::<i16>().read_unaligned().into(),
                INT32 => place.cast::<i32>().read_unaligned().into(),
                _ => place.cast::<f64>().read_unaligned(),
            }
        })
    }

    /// The number of values in each row.
    pub fn columns(&self) -> usize {
        self.raw.columns as usize
    }
}

impl<'a, T: Number, const N: usize> From<&'a [[T; N]]> for Matrix<'a> {
    fn from(rows: &'a [[T; N]]) -> Self {
        // SAFETY: arrays in a slice lie end to end.
        unsafe { Self::from_raw_parts(rows.as_ptr().cast::<T>(), [rows.len(), N], [N as isize, 1]) }
    }
}

impl core::fmt::Debug for Matrix<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(f, "Matrix({} x {})", self.rows(), self.columns())
    }
}
