//! Buffers, lengths and text on their way to and from the library.

use core::ffi::{c_void, CStr};
use core::marker::PhantomData;
use core::ptr;

use crate::{Error, Result, Status};

/// The bytes that a handle or a call works in. Their address survives a move.
pub(crate) struct Memory<'a> {
    pub start: *mut c_void,
    pub size: usize,
    #[cfg(feature = "std")]
    _owned: Vec<u8>,
    borrowed: PhantomData<&'a mut [u8]>,
}

impl<'a> Memory<'a> {
    pub fn borrowed(bytes: &'a mut [u8]) -> Self {
        Self {
            start: bytes.as_mut_ptr().cast(),
            size: bytes.len(),
            #[cfg(feature = "std")]
            _owned: Vec::new(),
            borrowed: PhantomData,
        }
    }

    #[cfg(feature = "std")]
    pub fn allocate(size: usize) -> Result<Self> {
        let mut owned = reserve::<u8>(size)?;
        Ok(Self { start: owned.as_mut_ptr().cast(), size, _owned: owned, borrowed: PhantomData })
    }

    /// Allocates what a `_size` call asks for.
    #[cfg(feature = "std")]
    pub fn sized_by(call: impl FnOnce(&mut usize) -> Result<()>) -> Result<Self> {
        Self::allocate(output(call)?)
    }
}

/// Sizes come from the user's options, so too large a one is an error and not an abort.
#[cfg(feature = "std")]
fn reserve<T>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|_| {
        let bytes = count.saturating_mul(core::mem::size_of::<T>());
        let message = format_args!("cannot allocate {bytes} bytes; ask for less");
        Error::new(Status::TOO_LARGE, message)
    })?;
    Ok(values)
}

#[cfg(feature = "std")]
pub(crate) fn zeros<T: Clone + Default>(count: usize) -> Result<Vec<T>> {
    let mut values = reserve(count)?;
    values.resize(count, T::default());
    Ok(values)
}

/// A value that is ready for the library to fill in.
pub(crate) trait Blank {
    fn blank() -> Self;
}

macro_rules! blank_is_zero {
    ($($type:ty),*) => {$(
        impl Blank for $type {
            fn blank() -> Self {
                Self::default()
            }
        }
    )*};
}
blank_is_zero!(usize, i32, i64, f64);

/// The value that `call` writes.
pub(crate) fn output<T: Blank>(call: impl FnOnce(&mut T) -> Result<()>) -> Result<T> {
    let mut value = T::blank();
    call(&mut value)?;
    Ok(value)
}

/// What an `_options_init` call writes.
pub(crate) fn defaults<T: Blank>(call: impl FnOnce(usize, &mut T) -> Result<()>) -> T {
    output(|options| call(core::mem::size_of::<T>(), options))
        .expect("the linked libevenly is as new as this crate")
}

/// A private pointer in a struct of plain numbers. It is NULL whenever a user holds the struct.
#[repr(transparent)]
#[derive(Debug)]
pub(crate) struct Address<T>(pub *const T);

// SAFETY: only the call that sets one reads through it.
unsafe impl<T> Send for Address<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Address<T> {}
impl<T> Copy for Address<T> {}

impl<T> Clone for Address<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Default for Address<T> {
    fn default() -> Self {
        Self(ptr::null())
    }
}

/// C's `char`.
#[repr(transparent)]
#[derive(Debug)]
pub(crate) struct Char(u8);

pub(crate) fn valid_prefix(bytes: &[u8]) -> &str {
    core::str::from_utf8(bytes).unwrap_or_else(|error| valid_prefix(&bytes[..error.valid_up_to()]))
}

/// # Safety
/// `start` is NULL, or text that ends in NUL and lives for `'a`.
pub(crate) unsafe fn text<'a>(start: *const Char) -> Option<&'a str> {
    (!start.is_null()).then(|| valid_prefix(CStr::from_ptr(start.cast()).to_bytes()))
}

/// A count for the library, which refuses the one that stands for "more than fits".
pub(crate) fn long(count: usize) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}

/// As [`long`].
pub(crate) fn int(count: usize) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}

pub(crate) fn check_length(name: &str, length: usize, needed: usize) -> Result<()> {
    if length == needed {
        return Ok(());
    }
    let message = format_args!("{name} has {length} values; give {needed}");
    Err(Error::new(Status::BAD_ARGUMENT, message))
}

/// The start of an array from which the library will read `needed` values.
pub(crate) fn readable<T>(name: &str, values: &[T], needed: usize) -> Result<*const T> {
    check_length(name, values.len(), needed).map(|()| values.as_ptr())
}

/// As [`readable`], and NULL for `None`.
pub(crate) fn optional<T>(name: &str, values: Option<&[T]>, needed: usize) -> Result<*const T> {
    values.map_or(Ok(ptr::null()), |values| readable(name, values, needed))
}

/// The start of an array to which the library will write `needed` values.
pub(crate) fn writable<T>(name: &str, values: &mut [T], needed: usize) -> Result<*mut T> {
    check_length(name, values.len(), needed).map(|()| values.as_mut_ptr())
}
