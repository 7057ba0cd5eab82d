//! What a collector says.

use crate::abi::{CollectorInfo, Decision};

impl Decision {
    /// Whether to store the row.
    pub fn keep(&self) -> bool {
        self.keep != 0
    }

    /// Where a reservoir's kept row goes. Slots fill from 0 up.
    pub fn slot(&self) -> Option<usize> {
        self.slot.try_into().ok().filter(|_| self.keep())
    }
}

impl CollectorInfo {
    /// Whether [`crate::Collector::step`] has work to do.
    pub fn fit_pending(&self) -> bool {
        self.fit_pending != 0
    }
}
