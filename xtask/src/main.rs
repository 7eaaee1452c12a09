//! `cargo xtask`: installs what is missing, then builds, serves or tests.

mod bench;
mod build;
mod check;
mod tools;

use std::path::Path;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

use crate::build::Profile;

const USAGE: &str = "usage: cargo xtask COMMAND [--quick]

  serve [--port N]   build, and serve the page on http://127.0.0.1:8080
  build              write the site to dist/ and the npm library to pkg/
  package            write pkg/ alone, as `npm pack` does
  library            the same without the widgets
  test               run every check and test
  bench [WORD...]    time the cases that have these words, beside their peers; --scalar adds wasm without SIMD

  --quick            build unoptimised wasm, which compiles sooner and runs slower";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (quick, words): (Vec<&str>, Vec<&str>) =
        arguments.iter().map(String::as_str).partition(|&word| word == "--quick");
    let profile = if quick.is_empty() { Profile::Shipped } else { Profile::Quick };
    let shell = shell()?;
    match words[..] {
        ["serve"] => serve(&shell, profile, "8080"),
        ["serve", "--port", port] => serve(&shell, profile, port),
        ["build"] => build::site(&shell, profile),
        ["package"] => build::package(&shell, profile),
        ["library"] => build::library(&shell, profile),
        ["bench", ref words @ ..] => bench::run(&shell, words),
        ["test"] => check::everything(&shell, profile),
        _ => bail!(USAGE),
    }
}

/// A shell in the repository's root, with the project's own tools first on its PATH.
fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    // Read now and not when compiled, since clones may share a target folder.
    let own_folder = std::env::var("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
    let root = Path::new(&own_folder).parent().expect("xtask is inside the repository");
    shell.change_dir(root);
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let folders = [root.join(".tools/bin"), root.join("node_modules/.bin")];
    shell.set_var("PATH", std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited)))?);
    Ok(shell)
}

fn serve(shell: &Shell, profile: Profile, port: &str) -> Result<()> {
    build::site(shell, profile)?;
    eprintln!("Serving the page on http://127.0.0.1:{port}");
    Ok(cmd!(shell, "sirv dist --host 127.0.0.1 --port {port} --dev --etag --no-clear --no-logs").quiet().run()?)
}
