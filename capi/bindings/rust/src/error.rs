//! Failures and warnings.

use core::fmt::{self, Write};

use crate::memory::Char;

/// The result of any call that can fail.
pub type Result<T> = core::result::Result<T, Error>;

c_choice! {
    /// The kind of an [`Error`].
    pub struct Status(i32) = EVENLY {
        /// No failure.
        OK = 0,
        /// A wrong shape, or an option out of range.
        BAD_ARGUMENT = 1,
        /// See [`Error::needed_bytes`].
        SHORT_BUFFER = 2,
        /// NaN, infinity, or data that cannot serve the request.
        BAD_DATA = 3,
        /// A class that had no rows in fitting.
        UNKNOWN_LABEL = 4,
        /// Bytes that are damaged, cut short, or of another kind.
        BAD_FILE = 5,
        /// A file from a later release.
        NEWER_VERSION = 6,
        /// Not in this build, on this processor, or in this model.
        UNSUPPORTED = 7,
        /// Past a limit, or past the memory that there is.
        TOO_LARGE = 8,
        /// The steps that give this result have not been run.
        NOT_READY = 9,
        /// The operating system or LAPACK failed.
        SYSTEM = 10,
    }
}

c_flags! {
    /// Results that deserve a look.
    pub struct Warnings = EVENLY_WARN, evenly_warning_text {
        /// A few rows hold most of the weight.
        COLLAPSED = 1 << 0,
        /// A class has too few rows to be balanced in full.
        SMALL_CLASS = 1 << 1,
        /// Columns with one value were left out.
        CONSTANT_COLUMNS = 1 << 2,
        /// The data was cut to its numerical rank.
        DEPENDENT_COLUMNS = 1 << 3,
        /// Extreme rows were scored but not trained on.
        OUTLIERS = 1 << 4,
        /// One row is a large part of the data.
        REPEATED_ROWS = 1 << 5,
        /// There is no density to fit.
        ALL_ROWS_EQUAL = 1 << 6,
        /// A Gaussian was fitted in place of a flow.
        FEW_ROWS = 1 << 7,
        /// Trained on a sample, calibrated on all rows.
        SAMPLED = 1 << 8,
        /// Still improving at `max_epochs`.
        NOT_CONVERGED = 1 << 9,
    }
}

c_plain_calls! {
    fn evenly_warning_text(flag: Warnings) -> *const Char;
}

c_struct! {
    pub(crate) struct RawError = evenly_error {
        row: i64,
        column: i64,
        needed_bytes: u64,
        status: Status,
        message: [u8; 356],
    }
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

    #[cfg(feature = "std")]
    pub(crate) fn at_row(mut self, row: usize) -> Self {
        self.0.row = row as i64;
        self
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
