//! Options by name, for programs that take them from a user.

use crate::abi::*;
use crate::labels::Names;
use crate::memory::{long, output, text, Address, Blank};
use crate::{Model, Result};

/// The options of a [`Job`], whose documentation says which of them it takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct JobOptions {
    pub fit: FitOptions,
    pub weights: WeightOptions,
    pub weighing: WeighingOptions,
    pub selection: SelectionOptions,
    pub collector: CollectorOptions,
    pub audit: AuditOptions,
    pub tune: TuneOptions,
    pub risk: Options,
}

impl JobOptions {
    /// The job's defaults with settings laid over them, such as `[("reduce", "pca:8")]`.
    pub fn new(job: Job, settings: &[(&str, &str)]) -> Result<Self> {
        Self::read(job, settings, core::ptr::null())
    }

    /// The same for weighing by a number to predict, which has defaults of its own.
    pub fn for_regression(settings: &[(&str, &str)]) -> Result<Self> {
        Self::new(Job::WEIGH, &[settings, &[("regression", "1")]].concat())
    }

    /// The same for calibrating `model`, whose label rule is the default.
    pub fn for_calibrating(model: &Model, settings: &[(&str, &str)]) -> Result<Self> {
        Self::read(Job::CALIBRATE, settings, model.handle)
    }

    /// The same for a collector that has `model`, whose default method is rare.
    pub fn for_collecting(model: &Model, settings: &[(&str, &str)]) -> Result<Self> {
        Self::read(Job::COLLECT, settings, model.handle)
    }

    fn read(job: Job, settings: &[(&str, &str)], model: *const RawModel) -> Result<Self> {
        let texts = Vec::from_iter(settings.iter().flat_map(|&(name, value)| [name, value]));
        let pairs = Names::new(Some(&texts))?;
        let mut all = Self {
            fit: Blank::blank(),
            weights: Blank::blank(),
            weighing: Blank::blank(),
            selection: Blank::blank(),
            collector: Blank::blank(),
            audit: Blank::blank(),
            tune: Blank::blank(),
            risk: Blank::blank(),
        };
        let mut out = RawJobOptions::blank();
        (out.job, out.model) = (job, Address(model));
        (out.fit.0, out.weights.0) = (&mut all.fit as *mut _, &mut all.weights as *mut _);
        (out.tune.0, out.risk.0) = (&mut all.tune as *mut _, &mut all.risk as *mut _);
        out.weighing.0 = &mut all.weighing as *mut _;
        out.audit.0 = &mut all.audit as *mut _;
        out.selection.0 = &mut all.selection as *mut _;
        out.collector.0 = &mut all.collector as *mut _;
        let start = pairs.address("settings", texts.len())?.0.cast::<RawSetting>();
        // SAFETY: a setting is two pointers to text, and each struct knows its size.
        unsafe { evenly_options_set(start, long(settings.len()), &out)? };
        Ok(all)
    }
}

/// One line of the table of options.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Of its field.
    pub name: &'static str,
    /// What it does.
    pub help: &'static str,
    /// What it is about.
    pub topic: Topic,
    /// The values that it takes, in words.
    pub range: String,
    /// Its default in this job.
    pub default: String,
}

/// The options that a job takes.
pub fn options_of(job: Job) -> Result<Vec<OptionInfo>> {
    // SAFETY: the texts are static, or lie in the struct and end in NUL.
    let describe = |number| unsafe {
        let info: RawOptionInfo = output(|info| evenly_option_describe(job.0, number, info))?;
        let owned = |bytes: &[u8]| text(bytes.as_ptr().cast()).unwrap_or_default().to_owned();
        Ok(OptionInfo {
            name: text(info.name.0).unwrap_or_default(),
            help: text(info.help.0).unwrap_or_default(),
            topic: Topic(info.topic as u32),
            range: owned(&info.range),
            default: owned(&info.initial),
        })
    };
    // SAFETY: it takes a number.
    (0..unsafe { evenly_option_count(job.0) }).map(describe).collect()
}
