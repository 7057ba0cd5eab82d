//! Finding a model's columns among those of another table.

use crate::abi::*;
use crate::labels::Names;
use crate::memory::{int, Blank, Memory};
use crate::{Error, Matrix, Model, Result};

fn columns(names: &Names, count: usize) -> Result<RawColumns> {
    let mut raw = RawColumns::blank();
    (raw.count, raw.names) = (int(count), names.address("names", count)?);
    Ok(raw)
}

impl Model<'_> {
    /// For each of the model's columns, its place among `names`. A model without names takes them
    /// in order, apart from an index.
    pub fn columns_in(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        let count = self.info().columns as usize;
        let own = (0..count).map(|number| self.column(number).map(|column| column.name));
        let own: Option<Vec<&str>> = own.collect::<Result<_>>()?;
        let (own, others) = (Names::new(own.as_deref())?, Names::new(Some(names))?);
        let (wanted, offered) = (columns(&own, count)?, columns(&others, names.len())?);
        let (mut chosen, mut found) = (vec![0; names.len()], 0);
        // SAFETY: there is room for every column on offer.
        unsafe {
            let scratch =
                Memory::sized_by(|size| evenly_columns_match_size(&offered, &wanted, size))?;
            let Memory { start, size, .. } = scratch;
            evenly_columns_match(&offered, &wanted, start, size, chosen.as_mut_ptr(), &mut found)?;
        }
        Ok(chosen[..found as usize].iter().map(|&place| place as usize).collect())
    }

    /// The values of rows whose columns have these names, in the model's columns, row after row.
    pub fn arrange(&self, rows: Matrix, names: &[impl AsRef<str>]) -> Result<Vec<f64>> {
        if rows.table.is_some() {
            let message = format_args!("these rows are a table's; build it `like` the model");
            return Err(Error::new(Status::BAD_ARGUMENT, message));
        }
        crate::memory::check_length("names", names.len(), rows.columns())?;
        let chosen = self.columns_in(names)?;
        let cells = (0..rows.rows()).flat_map(|i| chosen.iter().map(move |&j| rows.get(i, j)));
        Ok(cells.flatten().collect())
    }
}
