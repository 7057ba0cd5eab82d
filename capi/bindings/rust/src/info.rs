//! What the library says about models, weights and work under way.

use crate::abi::*;

/// One of a model's columns.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ColumnInfo<'a> {
    /// `None` if the model was fitted without names.
    pub name: Option<&'a str>,
    /// What the model does with it.
    pub usage: ColumnUse,
    /// The width of the noise that dequantised it in training, or 0.
    pub step: f64,
    /// A number, a category or a time.
    pub kind: Kind,
    /// Whether it had gaps in fitting, or is a stream's.
    pub has_gaps: bool,
}

/// One of a model's classes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClassInfo<'a> {
    /// `None` if the model was fitted without names.
    pub name: Option<&'a str>,
    /// False if its rows are refused, because there were none in fitting.
    pub known: bool,
    /// In calibration.
    pub rows: i64,
}

impl Progress {
    /// Whether no step is left.
    pub fn is_done(&self) -> bool {
        self.done != 0
    }
}

impl TuneSummary {
    /// Whether the winner beats no weights by more than twice the standard error.
    pub fn helps(&self) -> bool {
        self.helps != 0
    }
}
