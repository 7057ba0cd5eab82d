//! What a collector says.

use crate::abi::{CollectorInfo, Decision};

impl Decision {
    /// Whether to store the row. With `before` or `window`, see [`Decision::earlier`] too.
    pub fn keep(&self) -> bool {
        self.keep != 0
    }

    /// How many of the rows just before this one are kept with it, for `before` or `window`.
    pub fn earlier(&self) -> usize {
        (self.keep as usize).saturating_sub(1)
    }

    /// Where a reservoir's kept row goes. Slots fill from 0 up. The earlier rows of its window go
    /// in the slots just before.
    pub fn slot(&self) -> Option<usize> {
        let first = usize::try_from(self.slot).ok().filter(|_| self.keep())?;
        Some(first + self.earlier())
    }
}

/// The number of rows that `decisions` keep.
pub(super) fn kept_count(decisions: &[Decision]) -> usize {
    decisions.iter().map(|decision| decision.keep as usize).sum()
}

impl CollectorInfo {
    /// Whether [`crate::Collector::step`] has work to do.
    pub fn fit_pending(&self) -> bool {
        self.fit_pending != 0
    }
}
