//! Makes training data even. evenly fits a density to your rows and gives each a weight, so that
//! rare rows count for more. It also selects rows, gates streams and bounds risk.
//!
//! ```
//! # #[cfg(feature = "std")] {
//! let mut values: Vec<f64> = (0..600).map(|i| f64::from(i).sin()).collect();
//! values.extend([5.5, -5.5]); // a rare row
//! let weights = evenly::weigh(evenly::Matrix::new(&values, 2)?, None)?.weights;
//! assert!(weights[300] > 1.0);
//! # }
//! # Ok::<(), evenly::Error>(())
//! ```
//!
//! Methods that end in `_in` or `_into` work in the caller's buffers, and need no `std`. So do
//! [`Collector`] and the bounds in [`risk`]. For categories, times and gaps, see [`Table`].

#![cfg_attr(not(any(feature = "std", test)), no_std)]
#![warn(missing_docs)]
// Errors hold their message inline, since there may be no allocator to box it.
#![allow(clippy::result_large_err)]

#[macro_use]
mod declare;

#[rustfmt::skip]
mod abi;
#[cfg(feature = "std")]
mod audit;
mod collect;
#[cfg(feature = "std")]
mod columns;
mod error;
#[cfg(feature = "std")]
mod fit;
#[cfg(feature = "std")]
mod import;
mod info;
#[cfg(feature = "std")]
mod labels;
mod matrix;
mod memory;
mod model;
mod options;
#[cfg(feature = "std")]
mod owned;
mod parallel;
pub mod risk;
#[cfg(feature = "std")]
mod select;
#[cfg(feature = "std")]
mod selector;
#[cfg(feature = "std")]
mod settings;
mod table;
#[cfg(feature = "std")]
mod tune;
#[cfg(feature = "std")]
mod weighing;
#[cfg(feature = "std")]
mod weights;

pub use abi::for_crate::*;
pub use collect::{merge_into, merge_size, Collector, SavedState, StateInfo, Stream};
pub use error::{Error, Result};
pub use info::{ClassInfo, ColumnInfo};
pub use matrix::{Float, Matrix, Number};
pub use model::Model;
pub use parallel::Parallel;
pub use table::{Column, Like, Table, TableColumn, Text};
#[cfg(feature = "std")]
pub use {
    audit::{audit, Audit, Condition, Slice},
    collect::{merge, Collected, KeptRow},
    fit::Fit,
    import::FlowArrays,
    labels::Labels,
    owned::Forward,
    parallel::Pool,
    select::{select_by_density, select_by_weight, Sampler, Selection},
    selector::{select, select_with, Explanation, SelectionInputs, Selector},
    settings::{options_of, JobOptions, OptionInfo},
    table::{TableBuilder, Value},
    tune::{Outcomes, Tune, TuneData},
    weighing::{weigh, weigh_targets, weigh_with, Shortcut, Suspect, Weighing},
    weights::{heaviest, weigh_by_density, Weighed},
};

/// The linked library's release, such as `"1.0.0"`.
pub fn version() -> &'static str {
    // SAFETY: the text is static.
    unsafe { memory::text(abi::evenly_version()) }.unwrap_or_default()
}

/// The linked library's ABI version, which rises when calls or fields are added.
pub fn abi_version() -> i32 {
    // SAFETY: it takes nothing.
    unsafe { abi::evenly_abi_version() }
}
