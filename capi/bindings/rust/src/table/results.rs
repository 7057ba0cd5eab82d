//! What a finished table says of its columns and cells.

use core::ops::Range;

use super::Table;
use crate::abi::*;
use crate::memory::{int, long, output, text, valid_prefix, writable};
use crate::Result;

/// One of a table's columns, a feature or not.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct TableColumn<'a> {
    /// A place in an Arrow list is named as `"name[0]"`.
    pub name: &'a str,
    /// A number, a category, a time, or unused.
    pub kind: Kind,
    /// Of a feature.
    pub gaps: usize,
    /// Of a category, with a gap counted as one; otherwise 0.
    pub levels: usize,
    /// What a user should be told of it.
    pub note: Note,
    message: [u8; 256],
}

impl TableColumn<'_> {
    /// The note in words, or empty.
    pub fn message(&self) -> &str {
        valid_prefix(self.message.split(|&byte| byte == 0).next().unwrap_or_default())
    }
}

impl core::fmt::Debug for TableColumn<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        let Self { name, kind, gaps, levels, note, .. } = self;
        write!(f, "{name:?}: {kind:?}, {gaps} gaps, {levels} levels, note {note:?}")
    }
}

impl Table<'_> {
    /// The number of columns, features or not.
    pub fn column_count(&self) -> Result<usize> {
        Ok(self.describe()?.columns as usize)
    }

    /// Describes a column, by its number from 0.
    pub fn column(&self, number: usize) -> Result<TableColumn<'_>> {
        // SAFETY: the name lies in the table's memory.
        unsafe {
            let RawTableColumn { name, kind, gaps, levels, note, message, .. } =
                output(|raw| evenly_table_describe_column(self.handle, int(number), raw))?;
            let name = text(name.0).unwrap_or_default();
            Ok(TableColumn {
                name,
                kind,
                gaps: gaps as usize,
                levels: levels as usize,
                note,
                message,
            })
        }
    }

    /// For each feature, its number among all columns.
    pub fn places(&self) -> Result<&[i32]> {
        let info = self.describe()?;
        // SAFETY: a finished table has some features, whose places lie in its memory.
        Ok(unsafe { core::slice::from_raw_parts(info.places.0, info.rows.columns as usize) })
    }

    /// Writes the features of some rows, row after row: numbers, times in seconds, the keys of
    /// categories, and NaN for gaps. A model fitted to the table takes a matrix of these too.
    pub fn read_into(&self, rows: Range<usize>, values: &mut [f64]) -> Result<()> {
        let out = writable("values", values, self.value_count(&rows)?)?;
        // SAFETY: the length was checked.
        unsafe { evenly_table_read(self.handle, long(rows.start), long(rows.len()), out) }
    }

    fn value_count(&self, rows: &Range<usize>) -> Result<usize> {
        Ok(rows.len().saturating_mul(self.places()?.len()))
    }

    /// Writes a cell of any column as text, and gives it; or `None` where the column has no value.
    /// If `room` is short, see [`Error::needed_bytes`](crate::Error::needed_bytes).
    pub fn cell_into<'t>(
        &self,
        row: usize,
        column: usize,
        room: &'t mut [u8],
    ) -> Result<Option<&'t str>> {
        let (start, size) = (room.as_mut_ptr().cast(), room.len());
        // SAFETY: the size is the slice's.
        let length: i64 = output(|length| unsafe {
            evenly_table_cell(self.handle, long(row), int(column), start, size, length)
        })?;
        Ok(usize::try_from(length).ok().map(|length| valid_prefix(&room[..length])))
    }
}

#[cfg(feature = "std")]
impl Table<'_> {
    /// Describes every column.
    pub fn columns(&self) -> Result<Vec<TableColumn<'_>>> {
        (0..self.column_count()?).map(|number| self.column(number)).collect()
    }

    /// A sentence for each column that has a note, such as that it was left out.
    pub fn warnings(&self) -> Result<Vec<String>> {
        let noted = self.columns()?.into_iter().filter(|column| column.note != Note::NONE);
        Ok(noted.map(|column| column.message().to_owned()).collect())
    }

    /// What [`Table::read_into`] writes.
    pub fn read(&self, rows: Range<usize>) -> Result<Vec<f64>> {
        let mut values = crate::memory::zeros(self.value_count(&rows)?)?;
        self.read_into(rows, &mut values)?;
        Ok(values)
    }

    /// What [`Table::cell_into`] gives.
    pub fn cell(&self, row: usize, column: usize) -> Result<Option<String>> {
        let needed = self.cell_into(row, column, &mut [0]).err().and_then(|e| e.needed_bytes());
        let mut room = crate::memory::zeros(needed.unwrap_or(1) as usize)?;
        Ok(self.cell_into(row, column, &mut room)?.map(String::from))
    }
}
