//! Labels, and the class numbers that the library takes for them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ffi::CString;
use std::fmt::Display;

use crate::memory::{int, Address, Char};
use crate::{Error, Model, Result, Status};

/// One label for each row.
#[derive(Clone, Debug)]
pub struct Labels {
    names: Option<Vec<String>>,
    numbers: Vec<i32>,
}

fn as_number(name: &str) -> Option<f64> {
    name.parse().ok().filter(|number: &f64| number.is_finite())
}

impl Labels {
    /// Labels of any type, such as integers or text. What they display as becomes the name of
    /// their class, and is stored in a fitted model. Classes are numbered as by the `evenly`
    /// program: in numerical order if all names are numbers, otherwise in the order of their bytes.
    pub fn new<T: Display>(labels: impl IntoIterator<Item = T>) -> Self {
        let labels: Vec<String> = labels.into_iter().map(|label| label.to_string()).collect();
        let mut names = Vec::from_iter(BTreeSet::from_iter(&labels).into_iter().cloned());
        if names.iter().all(|name| as_number(name).is_some()) {
            let value = |name| as_number(name).unwrap_or_default();
            let mut keyed: Vec<_> = names.iter().map(|name| (value(name), name.clone())).collect();
            keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
            names = keyed.into_iter().map(|(_, name)| name).collect();
        }
        let number_of: HashMap<&String, i32> = names.iter().zip(0..).collect();
        let numbers = labels.iter().map(|label| number_of[label]).collect();
        let names = Some(names);
        Self { names, numbers }
    }

    /// Class numbers from 0, which are passed on as they are.
    pub fn from_class_numbers(numbers: impl Into<Vec<i32>>) -> Self {
        Self { names: None, numbers: numbers.into() }
    }

    /// The name of each class, unless the labels were given as class numbers.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// The class number of each row.
    pub fn class_numbers(&self) -> &[i32] {
        &self.numbers
    }

    pub(crate) fn classes(&self) -> i32 {
        let largest = self.numbers.iter().max();
        largest.map_or(0, |number| number.saturating_add(1)).max(1)
    }

    /// Each row's number among other classes; where those have no names, a label is the number.
    pub(crate) fn numbered_by(&self, known: Option<&[impl AsRef<str>]>) -> Result<Cow<'_, [i32]>> {
        let Some(names) = &self.names else {
            return Ok(Cow::Borrowed(&self.numbers));
        };
        let known: Option<HashMap<&str, i32>> =
            known.map(|known| known.iter().map(AsRef::as_ref).zip(0..).collect());
        let find = |name: &String| match &known {
            Some(known) => known.get(name.as_str()).copied(),
            None => name.parse().ok(),
        };
        let found: Vec<_> = names.iter().map(find).collect();
        let renumber = |(row, &class): (usize, &i32)| {
            found[class as usize].ok_or_else(|| unknown(row, &names[class as usize]))
        };
        self.numbers.iter().enumerate().map(renumber).collect()
    }
}

fn unknown(row: usize, name: &str) -> Error {
    let message = format_args!(
        "row {row} has the label {name:?}, which is not among the fitted classes; drop the row or \
         fit again"
    );
    Error::new(Status::UNKNOWN_LABEL, message).at_row(row)
}

impl Model<'_> {
    /// Each row's class number in this model. A model without class names takes the labels
    /// themselves as its class numbers.
    pub fn class_numbers(&self, labels: &Labels) -> Result<Vec<i32>> {
        let classes = self.info().classes as usize;
        if classes == 0 {
            let message = format_args!("the model was fitted without labels; pass None");
            return Err(Error::new(Status::BAD_ARGUMENT, message));
        }
        let names = (0..classes).map(|number| self.class(number).map(|class| class.name));
        let names: Option<Vec<&str>> = names.collect::<Result<_>>()?;
        labels.numbered_by(names.as_deref()).map(Cow::into_owned)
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

    /// The array, from which the library will read `needed` names; NULL if there are none.
    pub fn address(&self, what: &str, needed: usize) -> Result<Address<*const Char>> {
        let starts = Some(&self.starts[..]).filter(|starts| !starts.is_empty());
        crate::memory::optional(what, starts, needed).map(Address)
    }
}
