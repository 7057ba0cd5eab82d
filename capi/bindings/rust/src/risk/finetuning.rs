//! How far a network has moved from its initial values.

use crate::matrix::RawMatrix;
use crate::memory::{long, output, readable, Blank};
use crate::{Matrix, Result};

c_sized! {
    /// Running totals over a network's tensors. Start from `Movement::default()`.
    pub struct Movement = evenly_movement {
        /// Calls of [`Movement::add`].
        pub tensors: u32,
        /// Values seen.
        pub parameters: i64,
        /// L2, from the initial values.
        pub distance: f64,
        /// `sqrt(sum precision (current - initial)^2)`.
        pub fisher_distance: f64,
        /// Of the posterior from the prior, both diagonal Gaussians.
        pub kl: f64,
    }
}

c_calls! {
    fn evenly_movement_add(initial: &RawMatrix, current: &RawMatrix, precision: Option<&RawMatrix>,
        posterior_precision: Option<&RawMatrix>, movement: &mut Movement);
    fn evenly_choose_checkpoint(distances: *const f64, risks: *const f64, count: i64,
        max_risk: f64, checkpoint: &mut i64);
}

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
        let [prior, posterior] = [precision, posterior_precision].map(|m| m.map(|m| m.raw));
        // SAFETY: each matrix carries its own shape.
        unsafe {
            evenly_movement_add(
                &initial.raw,
                &current.raw,
                prior.as_ref(),
                posterior.as_ref(),
                self,
            )
        }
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
