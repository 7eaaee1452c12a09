//! Where data sets are read from, and where trained models go.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A path inside the data folder, such as `topics/cve-cwe`.
pub fn data(relative: &str) -> Result<PathBuf> {
    let folder = std::env::var_os("CROSSMATCH_DATA").context("set CROSSMATCH_DATA to the folder of data sets")?;
    Ok(Path::new(&folder).join(relative))
}

/// The text of a file of the data folder, unpacked if its name ends in `.gz`.
pub fn read_data(relative: &str) -> Result<String> {
    let path = data(relative)?;
    let file = std::fs::File::open(&path).with_context(|| format!("cannot open {}", path.display()))?;
    let reader: Box<dyn Read> =
        if relative.ends_with(".gz") { Box::new(flate2::read::GzDecoder::new(file)) } else { Box::new(file) };
    Ok(std::io::read_to_string(reader)?)
}

/// A path inside the repository, such as `models/patents.xmatch`.
pub fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(relative)
}
