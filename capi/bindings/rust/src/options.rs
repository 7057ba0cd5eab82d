//! How to fit and how to weigh. Each field has a setter that chains:
//! `FitOptions::default().layers(3).seed(7)`.

use crate::memory::{defaults, Address, Char};
use crate::Result;

c_choice! {
    /// A set of options to start from.
    pub struct Preset(i32) = EVENLY_PRESET {
        /// What works best in general.
        DEFAULT = 0,
        /// The paper's recipe as printed; its weights often collapse.
        PAPER = 1,
    }
}

c_choice! {
    /// An instruction set.
    pub struct Kernels(i32) = EVENLY_KERNELS {
        /// The widest that runs here.
        AUTO = 0,
        /// No vector instructions.
        SCALAR = 1,
        /// Any x86-64.
        SSE2 = 2,
        /// x86-64 with AVX2 and FMA.
        AVX2 = 3,
        /// x86-64 with AVX-512.
        AVX512 = 4,
        /// 64-bit Arm.
        NEON = 5,
    }
}

c_choice! {
    /// What maps a row to the coordinates whose density is fitted.
    pub struct Reducer(i32) = EVENLY_REDUCE {
        /// None for narrow rows, otherwise PCA.
        AUTO = 0,
        /// The columns themselves.
        NONE = 1,
        /// Principal components.
        PCA = 2,
        /// UMAP. Fitting it needs BLAS.
        UMAP = 3,
    }
}

c_choice! {
    /// Whether a reducer may compare the columns' sizes.
    pub struct Units(i32) = EVENLY_UNITS {
        /// Decided from the columns' spreads.
        AUTO = 0,
        /// Pixels, embeddings: columns keep their relative sizes.
        SHARED = 1,
        /// Tables: each column is divided by its spread first.
        MIXED = 2,
    }
}

c_choice! {
    /// How coordinates are scaled for the flow. The density accounts for it.
    pub struct Scaling(i32) = EVENLY_SCALE {
        /// Median and quartiles, with far tails drawn in.
        ROBUST = 0,
        /// Mean and standard deviation.
        ZSCORE = 1,
        /// Centred and divided by the largest row norm.
        MAX_NORM = 2,
    }
}

c_choice! {
    /// What labels do to the weights.
    pub struct LabelRule(i32) = EVENLY_LABELS {
        /// `p(x|y)^-tau`, capped in each class; equal class totals.
        BALANCED = 0,
        /// `(p(x|y) p(y))^-tau`, capped over all rows, divided by `p(y)`.
        PAPER = 1,
        /// `(p(x) / p(x|y))^tau`, otherwise as balanced.
        RATIO = 2,
    }
}

c_options! {
    /// How a density is fitted. `Debug` shows the defaults.
    pub struct FitOptions = evenly_fit_options {
        /// What maps rows to coordinates.
        pub reducer: Reducer,
        /// Of the reducer's output; 0 for its usual number.
        pub dimensions: i32,
        /// Whether the reducer may compare the columns' sizes.
        pub units: Units,
        /// How coordinates are scaled.
        pub scaling: Scaling,
        /// Of the flow.
        pub layers: i32,
        /// The width of each layer's network.
        pub hidden: i32,
        /// Rows in a gradient step; 0 chooses by the number of rows.
        pub batch_size: i32,
        /// The most passes over the training rows.
        pub max_epochs: i32,
        /// Epochs to wait for a better held-out likelihood.
        pub patience: i32,
        /// From 2, also train this many flows for out-of-fold results.
        pub folds: i32,
        /// The instruction set.
        pub kernels: Kernels,
        /// The most that a step will use. Results do not depend on it.
        pub threads: i32,
        /// The number of classes where labels are class numbers; 0 is the largest plus one.
        pub classes: i32,
        /// Train on at most this many rows, stratified by class.
        pub sample_rows: i64,
        /// About how many rows a step handles. Results do not depend on it.
        pub step_rows: i64,
        /// Fixes every random choice.
        pub seed: u64,
        /// Adam's; 0 chooses by the size of the flow.
        pub learning_rate: f64,
        /// Applied after every third epoch without progress.
        pub learning_rate_decay: f64,
        /// With 0, train for `max_epochs` and keep the last.
        pub held_out_fraction: f64,
        pub(crate) column_names: Address<*const Char>,
        pub(crate) class_names: Address<*const Char>,
    }
}

c_options! {
    /// How densities become weights. `Debug` shows the defaults.
    pub struct WeightOptions = evenly_weight_options {
        /// What labels do.
        pub label_rule: LabelRule,
        /// Weights go as `density^-tau`. See [`WeightOptions::TAU_AUTO`].
        pub tau: f64,
        /// The effective share of the rows that an automatic `tau` keeps.
        pub ess_fraction: f64,
        /// Weights are capped at this quantile.
        pub cap_quantile: f64,
        /// This share of the most extreme rows gets less weight, not more.
        pub junk_fraction: f64,
    }
}

c_calls! {
    fn evenly_fit_options_init(preset: Preset, size: usize, options: &mut FitOptions);
    fn evenly_weight_options_init(preset: Preset, size: usize, options: &mut WeightOptions);
    fn evenly_select_fit_options_init(size: usize, options: &mut FitOptions);
    fn evenly_select_options_init(reducer: Reducer, size: usize, options: &mut WeightOptions);
}

impl FitOptions {
    /// The options of a preset.
    pub fn preset(preset: Preset) -> Self {
        // SAFETY: `size` is that of `options`.
        defaults(|size, options| unsafe { evenly_fit_options_init(preset, size, options) })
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
    pub const TAU_AUTO: f64 = -1.0;

    /// The options of a preset.
    pub fn preset(preset: Preset) -> Self {
        // SAFETY: `size` is that of `options`.
        defaults(|size, options| unsafe { evenly_weight_options_init(preset, size, options) })
    }

    /// The bolder options that suit selection, for densities under a model's `reducer`.
    pub fn for_selection(reducer: Reducer) -> Result<Self> {
        let size = core::mem::size_of::<Self>();
        // SAFETY: `size` is that of `options`.
        crate::memory::output(|options| unsafe {
            evenly_select_options_init(reducer, size, options)
        })
    }
}

impl Default for WeightOptions {
    fn default() -> Self {
        Self::preset(Preset::DEFAULT)
    }
}
