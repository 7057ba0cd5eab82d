//! A table's columns, where they lie.

use core::ffi::{c_void, CStr};
use core::fmt::Debug;
use core::marker::PhantomData;
use core::mem::size_of;
use core::ptr::null;

use crate::abi::*;
use crate::memory::{long, Char};
use crate::{Error, Result};

/// Text that a [`Column`] can borrow, from a `&CStr`. The default is a gap.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Text<'a>(Option<core::ptr::NonNull<Char>>, PhantomData<&'a CStr>);

// SAFETY: it is a shared `CStr`.
unsafe impl Send for Text<'_> {}
// SAFETY: as above.
unsafe impl Sync for Text<'_> {}

impl<'a> From<&'a CStr> for Text<'a> {
    fn from(text: &'a CStr) -> Self {
        Self(core::ptr::NonNull::new(text.as_ptr().cast_mut().cast()), PhantomData)
    }
}

/// The values of one of a [`Table`](crate::Table)'s columns.
///
/// `From` borrows a slice, an array or a vector of `f32`, `f64`, `i64` or [`Text`]; NaN is a gap.
/// With `std`, `from_iter` and `collect` convert other integers, `bool`, strings, `SystemTime`, and
/// an `Option` of any of these. Text may spell numbers or times.
pub struct Column<'a> {
    pub(super) raw: RawSource,
    /// Why no table can take it.
    pub(super) fault: Option<Fault>,
    #[cfg(feature = "std")]
    pub(super) _owned: super::convert::Owned,
    values: PhantomData<&'a [f64]>,
}

#[derive(Clone, Copy)]
pub(super) struct Fault {
    pub row: Option<usize>,
    pub words: &'static str,
}

// SAFETY: a column's values are its own, or shared and read-only.
unsafe impl Send for Column<'_> {}
// SAFETY: as above.
unsafe impl Sync for Column<'_> {}

impl<'a> Column<'a> {
    /// # Safety
    /// `count` values of that type lie from `first` on, for as long as the column lives.
    pub(super) unsafe fn view<T>(r#type: Source, first: *const T, count: usize) -> Self {
        let raw = RawSource {
            name: null(),
            r#type,
            kind: Kind::AUTO,
            values: first.cast(),
            count: long(count),
            stride: long(size_of::<T>()),
            codes: null(),
            rows: 0,
            arrow_schema: null(),
        };
        Self {
            raw,
            fault: None,
            #[cfg(feature = "std")]
            _owned: Default::default(),
            values: PhantomData,
        }
    }

    /// Borrows times, in seconds since 1970 in UTC. NaN is a gap.
    pub fn seconds(values: &'a [f64]) -> Self {
        // SAFETY: the values live for `'a`.
        unsafe { Self::view(Source::SECONDS, values.as_ptr(), values.len()) }
    }

    /// Borrows the chunks of a column from Arrow's C data interface. A struct, such as a record
    /// batch, gives a column for each child, under the child's name. Nothing is released.
    ///
    /// # Safety
    /// `Schema` and `Array` have the layouts of `ArrowSchema` and `ArrowArray`. The chunks are
    /// valid arrays of that schema, and what they point to stays alive and unchanged for `'a`.
    pub unsafe fn arrow<Schema, Array>(schema: &'a Schema, chunks: &'a [Array]) -> Self {
        let mut column = Self::view(Source::ARROW, chunks.as_ptr(), chunks.len());
        column.raw.arrow_schema = core::ptr::from_ref(schema).cast::<c_void>();
        column
    }

    /// A column with a row for each code: the place of its value among these, or -1 for a gap.
    /// Codes do not make a column a category.
    #[must_use]
    pub fn coded(mut self, codes: &'a [i32]) -> Self {
        if !self.raw.codes.is_null() {
            let words = "is coded twice, or has codes for integers with gaps; use -1 for a gap";
            self.fault = Some(Fault { row: None, words });
        }
        (self.raw.codes, self.raw.rows) = (codes.as_ptr(), long(codes.len()));
        self
    }

    /// Gives it a kind, in place of a guess.
    #[must_use]
    pub fn kind(mut self, kind: Kind) -> Self {
        self.raw.kind = kind;
        self
    }

    pub(super) fn check(&self, name: impl Debug) -> Result<()> {
        let refuse = |message: core::fmt::Arguments| Err(Error::new(Status::BAD_DATA, message));
        match self.fault {
            None => Ok(()),
            Some(Fault { row: None, words }) => refuse(format_args!("column {name:?} {words}")),
            Some(Fault { row: Some(row), words }) => {
                refuse(format_args!("row {row}, column {name:?} {words}"))
            }
        }
    }

    pub(super) fn source(&self, name: *const Char) -> RawSource {
        RawSource { name, ..self.raw }
    }
}

macro_rules! borrowed {
    ($($type:ty: $source:ident),*) => {$(
        impl<'a> From<&'a [$type]> for Column<'a> {
            fn from(values: &'a [$type]) -> Self {
                // SAFETY: the values live for `'a`.
                unsafe { Self::view(Source::$source, values.as_ptr(), values.len()) }
            }
        }

        impl<'a, const N: usize> From<&'a [$type; N]> for Column<'a> {
            fn from(values: &'a [$type; N]) -> Self {
                values[..].into()
            }
        }

        #[cfg(feature = "std")]
        impl<'a> From<&'a Vec<$type>> for Column<'a> {
            fn from(values: &'a Vec<$type>) -> Self {
                values[..].into()
            }
        }
    )*};
}
borrowed!(f32: FLOAT32, f64: FLOAT64, i64: INT64, Text<'a>: TEXT);

impl Debug for Column<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(f, "Column({:?}, {:?})", self.raw.r#type, self.raw.kind)
    }
}
