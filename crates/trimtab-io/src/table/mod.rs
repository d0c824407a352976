//! Tables as people save them: delimited text or a workbook, with titles, totals and local ways to write numbers.
//!
//! ```
//! use trimtab_io::table::{NumberOptions, Table, TableOptions, Unit};
//!
//! let table = Table::from_bytes("hosts.csv", "Fleet\n\nHost;Disk (TB)\n007;2,5\n", &TableOptions::default())?;
//! assert_eq!(table.column("host")?.text(0), "007");
//! let disk = table.column("disk_tb")?.numbers(&NumberOptions::default(), &mut Default::default());
//! assert_eq!(disk.in_unit(Unit::BYTE), [2.5e12]);
//! # Ok::<(), trimtab_model::Invalid>(())
//! ```

mod aligned;
mod delimited;
mod formulas;
mod grid;
pub(crate) mod header;
mod layout;
mod lookalikes;
mod notation;
mod number_format;
mod numbers;
mod workbook;

use std::path::Path;
use std::sync::OnceLock;

pub use delimited::parse_delimiter;
use grid::{Grid, Stored};
use header::Header;
pub(crate) use lookalikes::first_lookalike;
pub use notation::Decimal;
pub use numbers::{NumberOptions, Numbers};
pub use trimtab_model::Unit;
use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::{Diagnostic, Invalid};
pub use workbook::MAX_WORKBOOK_BYTES;

use crate::source;

/// The most columns in a table.
pub const MAX_COLUMNS: usize = 16_384;

pub(crate) const UNCALCULATED: &str =
    "this formula was never calculated; recalculate the workbook in a spreadsheet and save it, or write the value";

/// What a file may leave open. Whatever is not set is worked out from the file, or else refused.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// Headers that are hoped for. They help to find the header row and the sheet, and none has to be there.
    pub columns: Vec<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// The character between cells. A space stands for columns that are lined up.
    pub delimiter: Option<u8>,
    /// The encoding of text that has no byte-order mark, such as `windows-1251`.
    pub encoding: Option<String>,
    /// The mark before a number's fraction.
    pub decimal: Option<Decimal>,
    /// The line of the header, from 1.
    pub header_row: Option<usize>,
    /// Texts that stand for an empty cell, such as `N/A`.
    pub empty: Vec<String>,
    /// Whether messages name a setting as a flag, `--decimal comma`, and not as a key, `decimal: comma`.
    pub flags: bool,
}

impl TableOptions {
    /// How the user would write a setting.
    fn setting(&self, key: &str, value: &str) -> String {
        if self.flags { format!("`--{key} {value}`") } else { format!("`{key}: {value}`") }
    }
}

/// Rows of text under a header.
#[derive(Debug)]
pub struct Table {
    name: String,
    options: TableOptions,
    grid: Grid,
    /// The header's row in the grid.
    header_row: usize,
    headers: Vec<Header>,
    /// The rows of the grid that hold data.
    rows: Vec<u32>,
    warnings: Vec<Diagnostic>,
    /// Texts that were found to stand for an empty cell, besides those of the options.
    also_empty: OnceLock<Vec<String>>,
}

impl Table {
    /// Reads a file, or standard input if `path` is `-`. It may be gzipped.
    pub fn open(path: impl AsRef<Path>, options: &TableOptions) -> Result<Self, Invalid> {
        let (name, bytes) = source::load(path.as_ref());
        let bytes = bytes.map_err(|invalid| in_table(invalid, &name))?;
        Self::from_bytes(name, bytes, options)
    }

    /// Reads the contents of a file, which messages call `name`.
    pub fn from_bytes(
        name: impl Into<String>,
        bytes: impl Into<Vec<u8>>,
        options: &TableOptions,
    ) -> Result<Self, Invalid> {
        let name = name.into();
        Self::read(name.clone(), bytes.into(), options).map_err(|invalid| in_table(invalid, &name))
    }

    fn read(name: String, bytes: Vec<u8>, options: &TableOptions) -> Result<Self, Invalid> {
        let bytes = source::unzip(bytes)?;
        let grid = match workbook::is_one(&bytes) {
            true => workbook::read(&bytes, options)?,
            false => delimited::read(&bytes, options)?,
        };
        let header_row = layout::find_header(&grid, options).map_err(|cause| Invalid::new("", cause))?.row;
        let mut found = Invalid::default();
        let rows = layout::data_rows(&grid, header_row, &mut found);
        if found.has_errors() {
            return Err(found);
        }
        let warnings = in_table(found, &name).warnings;
        let headers = grid.cells(header_row).map(Header::new).collect();
        Ok(Self {
            name,
            options: options.clone(),
            grid,
            header_row,
            headers,
            rows,
            warnings,
            also_empty: OnceLock::new(),
        })
    }

    /// Makes more texts stand for an empty cell. Only the first call counts.
    pub(crate) fn count_as_empty(&self, texts: &[String]) {
        self.also_empty.get_or_init(|| texts.to_vec());
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of rows that hold data.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there is only a header.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The rows that were passed over on weak evidence.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The columns that have a header.
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> + Clone {
        (0..self.headers.len()).map(|index| Column { table: self, index }).filter(|column| !column.header().is_empty())
    }

    /// The column with this header, or else with one that differs only in letter case, spaces and punctuation.
    pub fn find(&self, header: &str) -> Result<Option<Column<'_>>, Invalid> {
        let key = header::key(header);
        let mut found: Vec<_> = self.columns().filter(|column| column.header() == header).collect();
        if found.is_empty() && !key.is_empty() {
            found.extend(self.columns().filter(|column| header::key(column.header()) == key));
        }
        match found[..] {
            [first, second, ..] => {
                let message = format!("column {} has this header too; rename one of them", first.index + 1);
                Err(second.header_error(message).into())
            }
            _ => Ok(found.pop()),
        }
    }

    /// As [`find`](Self::find), for a column that must be there.
    pub fn column(&self, header: &str) -> Result<Column<'_>, Invalid> {
        self.find(header)?.ok_or_else(|| {
            let message = unknown("column", header, self.columns().map(|column| column.header()));
            self.error(self.header_row, 0, message).into()
        })
    }

    fn error(&self, grid_row: usize, column: usize, message: String) -> Diagnostic {
        let mut error = self.grid.diagnostic(grid_row, column, message);
        error.file = Some(self.name.clone());
        error
    }
}

fn in_table(mut invalid: Invalid, name: &str) -> Invalid {
    invalid.errors.iter_mut().chain(&mut invalid.warnings).for_each(|found| found.file = Some(name.to_owned()));
    invalid
}

/// One column of a [`Table`]. Rows are counted from 0, among those that hold data.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    table: &'a Table,
    index: usize,
}

impl PartialEq for Column<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.table, other.table) && self.index == other.index
    }
}

impl<'a> Column<'a> {
    pub(crate) fn table(self) -> &'a Table {
        self.table
    }

    /// Its header, as written.
    pub fn header(self) -> &'a str {
        self.table.grid.cell(self.table.header_row, self.index)
    }

    /// Its header in lower case and without a unit: `disk` for `Disk (GB)`, and `free_disk` for `freeDiskGb`.
    pub fn stem(self) -> &'a str {
        &self.table.headers[self.index].stem
    }

    /// The unit that its header names.
    pub fn unit(self) -> Option<Unit> {
        self.table.headers[self.index].unit
    }

    /// A cell, without the spaces around it.
    #[inline]
    pub fn text(self, row: usize) -> &'a str {
        let text = self.written(row);
        let mut empty = self.table.options.empty.iter().chain(self.table.also_empty.get().into_iter().flatten());
        if empty.any(|empty| empty == text) { "" } else { text }
    }

    /// The same, even if it stands for an empty cell.
    #[inline]
    pub(crate) fn written(self, row: usize) -> &'a str {
        self.table.grid.cell(self.table.rows[row] as usize, self.index)
    }

    /// All its cells.
    pub fn texts(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        (0..self.table.len()).map(move |row| self.text(row))
    }

    /// The line of the file, or the row of the sheet, that a row is in.
    pub fn line(self, row: usize) -> usize {
        self.table.grid.line(self.table.rows[row] as usize)
    }

    /// An error that names a cell.
    pub fn error(self, row: usize, message: impl AsRef<str>) -> Diagnostic {
        self.error_in(self.table.rows[row] as usize, message.as_ref())
    }

    /// An error that names the column.
    pub fn header_error(self, message: impl AsRef<str>) -> Diagnostic {
        self.error_in(self.table.header_row, message.as_ref())
    }

    fn error_in(self, grid_row: usize, message: &str) -> Diagnostic {
        self.table.error(grid_row, self.index, format!("column {}: {message}", quoted(self.header())))
    }

    /// Reports the cells that cannot be trusted as names: a spreadsheet's errors, its formulas without a result, the
    /// numbers that it has rounded, and those that a short row lacks.
    pub fn check_names(self, report: &mut Invalid) {
        const ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!"];
        const EXACT_DIGITS: usize = 15;
        let mut short_rows = Vec::new();
        for (row, text) in self.texts().enumerate() {
            if text.is_empty() && self.table.grid.is_cut_before(self.table.rows[row] as usize, self.index) {
                short_rows.push(row);
            } else if self.is_uncalculated(row) {
                report.error_with(|| self.error(row, UNCALCULATED));
            } else if text.starts_with('#') && ERRORS.contains(&text) {
                report.error_with(|| self.error(row, format!("{text} is a spreadsheet's error, and no name")));
            } else if text.len() > EXACT_DIGITS && self.is_typed(row) {
                let cause = format!("a workbook keeps only {EXACT_DIGITS} digits of a number; store this name as text");
                report.error_with(|| self.error(row, cause));
            }
        }
        if let [first, others @ ..] = &short_rows[..] {
            let others = if others.is_empty() { String::new() } else { format!(", like {} more", others.len()) };
            report
                .warn_with(|| self.error(*first, format!("the row ends before this cell{others}; it counts as empty")));
        }
    }

    /// Warns if two cells differ only in letter case, in a closing mark or in how their letters are encoded.
    pub fn warn_of_lookalikes(self, report: &mut Invalid) {
        if let Some((name, message)) = first_lookalike(self.texts())
            && let Some(row) = self.texts().position(|text| text == name)
        {
            report.warn_with(|| self.error(row, message));
        }
    }

    /// Whether a workbook stores the cell as a number.
    fn is_typed(self, row: usize) -> bool {
        matches!(self.stored(row), Stored::Number | Stored::Scaled)
    }

    /// Whether the cell is a workbook's formula that has no result.
    pub(crate) fn is_uncalculated(self, row: usize) -> bool {
        self.stored(row) == Stored::Uncalculated
    }

    #[inline]
    fn stored(self, row: usize) -> Stored {
        self.table.grid.stored(self.table.rows[row] as usize, self.index)
    }
}
