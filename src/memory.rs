//! Refuses a job that cannot fit in a browser tab, before it starts.

use crate::{Error, ErrorCode, Result};

/// Wasm addresses 4 GB. The rest is for the input and for the allocator's slack.
const WASM_BYTES: u64 = 3_000_000_000;

/// `advice` says how the user can make the job smaller.
pub(crate) fn check(bytes: u64, advice: &str) -> Result<()> {
    if cfg!(target_arch = "wasm32") && bytes > WASM_BYTES {
        let gigabytes = bytes as f64 / 1e9;
        let message = format!(
            "this needs about {gigabytes:.1} GB, more than a browser allows; {advice}, or use the command line"
        );
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    Ok(())
}
