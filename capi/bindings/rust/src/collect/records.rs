//! What a collector is told, and what it says.

use crate::memory::defaults;

c_options! {
    /// A collector's budget and guards. `Debug` shows the defaults.
    pub struct CollectorOptions = evenly_collector_options {
        /// The size of a cold start's sample; at least 256.
        pub sample_rows: i32,
        /// 0 for a rate; otherwise the slots of a reservoir, and `rate` is unused.
        pub keep: i64,
        /// The share of rows to keep, in (0, 1].
        pub rate: f64,
        /// Fixes every random choice.
        pub seed: u64,
        /// Weights go as `density^-tau`; -1 chooses by the model's reducer.
        pub tau: f64,
        /// Weights are capped at this quantile.
        pub cap_quantile: f64,
        /// The part of the weight that ignores the density.
        pub uniform_share: f64,
        /// The share of the budget that a flood of strange rows may take; 1 sets no limit.
        pub novel_share: f64,
        /// Rows this close count as repeats, in units of the usual change; with -1, none do.
        pub repeat_distance: f64,
        /// The least mean number of rows between false drift alarms.
        pub false_alarm_rows: f64,
    }
}

c_calls! {
    fn evenly_collector_options_init(size: usize, options: &mut CollectorOptions);
}

impl Default for CollectorOptions {
    fn default() -> Self {
        // SAFETY: `size` is that of `options`.
        defaults(|size, options| unsafe { evenly_collector_options_init(size, options) })
    }
}

c_flags! {
    /// What a collector noticed about a row.
    pub struct DecisionFlags = EVENLY_DECISION {
        /// Less dense than any row seen in fitting, or of a new class.
        NOVEL = 1 << 0,
        /// Its weight was cut: too many recent rows are like it.
        FLOOD = 1 << 1,
        /// In a long run of repeats; the rate does not count it.
        STUCK = 1 << 2,
        /// It raised a drift alarm.
        DRIFT = 1 << 3,
    }
}

c_struct! {
    /// What to do with one row.
    #[derive(Default, PartialEq)]
    pub struct Decision = evenly_decision {
        keep: i32,
        /// What the collector noticed.
        pub flags: DecisionFlags,
        slot: i64,
        /// That it was kept. A reservoir may overwrite it later.
        pub probability: f64,
        /// About 1 on average.
        pub weight: f64,
        /// NaN before the first model; minus infinity for a new class.
        pub log_density: f64,
    }
}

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

c_sized! {
    /// A collector's counts so far.
    pub struct CollectorInfo = evenly_collector_info {
        /// Of a row.
        pub columns: i32,
        /// 0 without labels.
        pub classes: i32,
        fit_pending: i32,
        /// Of the reservoir; 0 with a rate.
        pub slots: i64,
        /// Rows offered.
        pub rows: i64,
        /// Rows kept; for a reservoir, the slots in use.
        pub kept: i64,
        /// Rows flagged as novel.
        pub novel_rows: i64,
        /// Rows flagged as part of a flood.
        pub flood_rows: i64,
        /// Rows flagged as stuck.
        pub stuck_rows: i64,
        /// Rows that raised a drift alarm.
        pub drift_alarms: i64,
        /// -1 before the first alarm.
        pub last_drift_row: i64,
        /// Finished since the cold start.
        pub fits: i64,
        /// In use; NaN before the first model.
        pub tau: f64,
    }
}

impl CollectorInfo {
    /// Whether [`crate::Collector::step`] has work to do.
    pub fn fit_pending(&self) -> bool {
        self.fit_pending != 0
    }
}
