//! Failures and warnings.

use core::fmt::{self, Write};

use crate::abi::*;

/// The result of any call that can fail.
pub type Result<T> = core::result::Result<T, Error>;

impl Warnings {
    /// Those that are worth a mention but need no action, such as training on a sample.
    pub const ROUTINE: Self = Self(ROUTINE_WARNINGS as u32);
}

/// What was wrong, where, and what to do. It holds its message inline, so it needs no allocator.
#[derive(Clone)]
pub struct Error(RawError);

impl Error {
    pub(crate) fn new(status: Status, message: fmt::Arguments) -> Self {
        let mut error = RawError::blank(status);
        let mut room = Cursor(&mut error.message);
        // A message that does not fit is cut short.
        let _ = room.write_fmt(message);
        Self(error)
    }

    /// The kind of failure.
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// The row at fault, from 0.
    pub fn row(&self) -> Option<usize> {
        self.0.row.try_into().ok()
    }

    /// The column at fault, from 0.
    pub fn column(&self) -> Option<usize> {
        self.0.column.try_into().ok()
    }

    /// With [`Status::SHORT_BUFFER`], the size to give.
    pub fn needed_bytes(&self) -> Option<u64> {
        (self.status() == Status::SHORT_BUFFER).then_some(self.0.needed_bytes)
    }

    /// The sentence that `Display` shows.
    pub fn message(&self) -> &str {
        let bytes = self.0.message.split(|&byte| byte == 0).next();
        crate::memory::valid_prefix(bytes.unwrap_or_default())
    }
}

impl RawError {
    fn blank(status: Status) -> Self {
        Self { row: -1, column: -1, needed_bytes: 0, status, message: [0; 356] }
    }
}

pub(crate) fn check(call: impl FnOnce(&mut RawError) -> Status) -> Result<()> {
    let mut error = RawError::blank(Status::OK);
    match call(&mut error) {
        Status::OK => Ok(()),
        _ => Err(Error(error)),
    }
}

struct Cursor<'a>(&'a mut [u8]);

impl Write for Cursor<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let length = text.len().min(self.0.len());
        let (head, tail) = core::mem::take(&mut self.0).split_at_mut(length);
        head.copy_from_slice(&text.as_bytes()[..length]);
        self.0 = tail;
        Ok(())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}: {}", self.status(), self.message())
    }
}

#[cfg(feature = "std")]
impl std::error::Error for Error {}
