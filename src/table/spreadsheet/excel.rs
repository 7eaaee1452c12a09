//! Excel's three formats, through calamine.

use std::io::Cursor;

use calamine::{
    DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions, Xlsb, Xlsx,
};

use super::cells::{RowBuilder, clock_text, number_text};
use super::{Sheet, Source, damaged};
use crate::Result;
use crate::table::grid::Grid;
use crate::table::limits;

pub(super) struct Workbook<'a>(Sheets<Source<'a>>);

// calamine's own choice of format would hide why a file failed to open.
impl<'a> Workbook<'a> {
    pub fn of_zip(bytes: &'a [u8], is_binary: bool) -> Result<Self> {
        Ok(Self(match is_binary {
            true => Sheets::Xlsb(Xlsb::new(Cursor::new(bytes)).map_err(damaged)?),
            false => Sheets::Xlsx(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?),
        }))
    }

    pub fn of_compound_file(bytes: &'a [u8]) -> Result<Self> {
        let mut options = XlsOptions::default();
        options.max_cells = limits::XLS_CELLS.most;
        match Xls::new_with_options(Cursor::new(bytes), options) {
            Ok(workbook) => Ok(Self(Sheets::Xls(workbook))),
            Err(XlsError::CellLimitExceeded { .. }) => Err(limits::XLS_CELLS.passed()),
            Err(cause) => Err(damaged(cause)),
        }
    }

    pub fn sheets(&self) -> Vec<Sheet> {
        let worksheets = self.0.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        worksheets
            .map(|sheet| Sheet { name: sheet.name.clone(), is_visible: sheet.visible == SheetVisible::Visible })
            .collect()
    }

    /// Cell by cell where the format allows, which never allocates the empty space around a far-off cell.
    pub fn grid(&mut self, name: &str) -> Result<Grid> {
        let mut rows = RowBuilder::default();
        let mut put = |(row, column): (u32, u32), text: &str| rows.put(row as usize, column as usize, text);
        match &mut self.0 {
            Sheets::Xlsx(workbook) => {
                let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
                    let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
                    put(cell.get_position(), &text(cell.get_value(), format.map_or("", |format| &format.format_code)))?;
                }
            }
            Sheets::Xlsb(workbook) => {
                let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell().map_err(damaged)? {
                    put(cell.get_position(), &text(cell.get_value(), ""))?;
                }
            }
            workbook => {
                let range = workbook.worksheet_range(name).map_err(damaged)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    put((top + row as u32, left + column as u32), &owned_text(value, ""))?;
                }
            }
        }
        rows.finish()
    }
}

fn text<'a>(value: &'a DataRef, format: &str) -> std::borrow::Cow<'a, str> {
    match value {
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) => text.into(),
        other => owned_text(&other.clone().into(), format).into(),
    }
}

fn owned_text(value: &calamine::Data, format: &str) -> String {
    use calamine::Data;
    match value {
        Data::Float(number) => number_text(*number, format),
        Data::Int(number) if !format.is_empty() => number_text(*number as f64, format),
        Data::DateTime(moment) => moment_text(moment),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        other => other.to_string(),
    }
}

fn moment_text(moment: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..LAST_DAY).contains(&days) {
        return days.to_string();
    }
    if moment.is_duration() || days < 1.0 {
        return clock_text(days * 86_400.0);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if days.fract() == 0.0 { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }
}
