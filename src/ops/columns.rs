//! The tables of reports.

use std::fmt;

/// Writes indented columns. The first is aligned right, the last is not padded, and empty ones are skipped.
pub fn write_table<const COLUMNS: usize>(
    rows: Vec<[String; COLUMNS]>,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max)
    });
    for row in &rows {
        let padded = row.iter().zip(widths).enumerate().filter(|(_, (_, width))| *width > 0);
        let line = padded.map(|(column, (text, width))| match column {
            0 => format!("  {text:>width$}"),
            _ if column + 1 == COLUMNS => format!("  {text}"),
            _ => format!("  {text:width$}"),
        });
        writeln!(out, "{}", line.collect::<String>().trim_end())?;
    }
    Ok(())
}
