//! Installs the tools that a machine with only rustup and Node lacks, saying what it installs.

use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const TRUNK_VERSION: &str = "0.21.14";

/// What building the library needs.
pub fn for_library(shell: &Shell) -> Result<()> {
    let libraries = cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if !Path::new(&libraries).exists() {
        eprintln!("Installing Rust's {WASM_TARGET} target");
        cmd!(shell, "rustup target add {WASM_TARGET}").run()?;
    }
    npm_packages(shell, ".")?;
    // The program and the crate must be the same release.
    let crate_id = cmd!(shell, "cargo pkgid wasm-bindgen").read()?;
    let version = crate_id.rsplit('@').next().context("wasm-bindgen is not in Cargo.lock")?;
    cargo_program(shell, "wasm-bindgen", "wasm-bindgen-cli", version, &[])
}

pub fn trunk(shell: &Shell) -> Result<()> {
    cargo_program(shell, "trunk", "trunk", TRUNK_VERSION, &["--no-default-features"])
}

pub fn linters(shell: &Shell) -> Result<()> {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(shell, "cargo {command} --version").ignore_stderr().read().is_err() {
            eprintln!("Installing {component}");
            cmd!(shell, "rustup component add {component}").run()?;
        }
    }
    Ok(())
}

/// Names a Chromium in CROSSMATCH_BROWSER, or leaves it unset for Playwright to use its own.
pub fn browser(shell: &Shell) -> Result<()> {
    if !name_program(shell, "CROSSMATCH_BROWSER", &["chromium", "chromium-browser", "google-chrome"])? {
        eprintln!("Installing Playwright's Chromium, unless it is there already");
        cmd!(shell, "playwright-core install chromium").run()?;
    }
    Ok(())
}

/// Names a Firefox in CROSSMATCH_FIREFOX. Where there is none, its one test is skipped.
pub fn firefox(shell: &Shell) -> Result<()> {
    name_program(shell, "CROSSMATCH_FIREFOX", &["firefox-esr", "firefox"]).map(drop)
}

/// Sets `variable` to the first of `names` on PATH, and says whether it is set. Root on Debian installs the first.
fn name_program(shell: &Shell, variable: &str, names: &[&str]) -> Result<bool> {
    if shell.var_os(variable).is_some() {
        return Ok(true);
    }
    let folders = shell.var_os("PATH").unwrap_or_default();
    let installed = || {
        std::env::split_paths(&folders)
            .flat_map(|folder| names.iter().map(move |name| folder.join(name)))
            .find(|program| program.is_file())
    };
    let is_debian_root = || {
        shell.read_file("/etc/os-release").is_ok_and(|system| system.lines().any(|line| line == "ID=debian"))
            && cmd!(shell, "id -u").read().is_ok_and(|user| user == "0")
    };
    if installed().is_none() && is_debian_root() {
        let package = names[0];
        eprintln!("Installing Debian's {package} package");
        cmd!(shell, "apt-get update -qq").run()?;
        cmd!(shell, "apt-get install -y -qq {package}").env("DEBIAN_FRONTEND", "noninteractive").run()?;
    }
    Ok(installed().map(|program| shell.set_var(variable, program)).is_some())
}

/// Scripts stay off: none is needed, and one of the example packages would download data.
pub fn npm_packages(shell: &Shell, folder: &str) -> Result<()> {
    let _inside = shell.push_dir(folder);
    const INSTALLED_FROM: &str = "node_modules/.installed-lock.json";
    let lock = shell.read_file("package-lock.json")?;
    if shell.read_file(INSTALLED_FROM).ok().as_ref() != Some(&lock) {
        eprintln!("Installing npm packages into {folder}/node_modules");
        // Under `npm pack --dry-run` or `npm install --global`, these settings are inherited.
        let here = ["--no-dry-run", "--no-global"];
        cmd!(shell, "npm ci --ignore-scripts --include=dev --no-audit --no-fund {here...}").run()?;
        shell.write_file(INSTALLED_FROM, lock)?;
    }
    Ok(())
}

fn cargo_program(shell: &Shell, program: &str, package: &str, version: &str, flags: &[&str]) -> Result<()> {
    let reported = cmd!(shell, "{program} --version").ignore_stderr().read().unwrap_or_default();
    if reported.split_whitespace().nth(1) != Some(version) {
        eprintln!("Installing {program} {version} into .tools/ (a few minutes, once)");
        // Unoptimised, these programs compile far sooner and are still quick enough.
        let unoptimised = ["--debug", "--config", "profile.dev.debug=false"];
        cmd!(
            shell,
            "cargo install --locked {unoptimised...} {flags...} --root .tools {package}@{version} --bin {program}"
        )
        .run()?;
    }
    Ok(())
}
