//! The two file formats. Numbers are written so that they read back exactly.

use std::fmt::{self, Display, Formatter};

use super::Document;

pub(super) struct Lp<'a>(pub &'a Document);
pub(super) struct Mps<'a>(pub &'a Document);

struct Number(f64);

impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Adding 0 turns -0 into 0.
        let value = self.0 + 0.0;
        if value == 0.0 || (1e-4..1e15).contains(&value.abs()) { write!(f, "{value}") } else { write!(f, "{value:e}") }
    }
}

impl Lp<'_> {
    /// Readers limit the length of a line.
    fn write_sum(&self, f: &mut Formatter<'_>, terms: impl Iterator<Item = (u32, f64)>) -> fmt::Result {
        for (at, (column, weight)) in terms.enumerate() {
            let (wrap, sign) = (if at > 0 && at % 4 == 0 { "\n  " } else { "" }, if weight < 0.0 { '-' } else { '+' });
            write!(f, "{wrap} {sign} {} {}", Number(weight.abs()), self.0.columns[column as usize])?;
        }
        Ok(())
    }
}

impl Display for Lp<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Document { program, columns, rows, comments } = self.0;
        comments.iter().try_for_each(|comment| writeln!(f, "\\ {comment}"))?;
        write!(f, "Minimize\n objective:")?;
        let costs = program.columns.iter().zip(0..).map(|(column, at)| (at, column.cost));
        // The last column is written even if it costs nothing, so that the sum is never empty.
        self.write_sum(f, costs.filter(|&(at, cost)| cost != 0.0 || at as usize + 1 == columns.len()))?;
        writeln!(f, "\nSubject To")?;
        for ((row, terms), name) in program.rows().zip(rows) {
            write!(f, " {name}:")?;
            self.write_sum(f, terms.iter().copied())?;
            writeln!(f, " {} {}", if row.is_equation { "=" } else { "<=" }, Number(row.limit))?;
        }
        writeln!(f, "Bounds")?;
        let mut named = program.columns.iter().zip(columns);
        named.clone().try_for_each(|(column, name)| {
            writeln!(f, " {} <= {name} <= {}", Number(column.low), Number(column.high))
        })?;
        writeln!(f, "Generals")?;
        named.try_for_each(|(column, name)| if column.is_integer { writeln!(f, " {name}") } else { Ok(()) })?;
        writeln!(f, "End")
    }
}

impl Display for Mps<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Document { program, columns, rows, comments } = self.0;
        comments.iter().try_for_each(|comment| writeln!(f, "* {comment}"))?;
        writeln!(f, "NAME trimtab FREE\nROWS\n N objective")?;
        for (row, name) in program.rows.iter().zip(rows) {
            writeln!(f, " {} {name}", if row.is_equation { 'E' } else { 'L' })?;
        }
        writeln!(f, "COLUMNS")?;
        // The last column is not an integer, so every run of integers is closed.
        let (by_column, mut in_integers) = (program.by_column(), false);
        for (at, (column, name)) in program.columns.iter().zip(columns).enumerate() {
            if std::mem::replace(&mut in_integers, column.is_integer) != column.is_integer {
                writeln!(f, " M{at} 'MARKER' '{}'", if in_integers { "INTORG" } else { "INTEND" })?;
            }
            if column.cost != 0.0 || by_column.row(at).is_empty() {
                writeln!(f, " {name} objective {}", Number(column.cost))?;
            }
            for &(row, weight) in by_column.row(at) {
                writeln!(f, " {name} {} {}", rows[row as usize], Number(weight))?;
            }
        }
        writeln!(f, "RHS")?;
        program.rows.iter().zip(rows).try_for_each(|(row, name)| writeln!(f, " RHS {name} {}", Number(row.limit)))?;
        writeln!(f, "BOUNDS")?;
        for (column, name) in program.columns.iter().zip(columns) {
            writeln!(f, " LO BOUND {name} {}\n UP BOUND {name} {}", Number(column.low), Number(column.high))?;
        }
        writeln!(f, "ENDATA")
    }
}
