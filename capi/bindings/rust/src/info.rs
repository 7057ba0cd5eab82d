//! What the library says about models, weights and work under way.

use crate::memory::{Address, Char};
use crate::{Kernels, LabelRule, Reducer, Scaling, Warnings};

c_sized! {
    /// A model's shape and calibration.
    pub struct ModelInfo = evenly_model_info {
        /// Of the saved bytes.
        pub format_version: i32,
        /// Of a row.
        pub columns: i32,
        /// Of a row's coordinates; 0 if all fitted rows were equal.
        pub dimensions: i32,
        /// 0 if fitted without labels.
        pub classes: i32,
        /// Never `AUTO`.
        pub reducer: Reducer,
        /// How coordinates are scaled.
        pub scaling: Scaling,
        /// 0 where a Gaussian or a mixture stands in for the flow.
        pub layers: i32,
        /// The widest hidden layer.
        pub hidden: i32,
        /// Never `AUTO`.
        pub kernels: Kernels,
        /// What labels do to the weights.
        pub label_rule: LabelRule,
        /// Raised in fitting.
        pub warnings: Warnings,
        /// Unmasked weights, biases and label weights.
        pub parameters: i64,
        /// 0 for an imported flow, which cannot weigh yet.
        pub calibration_rows: i64,
        /// Weights go as `density^-tau`. This and the next three are NaN until calibrated.
        pub tau: f64,
        /// The effective share of the calibration rows.
        pub ess_fraction: f64,
        /// The largest that any row can get.
        pub max_weight: f64,
        /// Among the calibration rows.
        pub lowest_log_density: f64,
        /// A row; NaN if none was held out.
        pub held_out_log_likelihood: f64,
    }
}

c_choice! {
    /// What a model does with a column.
    pub struct ColumnUse(i32) = EVENLY_COLUMN {
        /// It counts.
        USED = 0,
        /// Left out: it had one value.
        CONSTANT = 1,
        /// Left out: other columns determine it.
        DEPENDENT = 2,
    }
}

c_sized! {
    pub(crate) struct RawColumnInfo = evenly_column_info {
        pub r#use: ColumnUse,
        pub step: f64,
        pub name: Address<Char>,
    }
}

c_sized! {
    pub(crate) struct RawClassInfo = evenly_class_info {
        pub known: i32,
        pub rows: i64,
        pub name: Address<Char>,
    }
}

/// One of a model's columns.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ColumnInfo<'a> {
    /// `None` if the model was fitted without names.
    pub name: Option<&'a str>,
    /// What the model does with it.
    pub usage: ColumnUse,
    /// The width of the noise that dequantised it in training, or 0.
    pub step: f64,
}

/// One of a model's classes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClassInfo<'a> {
    /// `None` if the model was fitted without names.
    pub name: Option<&'a str>,
    /// False if its rows are refused, because there were none in fitting.
    pub known: bool,
    /// In calibration.
    pub rows: i64,
}

c_sized! {
    /// How even a set of weights is.
    pub struct WeightSummary = evenly_weight_summary {
        /// What deserves a look.
        pub warnings: Warnings,
        /// Weights go as `density^-tau`.
        pub tau: f64,
        /// `(sum w)^2 / (n sum w^2)`.
        pub ess_fraction: f64,
        /// Of the total weight, held by rows at the cap.
        pub capped_share: f64,
        /// The largest that any row, seen or not, can get.
        pub max_weight: f64,
        /// Rows at the cap.
        pub capped_rows: i64,
        /// 0 without labels.
        pub classes: i64,
        pub(crate) class_capacity: i64,
        pub(crate) class_shares: Address<f64>,
    }
}

c_choice! {
    /// A part of a long job.
    pub struct Stage(i32) = EVENLY_STAGE {
        /// Reading every row, and drawing the sample.
        CHECK = 0,
        /// Fitting the reducer and the scaling.
        REDUCE = 1,
        /// Training the flow.
        TRAIN = 2,
        /// Scoring every row, and setting the weights.
        CALIBRATE = 3,
        /// Training the out-of-fold flows.
        FOLDS = 4,
        /// Trying weights on a downstream model.
        PROBE = 5,
        /// Choosing rows.
        SELECT = 7,
        /// Nothing is left.
        DONE = 6,
    }
}

c_sized! {
    /// Where a long job stands after a step.
    pub struct Progress = evenly_progress {
        done: i32,
        /// The part under way.
        pub stage: Stage,
        /// Epochs finished.
        pub epoch: i32,
        /// A guess at the share of the work done; never falls.
        pub fraction: f64,
        /// A row, in the last finished epoch; NaN before it.
        pub training_log_likelihood: f64,
        /// The same for the held-out rows.
        pub held_out_log_likelihood: f64,
    }
}

impl Progress {
    /// Whether no step is left.
    pub fn is_done(&self) -> bool {
        self.done != 0
    }
}
