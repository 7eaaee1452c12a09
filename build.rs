//! Copies the few hundred spellings that folding needs out of `deunicode`, whose whole table would add a third to every
//! wasm module.

use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Latin letters that do not decompose (ß, ø, ł, æ), and typographic quotes and dashes.
    let letters = ('\u{c0}'..='\u{24f}').chain(['\u{2bc}']).chain('\u{2010}'..='\u{201f}');
    let mut source = "fn plain_spelling(letter: char) -> Option<&'static str> {\nSome(match letter {\n".to_owned();
    for letter in letters {
        let plain = deunicode::deunicode_char(letter).unwrap_or_default().to_ascii_lowercase();
        writeln!(source, "{letter:?} => {plain:?},")?;
    }
    source += "_ => return None,\n})\n}\n";
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("plain_spelling.rs"), source)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
