//! Workbooks: xlsx, xlsb, xls and ods. Dates become ISO 8601 text.

mod cells;
mod excel;
mod open_document;
#[cfg(test)]
mod tests;

use std::io::Cursor;

use zip::ZipArchive;

use super::grid::Grid;
use super::read::{Layout, pick};
use super::{limits, unreadable};
use crate::{Error, Result};

type Source<'a> = Cursor<&'a [u8]>;

const ZIP_START: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE_START: &[u8] = &[0xd0, 0xcf, 0x11, 0xe0];

struct Sheet {
    name: String,
    is_visible: bool,
}

/// Zip archives hold xlsx, xlsb and ods; compound files hold xls.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_START) || bytes.starts_with(COMPOUND_FILE_START)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause: String = cause.to_string().chars().take(200).collect();
    unreadable(format!(
        "this is not a workbook that can be read ({cause}); if it is one, save it again with no password"
    ))
}

pub(super) fn read(bytes: &[u8], wanted: Option<&str>, layout: &mut Layout) -> Result<Grid> {
    let mut workbook = if bytes.starts_with(ZIP_START) {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        check_unpacked_size(&archive)?;
        if let Ok(content) = archive.by_name("content.xml") {
            let (sheets, mut grids) = open_document::read(content)?;
            return choose(&sheets, wanted, layout, |index| Ok(std::mem::take(&mut grids[index])));
        }
        excel::Workbook::of_zip(bytes, archive.index_for_name("xl/workbook.bin").is_some())?
    } else {
        excel::Workbook::of_compound_file(bytes)?
    };
    let sheets = workbook.sheets();
    choose(&sheets, wanted, layout, |index| workbook.grid(&sheets[index].name))
}

/// `zip` holds each part to the size that it declares. Its own total gives up on an archive that was written as a stream.
fn check_unpacked_size(archive: &ZipArchive<Source>) -> Result<()> {
    let parts = (0..archive.len()).flat_map(|index| archive.by_index_data(index));
    let size = parts.fold(0, |size: u64, part| size.saturating_add(part.size()));
    limits::BYTES.check(size.try_into().unwrap_or(usize::MAX))
}

/// Reads the sheet that was asked for, or else the first visible one that holds a table.
fn choose(
    sheets: &[Sheet],
    wanted: Option<&str>,
    layout: &mut Layout,
    mut grid_of: impl FnMut(usize) -> Result<Grid>,
) -> Result<Grid> {
    if sheets.is_empty() {
        return Err(damaged("it has no sheet"));
    }
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    if wanted.is_some() {
        return grid_of(pick(names, wanted, 0, layout)?);
    }
    // A cover sheet has a few lines of text in one column.
    let merit = |grid: &Grid| ((0..grid.len()).filter(|&row| grid.filled(row) > 1).take(2).count() / 2, grid.len());
    let (mut best, mut best_merit) = ((0, Grid::default()), (0, 0));
    for index in (0..sheets.len()).filter(|&index| sheets[index].is_visible) {
        let grid = grid_of(index)?;
        if merit(&grid) > best_merit {
            (best_merit, best) = (merit(&grid), (index, grid));
        }
        if best_merit.0 > 0 {
            break;
        }
    }
    pick(names, None, best.0, layout)?;
    Ok(best.1)
}
