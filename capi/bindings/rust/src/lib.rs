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
//! [`Collector`] and the bounds in [`risk`].

#![cfg_attr(not(any(feature = "std", test)), no_std)]
#![warn(missing_docs)]
// Errors hold their message inline, since there may be no allocator to box it.
#![allow(clippy::result_large_err)]

#[macro_use]
mod declare;

mod collect;
mod error;
#[cfg(feature = "std")]
mod fit;
#[cfg(test)]
mod header;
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
mod tune;
#[cfg(feature = "std")]
mod weights;

pub use collect::{Collector, CollectorInfo, CollectorOptions, Decision, DecisionFlags};
pub use error::{Error, Result, Status, Warnings};
pub use info::{ClassInfo, ColumnInfo, ColumnUse, ModelInfo, Progress, Stage, WeightSummary};
pub use matrix::{Float, Matrix};
pub use model::Model;
pub use options::{FitOptions, Kernels, LabelRule, Preset, Reducer, Scaling, Units, WeightOptions};
pub use parallel::Parallel;
#[cfg(feature = "std")]
pub use {
    fit::{weigh, Fit, FitSummary, RowRole},
    import::FlowArrays,
    labels::Labels,
    owned::Forward,
    parallel::Pool,
    select::{select, select_by_density, select_by_weight, Sampler, Selection},
    tune::{Candidate, Criterion, Outcomes, Tune, TuneData, TuneOptions, TuneSummary, Weighting},
    weights::{heaviest, weigh_by_density, Weighed},
};

c_plain_calls! {
    fn evenly_version() -> *const memory::Char;
    fn evenly_abi_version() -> i32;
}

/// The linked library's release, such as `"1.0.0"`.
pub fn version() -> &'static str {
    // SAFETY: the text is static.
    unsafe { memory::text(evenly_version()) }.unwrap_or_default()
}

/// The linked library's ABI version, which rises when calls or fields are added.
pub fn abi_version() -> i32 {
    // SAFETY: it takes nothing.
    unsafe { evenly_abi_version() }
}
