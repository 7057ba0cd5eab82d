//! Labels, and the class numbers that the library takes for them.

use std::any::type_name;
use std::borrow::Cow;
use std::ffi::CString;
use std::fmt::Display;
use std::str::FromStr;

use crate::abi::*;
use crate::memory::{int, long, output, text, zeros, Address, Blank, Char, Memory};
use crate::{Collector, Error, Model, Result};

/// The labels as they were given. Numbers match more classes than their names do.
#[derive(Clone, Debug)]
enum Given {
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
    Integers(Vec<i64>),
    Texts(Vec<String>),
}

impl Given {
    /// `Display` is all that is asked of a label, so only its type's name tells a number.
    fn new<T>(texts: Vec<String>) -> Self {
        fn parsed<N: FromStr>(texts: &[String]) -> Option<Vec<N>> {
            texts.iter().map(|text| text.parse().ok()).collect()
        }
        let numbers = match type_name::<T>().trim_start_matches('&') {
            "f32" => parsed(&texts).map(Self::Singles),
            "f64" => parsed(&texts).map(Self::Doubles),
            "i8" | "i16" | "i32" | "i64" | "isize" | "u8" | "u16" | "u32" | "u64" | "usize" => {
                parsed(&texts).map(Self::Integers)
            }
            _ => None,
        };
        numbers.unwrap_or(Self::Texts(texts))
    }

    /// Gives `call` these labels as the library takes them.
    fn with_raw<T>(&self, call: impl FnOnce(&RawLabels) -> Result<T>) -> Result<T> {
        let names;
        let (kind, start, count) = match self {
            Self::Singles(all) => (Values::FLOAT32, all.as_ptr().cast(), all.len()),
            Self::Doubles(all) => (Values::FLOAT64, all.as_ptr().cast(), all.len()),
            Self::Integers(all) => (Values::INT64, all.as_ptr().cast(), all.len()),
            Self::Texts(all) => {
                names = Names::new(Some(all))?;
                (Values::TEXT, names.starts.as_ptr().cast(), all.len())
            }
        };
        let mut raw = RawLabels::blank();
        (raw.r#type, raw.values, raw.count) = (kind, Address(start), long(count));
        call(&raw)
    }

    /// The class numbers that `call` writes for these labels.
    fn numbers(&self, call: impl FnOnce(&RawLabels, *mut i32) -> Result<()>) -> Result<Vec<i32>> {
        self.with_raw(|raw| {
            let mut numbers = zeros(raw.count as usize)?;
            call(raw, numbers.as_mut_ptr())?;
            Ok(numbers)
        })
    }
}

/// One label for each row.
#[derive(Clone, Debug)]
pub struct Labels {
    given: Option<Given>,
    names: Option<Vec<String>>,
    numbers: Result<Vec<i32>>,
}

impl Labels {
    /// Labels of any type, such as numbers or text. What they display as becomes the name of their
    /// class, and is stored in a fitted model. Classes are numbered in numerical order if all names
    /// are numbers, otherwise in the order of their bytes. A NaN is a missing label: the first call
    /// that is given these labels fails, and names its row.
    pub fn new<T: Display>(labels: impl IntoIterator<Item = T>) -> Self {
        let given = Given::new::<T>(labels.into_iter().map(|label| label.to_string()).collect());
        let mut names = Vec::new();
        // SAFETY: there is room for each row's number, and the names are copied while they live.
        let numbers = given.numbers(|labels, numbers| unsafe {
            let memory = Memory::sized_by(|size| evenly_classes_find_size(labels, size))?;
            let found: RawClasses = output(|found| {
                evenly_classes_find(labels, memory.start, memory.size, found, numbers)
            })?;
            let name = |i| text(*found.names.0.add(i)).map(String::from);
            names.extend((0..found.count as usize).filter_map(name));
            Ok(())
        });
        Self { given: Some(given), names: Some(names), numbers }
    }

    /// Class numbers from 0, which are passed on as they are.
    pub fn from_class_numbers(numbers: impl Into<Vec<i32>>) -> Self {
        Self { given: None, names: None, numbers: Ok(numbers.into()) }
    }

    /// The name of each class, unless the labels were given as class numbers.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// The class number of each row; none if a label is missing.
    pub fn class_numbers(&self) -> &[i32] {
        self.numbers.as_deref().unwrap_or_default()
    }

    /// Whether they seem to be a number to predict, which [`weigh_targets`](crate::weigh_targets)
    /// is for. Taken for classes, such labels give weights near 1.
    pub fn are_targets(&self) -> Result<bool> {
        let Some(given) = &self.given else { return Ok(false) };
        // SAFETY: the scratch has the size that the library asked for.
        given.with_raw(|labels| unsafe {
            let scratch = Memory::sized_by(|size| evenly_classes_find_size(labels, size))?;
            let Memory { start, size, .. } = scratch;
            Ok(output(|answer| evenly_labels_are_targets(labels, start, size, answer))? != 0)
        })
    }

    /// The start of `count` class numbers, or NULL without labels.
    pub(crate) fn start(labels: Option<&Self>, what: &str, count: usize) -> Result<*const i32> {
        let numbers = labels.map(|labels| labels.numbers.as_deref().map_err(Error::clone));
        crate::memory::optional(what, numbers.transpose()?, count)
    }

    pub(crate) fn classes(&self) -> i32 {
        let largest = self.class_numbers().iter().max();
        largest.map_or(0, |number| number.saturating_add(1)).max(1)
    }

    pub(crate) fn own_classes(&self) -> Classes<'_> {
        let names = self.names().map(|names| names.iter().map(String::as_str).collect());
        Classes { count: self.classes(), names, loose: 0, open: 0 }
    }

    /// Each row's number among other classes.
    pub(crate) fn among(&self, classes: &Classes) -> Result<Cow<'_, [i32]>> {
        let Some(given) = &self.given else {
            return Ok(Cow::Borrowed(self.class_numbers()));
        };
        let names = Names::new(classes.names.as_deref())?;
        let mut known = RawClasses::blank();
        (known.count, known.loose, known.open) = (classes.count, classes.loose, classes.open);
        known.names = names.address("class names", classes.count as usize)?;
        // SAFETY: there is room for each row's number.
        let numbers = given.numbers(|labels, numbers| unsafe {
            let scratch = Memory::sized_by(|size| evenly_classes_match_size(&known, labels, size))?;
            evenly_classes_match(&known, labels, scratch.start, scratch.size, numbers)
        });
        numbers.map(Cow::Owned)
    }
}

/// As `evenly_classes`.
pub(crate) struct Classes<'a> {
    count: i32,
    names: Option<Vec<&'a str>>,
    loose: i32,
    pub open: i32,
}

impl Model<'_> {
    pub(crate) fn classes(&self) -> Result<Classes<'_>> {
        let count = self.info().classes;
        if count == 0 {
            let message = format_args!("the model was fitted without labels; pass None");
            return Err(Error::new(Status::BAD_ARGUMENT, message));
        }
        let names = (0..count as usize).map(|number| self.class(number).map(|class| class.name));
        let names = names.collect::<Result<_>>()?;
        Ok(Classes { count, names, loose: self.info().loose_labels, open: 0 })
    }

    /// Each row's class number in this model. A model without class names takes the labels
    /// themselves as its class numbers.
    pub fn class_numbers(&self, labels: &Labels) -> Result<Vec<i32>> {
        labels.among(&self.classes()?).map(Cow::into_owned)
    }
}

impl Collector<'_> {
    /// Each row's class number, by the collector's class names. Without names it takes the labels
    /// themselves as its class numbers.
    pub fn class_numbers(&self, labels: &Labels) -> Result<Vec<i32>> {
        let count = self.info()?.classes;
        if count == 0 {
            let message = format_args!("the collector has no classes; pass None");
            return Err(Error::new(Status::BAD_ARGUMENT, message));
        }
        let names = (0..count as usize).map(|number| self.class_name(number)).collect();
        labels.among(&Classes { count, names, loose: 0, open: 0 }).map(Cow::into_owned)
    }
}

/// Names as C strings, for the length of one call.
pub(crate) struct Names {
    _texts: Vec<CString>,
    starts: Vec<*const Char>,
}

impl Names {
    pub fn new(names: Option<&[impl AsRef<str>]>) -> Result<Self> {
        let convert = |name: &str| {
            CString::new(name).map_err(|_| {
                let message = format_args!("the name {name:?} holds a NUL; remove it");
                Error::new(Status::BAD_ARGUMENT, message)
            })
        };
        let texts = names.unwrap_or_default().iter().map(|name| convert(name.as_ref()));
        let texts: Vec<CString> = texts.collect::<Result<_>>()?;
        let starts = texts.iter().map(|text| text.as_ptr().cast()).collect();
        Ok(Self { _texts: texts, starts })
    }

    pub fn count(&self) -> i32 {
        int(self.starts.len())
    }

    /// Each name's start.
    pub fn starts(&self) -> &[*const Char] {
        &self.starts
    }

    /// The array, from which the library will read `needed` names; NULL if there are none.
    pub fn address(&self, what: &str, needed: usize) -> Result<Address<*const Char>> {
        let starts = Some(&self.starts[..]).filter(|starts| !starts.is_empty());
        crate::memory::optional(what, starts, needed).map(Address)
    }
}
