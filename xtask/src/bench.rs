//! Builds the site and the command line, and times them beside their peers: see lab/speed.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::build::{self, Profile};
use crate::tools;

/// `words` choose the cases. Among them, `--scalar` adds a build without simd128 to the contenders.
pub fn run(shell: &Shell, words: &[&str]) -> Result<()> {
    tools::browser(shell)?;
    if words.contains(&"--scalar") {
        // This variable outranks the flags in .cargo/config.toml.
        let _scalar = shell.push_env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=-simd128");
        build::library(shell, Profile::Shipped)?;
        let copy = shell.create_dir(build::target_folder(shell).join("speed"))?.join("scalar");
        shell.remove_path(&copy)?;
        cmd!(shell, "cp -R pkg {copy}").run()?;
    }
    build::site(shell, Profile::Shipped)?;
    cmd!(shell, "cargo build --locked --release --bin crossmatch").run()?;
    let (bundled, flags) = ("js/generated/speed.js", ["--format=esm", "--platform=node", "--packages=external"]);
    cmd!(shell, "esbuild lab/speed/main.ts --bundle {flags...} --log-level=warning --outfile={bundled}").run()?;
    Ok(cmd!(shell, "node {bundled} {words...}").run()?)
}
