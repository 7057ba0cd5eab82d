//! How bad a trained model can get on diverse test data.
//!
//! The distributionally diverse (DD) risk is the worst expected loss over every test distribution
//! within KL divergence `gamma` of a reference. Theorem numbers are those of "Generalizing to any
//! diverse distribution: uniformity, gentle finetuning & rebalancing".

mod bounds;
#[cfg(feature = "std")]
mod estimates;
mod finetuning;

use core::ffi::c_void;

pub use bounds::*;
#[cfg(feature = "std")]
pub use estimates::*;
pub use finetuning::*;

use crate::memory::{defaults, long, optional, output, writable, Char, Memory};
use crate::Result;

c_flags! {
    /// What a result says about itself: its kind, what it covers, and cautions.
    pub struct Notes = EVENLY_RISK, evenly_risk_text {
        /// A kind: exact, if its inputs are.
        EXACT = 1 << 0,
        /// A kind: proved, if its inputs and assumptions hold.
        BOUND = 1 << 1,
        /// A kind: from a sample; may err either way.
        ESTIMATE = 1 << 2,
        /// A kind: too high on average, but no bound.
        UPPER_ESTIMATE = 1 << 3,
        /// A kind: the truth may be far higher.
        LOWER_ESTIMATE = 1 << 4,
        /// The reference is uniform.
        COVERS_UNIFORM = 1 << 5,
        /// The reference is the distribution that the rows were drawn from.
        COVERS_SAMPLED = 1 << 6,
        /// The reference is that distribution times the weights.
        COVERS_REWEIGHTED = 1 << 7,
        /// The figure rules nothing out.
        VACUOUS = 1 << 8,
        /// `dd_risk_upper` is 1.
        VACUOUS_LIMIT = 1 << 9,
        /// Every loss is 0, so the estimate is 0 at any gamma.
        NO_LOSS_SEEN = 1 << 10,
        /// Too few rows, or effective rows, to trust it.
        FEW_ROWS = 1 << 11,
        /// `pareto_k` is above `pareto_k_limit`.
        HEAVY_TAIL = 1 << 12,
        /// A loss is outside [0, 1], so no bound applies.
        UNBOUNDED_LOSS = 1 << 13,
        /// Theorem 4.2 never certifies better than chance.
        CHANCE_FLOOR = 1 << 14,
    }
}

c_sized! {
    /// A DD risk and its bounds. A figure that does not apply, or was not asked for, is NaN.
    pub struct Report = evenly_risk_report {
        /// Of `dd_risk`.
        pub kind: Notes,
        /// The reference at the centre of the KL ball.
        pub covers: Notes,
        /// Reasons not to trust it.
        pub cautions: Notes,
        /// As given, or `sum(w l) / sum(w)`.
        pub risk: f64,
        /// The exact worst case over the ball.
        pub dd_risk: f64,
        /// The DD risk of a 0-1 loss, which bounds any loss in [0, 1].
        pub zero_one_bound: f64,
        /// `risk + sqrt(gamma / 2)`.
        pub additive_bound: f64,
        /// Eq. 7.
        pub simplified_bound: f64,
        /// `mean(w l)`, Eq. 9.
        pub weighted_risk: f64,
        /// `(sum w)^2 / sum w^2`.
        pub ess: f64,
        /// The same, over the number of rows.
        pub ess_fraction: f64,
        /// The weights' tail shape; NaN if they are capped or too few.
        pub pareto_k: f64,
        /// Above this the weights are unreliable.
        pub pareto_k_limit: f64,
        /// With a `confidence`: an upper limit on `risk`.
        pub risk_upper: f64,
        /// With a `confidence`: an upper limit on `dd_risk`.
        pub dd_risk_upper: f64,
        /// With a `width`: rows like these that give it.
        pub rows_needed: f64,
    }
}

c_options! {
    /// Which confidence limits [`assess_in`] gives. The default is none.
    pub struct Options = evenly_risk_options {
        reserved: u32,
        /// Such as 0.95. It needs losses in [0, 1], on rows that nothing was fitted on.
        pub confidence: f64,
        /// With weights and a confidence: the largest weight that any row could get.
        pub max_weight: f64,
        /// The wanted `risk_upper - risk`, for `rows_needed`.
        pub width: f64,
    }
}

c_plain_calls! {
    fn evenly_risk_text(flag: Notes) -> *const Char;
}

c_calls! {
    fn evenly_risk_options_init(size: usize, options: &mut Options);
    fn evenly_dd_risk(uniform_risk: f64, gamma: f64, report: &mut Report);
    fn evenly_assess_size(count: i64, size: &mut usize);
    fn evenly_assess(losses: *const f64, weights: *const f64, count: i64, gamma: f64,
        options: &Options, scratch: *mut c_void, scratch_size: usize, worst_case: *mut f64,
        report: &mut Report);
}

impl Default for Options {
    fn default() -> Self {
        // SAFETY: `size` is that of `options`.
        defaults(|size, options| unsafe { evenly_risk_options_init(size, options) })
    }
}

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
