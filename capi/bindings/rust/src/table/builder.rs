//! Putting a table together, in memory of its own.

use super::{size_for, Column, Like, Table};
use crate::abi::*;
use crate::labels::Names;
use crate::memory::{long, Memory};
use crate::Result;

/// A table's columns and options. `'a` is the life of its values, and `'l` that of its [`Like`].
#[derive(Debug)]
#[must_use]
pub struct TableBuilder<'a, 'l> {
    names: Vec<String>,
    columns: Vec<Column<'a>>,
    roles: Vec<(String, Kind)>,
    only_roles: bool,
    missing_values: Vec<String>,
    like: Like<'l>,
}

impl<'a> Table<'a> {
    /// A table with no columns yet.
    pub fn builder<'l>() -> TableBuilder<'a, 'l> {
        TableBuilder {
            names: Vec::new(),
            columns: Vec::new(),
            roles: Vec::new(),
            only_roles: false,
            missing_values: Vec::new(),
            like: Like::nothing(),
        }
    }
}

impl<'a, 'l> TableBuilder<'a, 'l> {
    /// Adds a column. An Arrow struct adds its children, under their own names.
    pub fn column(mut self, name: impl Into<String>, values: impl Into<Column<'a>>) -> Self {
        self.names.push(name.into());
        self.columns.push(values.into());
        self
    }

    /// Gives a kind to the column of that name; [`Kind::UNUSED`] leaves it out.
    pub fn role(mut self, column: impl Into<String>, kind: Kind) -> Self {
        self.roles.push((column.into(), kind));
        self
    }

    /// Leaves out every column that has no role. [`Kind::FEATURE`] is a role that guesses the kind.
    pub fn only_roles(self) -> Self {
        Self { only_roles: true, ..self }
    }

    /// Adds spellings of a gap, such as `"?"` or `-9999`, for every column.
    pub fn missing_values(mut self, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.missing_values.extend(values.into_iter().map(|value| value.to_string()));
        self
    }

    /// Finds the features of a model, a table or a collector by name, and guesses nothing.
    pub fn like(self, other: impl Into<Like<'l>>) -> Self {
        Self { like: other.into(), ..self }
    }

    /// Starts the table, for [`Table::step`].
    pub fn start(self) -> Result<Table<'a>> {
        self.names.iter().zip(&self.columns).try_for_each(|(name, column)| column.check(name))?;
        let (named, kinds): (Vec<_>, Vec<_>) = self.roles.into_iter().unzip();
        let (names, named) = (Names::new(Some(&self.names))?, Names::new(Some(&named))?);
        let missing = Names::new(Some(&self.missing_values))?;
        let sources = self.columns.iter().zip(names.starts());
        let sources = Vec::from_iter(sources.map(|(column, &name)| column.source(name)));
        let role = |(&column, kind): (_, Kind)| RawRole { column, kind: kind.0.into() };
        let roles = Vec::from_iter(named.starts().iter().zip(kinds).map(role));
        let mut options = self.like.options;
        (options.roles.0, options.role_count) = (roles.as_ptr(), long(roles.len()));
        options.only_roles = self.only_roles.into();
        options.missing_values.0 = missing.starts().as_ptr();
        options.missing_count = missing.count().into();
        // SAFETY: names and options are copied, and the table is given its columns.
        let mut table = unsafe {
            Table::open(&sources, &options, Memory::allocate(size_for(&sources, &options)?)?)?
        };
        table._columns = self.columns;
        Ok(table)
    }

    /// Starts the table, and runs all its steps.
    pub fn finish(self) -> Result<Table<'a>> {
        self.start()?.finish()
    }
}
