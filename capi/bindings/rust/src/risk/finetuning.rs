//! How far a network has moved from its initial values.

use crate::abi::*;
use crate::memory::{long, output, readable, Blank};
use crate::{Matrix, Result};

impl Default for Movement {
    fn default() -> Self {
        Self::blank()
    }
}

impl Movement {
    /// Adds one tensor; a flat one is a matrix of one column. `precision`, such as a Fisher
    /// diagonal, is ones by default, and `posterior_precision` equals it by default.
    pub fn add(
        &mut self,
        initial: Matrix,
        current: Matrix,
        precision: Option<Matrix>,
        posterior_precision: Option<Matrix>,
    ) -> Result<()> {
        let [prior, posterior] = [&precision, &posterior_precision]
            .map(|m| m.as_ref().map_or(core::ptr::null(), |m| &m.raw));
        // SAFETY: each matrix carries its own shape.
        unsafe { evenly_movement_add(&initial.raw, &current.raw, prior, posterior, self) }
    }
}

/// The number of the checkpoint with the least distance, among those of at most `max_risk`.
pub fn choose_checkpoint(distances: &[f64], risks: &[f64], max_risk: f64) -> Result<usize> {
    let risks = readable("risks", risks, distances.len())?;
    let (distances, count) = (distances.as_ptr(), long(distances.len()));
    // SAFETY: both arrays have `count` values.
    let chosen =
        output(|out| unsafe { evenly_choose_checkpoint(distances, risks, count, max_risk, out) })?;
    Ok(chosen as usize)
}
