//! How to fit and how to weigh. Each field has a setter that chains:
//! `FitOptions::default().layers(3).seed(7)`.

use crate::abi::*;
use crate::memory::defaults;
use crate::Result;

impl FitOptions {
    /// The options of a preset.
    pub fn preset(preset: Preset) -> Self {
        // SAFETY: `size` is that of `options`.
        defaults(|size, options| unsafe { evenly_fit_options_init(preset.0, size, options) })
    }

    /// The coarser density that suits selection.
    pub fn for_selection() -> Self {
        // SAFETY: `size` is that of `options`.
        defaults(|size, options| unsafe { evenly_select_fit_options_init(size, options) })
    }
}

impl Default for FitOptions {
    fn default() -> Self {
        Self::preset(Preset::DEFAULT)
    }
}

impl WeightOptions {
    /// As `tau`: the largest up to 1 that keeps `ess_fraction`.
    pub const TAU_AUTO: f64 = TAU_AUTO;

    /// The options of a preset.
    pub fn preset(preset: Preset) -> Self {
        // SAFETY: `size` is that of `options`.
        defaults(|size, options| unsafe { evenly_weight_options_init(preset.0, size, options) })
    }

    /// The bolder options that suit selection, for densities under a model's `reducer`.
    pub fn for_selection(reducer: Reducer) -> Result<Self> {
        let size = core::mem::size_of::<Self>();
        // SAFETY: `size` is that of `options`.
        crate::memory::output(|options| unsafe {
            evenly_select_options_init(reducer.0, size, options)
        })
    }
}

impl Default for WeightOptions {
    fn default() -> Self {
        Self::preset(Preset::DEFAULT)
    }
}

impl Default for TuneOptions {
    /// As for [`Job::TUNE`]: the method shortcut is tried, which the C struct's defaults leave out.
    fn default() -> Self {
        // SAFETY: `size` is that of `options`.
        defaults::<Self>(|size, options| unsafe { evenly_tune_options_init(size, options) })
            .shortcut(1)
    }
}

macro_rules! default_by {
    ($($options:ty = $init:ident,)*) => {$(
        impl Default for $options {
            fn default() -> Self {
                // SAFETY: `size` is that of `options`.
                defaults(|size, options| unsafe { $init(size, options) })
            }
        }
    )*};
}
default_by! {
    AuditOptions = evenly_audit_options_init,
    SelectionOptions = evenly_selection_options_init,
    CollectorOptions = evenly_collector_options_init,
    WeighingOptions = evenly_weighing_options_init,
    Options = evenly_risk_options_init,
    RawLoadOptions = evenly_load_options_init,
}
