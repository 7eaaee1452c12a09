//! What goes to standard error: notes, progress and errors.

use std::io::{IsTerminal, Write, stderr};

use crossmatch::{Error, Progress};

const CLEAR_LINE: &str = "\r\x1b[2K";

/// Messages quote users' cells, which must not be able to drive the terminal.
fn say(kind: &str, message: &str) {
    clear_progress();
    // With standard error closed there is nobody to tell.
    let _ = writeln!(stderr(), "{kind}: {}", message.replace(char::is_control, " "));
}

pub fn notes(notes: impl IntoIterator<Item: AsRef<str>>) {
    notes.into_iter().for_each(|note| say("note", note.as_ref()));
}

pub fn error(error: &Error) {
    say("error", &error.to_string());
}

fn redraw(line: &str) {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "{CLEAR_LINE}{line}");
    }
}

pub fn progress() -> Progress<'static> {
    Progress::new(&|stage, done| redraw(&format!("{stage}: {:.0}%", done * 100.0)))
}

pub fn clear_progress() {
    redraw("");
}
