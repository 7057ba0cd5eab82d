//! Columns that own a copy of their values, in a type that the library reads.

use std::borrow::Cow;
use std::time::{SystemTime, UNIX_EPOCH};

use super::column::{Column, Fault};
use crate::abi::Source;
use crate::memory::Char;

/// What a converted column points into. A vector's values stay where they are when it moves.
#[derive(Default)]
pub(super) struct Owned {
    singles: Vec<f32>,
    doubles: Vec<f64>,
    integers: Vec<i64>,
    codes: Vec<i32>,
    _bytes: Vec<u8>,
    starts: Vec<*const Char>,
}

impl Owned {
    fn into_column(self, r#type: Source) -> Column<'static> {
        fn view<T>(r#type: Source, values: &[T]) -> Column<'static> {
            // SAFETY: the column is given the vector below.
            unsafe { Column::view(r#type, values.as_ptr(), values.len()) }
        }
        let mut column = match r#type {
            Source::FLOAT32 => view(r#type, &self.singles),
            Source::INT64 => view(r#type, &self.integers),
            Source::TEXT => view(r#type, &self.starts),
            _ => view(r#type, &self.doubles),
        };
        if !self.codes.is_empty() {
            (column.raw.codes, column.raw.rows) = (self.codes.as_ptr(), column.raw.count);
        }
        column._owned = self;
        column
    }
}

fn doubles(r#type: Source, values: impl Iterator<Item = Option<f64>>) -> Column<'static> {
    let doubles = values.map(|value| value.unwrap_or(f64::NAN)).collect();
    Owned { doubles, ..Owned::default() }.into_column(r#type)
}

fn texts(values: impl Iterator<Item = Option<impl AsRef<str>>>) -> Column<'static> {
    let (mut bytes, mut offsets, mut fault) = (Vec::new(), Vec::new(), None);
    for (row, value) in values.enumerate() {
        offsets.push(value.is_some().then_some(bytes.len()));
        let Some(text) = value.as_ref().map(AsRef::as_ref) else { continue };
        if text.contains('\0') {
            fault.get_or_insert(Fault { row: Some(row), words: "holds a NUL; remove it" });
        }
        bytes.extend(text.bytes().chain([0]));
    }
    let start = |offset| bytes.as_ptr().wrapping_add(offset).cast();
    let starts = offsets.into_iter().map(|at| at.map_or(core::ptr::null(), start)).collect();
    let mut column = Owned { _bytes: bytes, starts, ..Owned::default() }.into_column(Source::TEXT);
    column.fault = fault;
    column
}

/// Gaps need codes. Where a value or a code does not fit its type, text loses no digit.
fn integers(values: impl Iterator<Item = Option<i128>>) -> Column<'static> {
    let values = Vec::from_iter(values);
    let as_it_is = || {
        let integers = values.iter().map(|value| value.unwrap_or(0).try_into().ok());
        let coded = if values.contains(&None) { &values[..] } else { &[] };
        let code =
            |(row, value): (usize, &Option<_>)| value.map_or(Some(-1), |_| row.try_into().ok());
        let codes = coded.iter().enumerate().map(code).collect::<Option<_>>()?;
        Some(Owned { integers: integers.collect::<Option<_>>()?, codes, ..Owned::default() })
    };
    match as_it_is() {
        Some(owned) => owned.into_column(Source::INT64),
        None => texts(values.iter().map(|value| value.map(|number| number.to_string()))),
    }
}

fn singles(values: impl Iterator<Item = Option<f32>>) -> Column<'static> {
    let singles = values.map(|value| value.unwrap_or(f32::NAN)).collect();
    Owned { singles, ..Owned::default() }.into_column(Source::FLOAT32)
}

fn seconds(time: SystemTime) -> f64 {
    let since = time.duration_since(UNIX_EPOCH);
    since.map_or_else(|before| -before.duration().as_secs_f64(), |after| after.as_secs_f64())
}

mod sealed {
    pub trait Sealed: Sized {
        fn column(values: impl Iterator<Item = Option<Self>>) -> crate::Column<'static>;
    }
}
use sealed::Sealed;

/// What a [`Column`] can be collected from: floats, integers, `bool`, strings and `SystemTime`,
/// and an `Option` of one or a reference to one.
pub trait Value: Sealed {}
impl<T: Sealed> Value for T {}

macro_rules! values {
    ($($($type:ty),+ => |$values:ident| $column:expr;)*) => {$($(
        impl Sealed for $type {
            fn column($values: impl Iterator<Item = Option<Self>>) -> Column<'static> {
                $column
            }
        }
    )+)*};
}
values! {
    f32 => |all| singles(all);
    f64 => |all| doubles(Source::FLOAT64, all);
    bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize =>
        |all| integers(all.map(|value| value.map(|number| number as i128)));
    &str, String, Cow<'_, str> => |all| texts(all);
    SystemTime => |all| doubles(Source::SECONDS, all.map(|time| time.map(seconds)));
}

impl<T: Sealed> Sealed for Option<T> {
    fn column(values: impl Iterator<Item = Option<Self>>) -> Column<'static> {
        T::column(values.map(Option::flatten))
    }
}

impl<T: Sealed + Clone> Sealed for &T {
    fn column(values: impl Iterator<Item = Option<Self>>) -> Column<'static> {
        T::column(values.map(|value| value.cloned()))
    }
}

impl<T: Value> FromIterator<T> for Column<'_> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        T::column(values.into_iter().map(Some))
    }
}
