//! The one error type: a stable code for programs, and a message that names the file, the cause and the next step.

use serde::{Deserialize, Serialize};

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as JavaScript sees it in `error.code`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCode {
    /// The bytes are not a table in any format that is read.
    UnreadableFile,
    /// There are no rows, or nothing usable in them.
    EmptyInput,
    /// The table was read, but does not suit the job.
    InvalidInput,
    /// An option has a value that cannot be used.
    InvalidOption,
    /// A model file is damaged, of another kind, or from a later release.
    InvalidModel,
    /// No document, group or topic has that name.
    NotFound,
    /// A documented limit was passed.
    TooLarge,
}

/// Why a call failed. It displays as `file: message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", file.as_ref().map_or(String::new(), |file| format!("{file}: ")))]
pub struct Error {
    /// The kind of fault. It stays the same from release to release.
    pub code: ErrorCode,
    /// The cause and the next step, in plain words.
    pub message: String,
    /// The file at fault, if one is.
    pub file: Option<String>,
}

impl Error {
    /// An error that names no file yet.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), file: None }
    }

    /// Names the file at fault, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        if self.file.is_none() && !name.is_empty() {
            self.file = Some(name.to_owned());
        }
        self
    }
}
