//! How bad a trained model can get on diverse test data.
//!
//! The distributionally diverse (DD) risk is the worst expected loss over every test distribution
//! within KL divergence `gamma` of a reference. Theorem numbers are those of "Generalizing to any
//! diverse distribution: uniformity, gentle finetuning & rebalancing".

mod bounds;
#[cfg(feature = "std")]
mod comparison;
#[cfg(feature = "std")]
mod estimates;
mod finetuning;

pub use crate::abi::for_risk::*;
pub use bounds::*;
#[cfg(feature = "std")]
pub use comparison::*;
#[cfg(feature = "std")]
pub use estimates::*;
pub use finetuning::*;

use crate::abi::*;
use crate::memory::{long, optional, output, writable, Memory};
use crate::Result;

/// For a 0-1 loss whose risk under the uniform distribution is known.
pub fn dd_risk(uniform_risk: f64, gamma: f64) -> Result<Report> {
    // SAFETY: it takes only numbers.
    output(|report| unsafe { evenly_dd_risk(uniform_risk, gamma, report) })
}

/// The scratch that [`assess_in`] needs for `count` rows. It grows as their square root.
pub fn assess_size(count: usize) -> Result<usize> {
    // SAFETY: it takes only numbers.
    output(|size| unsafe { evenly_assess_size(long(count), size) })
}

/// For any loss, from held-out rows. `worst_case` gets each row's probability under the worst test
/// distribution.
pub fn assess_in(
    losses: &[f64],
    weights: Option<&[f64]>,
    gamma: f64,
    options: &Options,
    scratch: &mut [u8],
    worst_case: Option<&mut [f64]>,
) -> Result<Report> {
    let weights = optional("weights", weights, losses.len())?;
    let worst_case = worst_case.map(|out| writable("worst_case", out, losses.len()));
    let worst_case = worst_case.unwrap_or(Ok(core::ptr::null_mut()))?;
    let (losses, count) = (losses.as_ptr(), long(losses.len()));
    let Memory { start, size, .. } = Memory::borrowed(scratch);
    // SAFETY: every length was checked.
    output(|out| unsafe {
        evenly_assess(losses, weights, count, gamma, options, start, size, worst_case, out)
    })
}

/// As [`assess_in`], with scratch of its own.
#[cfg(feature = "std")]
pub fn assess(
    losses: &[f64],
    weights: Option<&[f64]>,
    gamma: f64,
    options: &Options,
) -> Result<Report> {
    let mut scratch = crate::memory::zeros(assess_size(losses.len())?)?;
    assess_in(losses, weights, gamma, options, &mut scratch, None)
}
